"""Tables to and from the clipboard.

The grid shows a factor with one row per combination of all but its last variable, and one column
per state of the last. Rows and columns count from 0, and headers don't count.
"""

from .cells import Selection, read_number
from .copying import copy
from .placing import paste
from .rows import copy_rows, read_rows, read_state

__all__ = ["Selection", "copy", "copy_rows", "paste", "read_number", "read_rows", "read_state"]
