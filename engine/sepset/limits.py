"""How large a file may be. Readers check what a file declares before they allocate it."""

import math
from collections.abc import Sequence

from sepset.errors import LimitError

MAX_FILE_BYTES = 256_000_000
"""After unzipping."""

MAX_VARIABLES = 1_000_000

MAX_STATES = 5_000_000
"""Of all variables together."""

MAX_CELLS = 50_000_000
"""Of all tables together."""

MAX_SCOPE = 32
"""Variables in one dense table."""

MAX_MADE_CELLS = 2**22
"""Of a dense table that is made from a template, or from a factor of another kind."""

MAX_ROWS = 20_000_000
"""Of a product of sparse tables."""

MAX_NESTING = 100
"""Blocks, elements or lists inside one another."""

MAX_LOG = 700
"""A double holds e to this power, and its reciprocal."""


def require_within(limit: int, amount: int, owner: str, noun: str) -> None:
    """Refuse an amount past its limit.

    >>> require_within(1000, 1001, "The file", "variables")
    Traceback (most recent call last):
    sepset.errors.LimitError: The file has more than 1,000 variables, which is the limit.
    """
    if amount > limit:
        raise LimitError(f"{owner} has more than {limit:,} {noun}, which is the limit.")


def require_dense_within(limit: int, shape: Sequence[int], owner: str) -> None:
    """Refuse to write out every cell of a table that is kept in another form."""
    require_within(limit, math.prod(shape), f"{owner}, as a dense table,", "cells")
    require_within(MAX_SCOPE, len(shape), f"{owner}, as a dense table,", "variables")


def require_nesting_within_limit(depth: int) -> None:
    require_within(MAX_NESTING, depth, "The file", "levels of nesting")


class Allowance:
    """What one file has declared so far. Tell it of each variable and table before making them."""

    def __init__(self) -> None:
        self._variables = self._states = self._cells = 0

    def add_variables(self, count: int, states: int) -> None:
        self._variables += count
        self._states += states
        require_within(MAX_VARIABLES, self._variables, "The model", "variables")
        require_within(MAX_STATES, self._states, "The model", "states")

    def add_table(self, name: str, shape: Sequence[int]) -> int:
        """Count a table, and return its number of cells."""
        require_within(MAX_SCOPE, len(shape), f"The table {name!r}", "variables")
        cells = math.prod(shape)
        self._cells += cells
        require_within(MAX_CELLS, self._cells, f"With the table {name!r}, the model", "cells")
        return cells
