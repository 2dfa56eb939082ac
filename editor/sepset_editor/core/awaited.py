"""The next message, while the screen is about that and not about the last one."""

from typing import NamedTuple

from sepset_editor.core.run import Moment


class Awaited(NamedTuple):
    moment: Moment | None = None
