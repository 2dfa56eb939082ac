"""The cells of one column of a case file: states, or numbers, or gaps."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sepset.errors import SepsetError
from sepset.formats.lines import excerpt
from sepset.model import Array, Variable
from sepset.passing.cases import UNOBSERVED, CaseColumn
from sepset.text import decimal_mark, is_number, read_real
from sepset.text.spellings import folded, look_up, state_spellings
from sepset.text.wording import listed

_MISSING = {"", "?", "*", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_TRUTH = {"true": 1.0, "false": 0.0}
_PLAIN_NUMBERS = re.compile(r"([-\d. ]|e[-+]?\d\d?\b)*+")
"""These need none of the care of `read_real`, which takes thirty times as long as `float`."""
_MOST_SPELLINGS = 10_000


class BadCell(Exception):
    def __init__(self, cell: str, why: object) -> None:
        self.cell, self.why = cell, str(why)


class StateColumn(dict[str, int]):
    """A discrete variable's positions, by each spelling that has been met."""

    def __init__(self, variable: Variable) -> None:
        self._variable = variable
        self._known = state_spellings(variable.name, variable.states)
        self._type = np.min_scalar_type(-len(variable.states))

    def column(self, cells: Sequence[str]) -> CaseColumn:
        if len(self) > _MOST_SPELLINGS:
            self.clear()
        return np.fromiter(map(self.__getitem__, cells), self._type, len(cells))

    def takes(self, cell: str) -> bool:
        return look_up(cell, self._known) is not None

    def __missing__(self, cell: str) -> int:
        position = look_up(cell, self._known)
        if position is None:
            position = UNOBSERVED if folded(cell) in _MISSING else self._spelt_otherwise(cell)
        self[cell] = position
        return position

    def _spelt_otherwise(self, cell: str) -> int:
        """pandas writes the state 1 as 1.0, and a spreadsheet writes 0.50 as 0,5."""
        try:
            value = read_real(cell) if is_number(cell) else _TRUTH.get(folded(cell))
        except SepsetError as error:
            raise BadCell(cell, error) from None
        if value is not None and (state := self._variable.state_meant(value)) is not None:
            return self._variable.index(state)
        name, states = self._variable.name, listed(self._variable.states)
        raise BadCell(cell, f"{name!r} has no state {excerpt(cell)}. It has {states}.")


class NumberColumn:
    """A column of numbers, read with the decimal mark of the first chunk that shows one."""

    def __init__(self) -> None:
        self._mark: str | None = None

    def column(self, cells: Sequence[str]) -> Array:
        given = [cell for cell in dict.fromkeys(cells) if cell.strip().lower() not in _MISSING]
        values = dict(zip(given, self._numbers(given), strict=True))
        return np.array([values.get(cell, math.nan) for cell in cells])

    def takes(self, cell: str) -> bool:
        return is_number(cell)

    def _numbers(self, cells: Sequence[str]) -> list[float]:
        if self._mark != "," and _PLAIN_NUMBERS.fullmatch(" ".join(cells)):
            with suppress(ValueError):
                return list(map(float, cells))
        self._mark, numbers = self._mark or decimal_mark(cells), []
        for cell in cells:
            try:
                numbers.append(read_real(cell, self._mark))
            except SepsetError as error:
                raise BadCell(cell, error) from None
        return numbers
