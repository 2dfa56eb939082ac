"""Questions asked of a selection, which are answered exactly and follow every edit."""

from . import asked, panels
