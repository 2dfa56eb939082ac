"""Named scenes, and giving a lecture from them with a clicker."""

from . import named, own_work, panel, playing
