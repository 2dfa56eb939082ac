"""Programs that order a table's numbers against its format, and how their files are known."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from sepset.errors import FormatError
from sepset.factor import Array, Factor

Version: TypeAlias = tuple[int, int]

# The last version seen to run the first parent fastest, and the first seen not to.
_AGRUM_VERSIONS: dict[str, tuple[Version, Version | None]] = {
    "NET": ((0, 17), (1, 4)),
    "XDSL": ((3, 3), None),
}
_AGRUM_COMMENT = re.compile(r"\s*(MARKOV\s+\d+ # nbr Nodes|BAYES[\d\s]*\d   # )")


def axis_order(format_name: str, software: str, parents: int) -> list[int]:
    """A conditional table's axes, slowest first, as the software that a file names wrote them."""
    standard = list(range(parents + 1))
    agrum = re.match(r"aGrUM (\d{1,3})\.(\d{1,3})", software)
    if not agrum or parents < 2:
        return standard
    version = int(agrum[1]), int(agrum[2])
    last_reversed, first_standard = _AGRUM_VERSIONS[format_name]
    if version <= last_reversed:
        return [*reversed(range(parents)), parents]
    if first_standard and version >= first_standard:
        return standard
    raise FormatError(
        f"Versions of aGrUM differ in how they order a table in {format_name}, and the order of"
        f" {agrum[0]} isn't known. Save the network as BIF."
    )


def refuse_agrum_uai(text: str) -> None:
    if _AGRUM_COMMENT.match(text):
        raise FormatError(
            "The comments are those of aGrUM, which orders tables against the UAI standard."
            " Save the model as BIF, or delete the comments if the tables are in standard order."
        )


def refuse_pgmpy_uai(factors: Sequence[Factor]) -> None:
    tables = [factor.values for factor in factors if factor.child]
    child_slowest = (table.reshape(table.shape[-1], -1).T for table in tables)
    if not all(map(_rows_sum_to_one, tables)) and all(map(_rows_sum_to_one, child_slowest)):
        raise FormatError(
            "The tables sum to 1 only if the child runs slowest, which is pgmpy's order and not the"
            " UAI standard's. Save the model as BIF, or head it MARKOV to take it as it stands."
        )


def _rows_sum_to_one(table: Array) -> bool:
    with np.errstate(over="ignore"):
        return bool(np.abs(table.sum(axis=-1) - 1).max() < 1e-3)
