"""Programs that order a table's numbers against its format, and how their files are known."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from sepset.errors import FormatError
from sepset.formats.catalogue import Format
from sepset.formats.cautions import with_remarks
from sepset.model import AnyFactor, Array, Document, Factor
from sepset.text.wording import listed

Parent: TypeAlias = Literal["first", "last"]
"""Whose state changes fastest down a table's rows. Both NET and XDSL prescribe the last."""

_ORDERS = {
    "first": "the first parent fastest (right if the network was made in aGrUM)",
    "last": "the last parent fastest (right if aGrUM only loaded and saved it)",
}
_AGRUM_STAMPS = {
    "net": r'software\s*=\s*"aGrUM (\d{1,3})\.(\d{1,3})',
    "xdsl": r'app="aGrUM (\d{1,3})\.(\d{1,3})',
}
_FIRST_AGRUM_WITH_HUGINS_ORDER = (0, 18)
_UNNAMED_IN_AGRUM = r'<smile\s[^<>]*id="(anonymousBN|fastPrototype|unknown|unnamedBN)"'
_AGRUM_COMMENT = re.compile(r"\s*(MARKOV\s+\d+ # nbr Nodes|BAYES[\d\s]*\d   # )")


def settle_order(
    document: Document, entry: Format, text: str, chosen: Parent | None
) -> tuple[Document, Parent | None]:
    """The document with its rows in the chosen or the likelier order, and that order if in doubt.

    aGrUM reads and writes XDSL, and once NET, with the first parent fastest. The two slips cancel
    in a network that it only passed on, and such a file looks like one of its own.
    """
    if chosen not in (None, "first", "last"):
        raise FormatError(f"The fastest parent is 'first' or 'last', not {chosen!r}.")
    likelier = _likelier_order(entry, text)
    if likelier is None:
        if chosen:
            raise FormatError("Only XDSL and old NET files from aGrUM leave the order in doubt.")
        return document, None
    model, order = document.model, chosen or likelier
    reordered = list(map(_with_first_parent_fastest, model.factors))
    pairs = zip(model.factors, reordered, strict=True)
    if not (in_doubt := [old.name for old, new in pairs if new is not old]):
        return document, None
    if order == "first":
        document = replace(document, model=replace(model, factors=tuple(reordered)))
    taken, other = _ORDERS[order], _ORDERS["last" if order == "first" else "first"]
    sentence = (
        f"aGrUM saved this file, so {listed(in_doubt)} can be read in two ways. The rows were taken"
        f" with {taken}, and not with {other}."
    )
    return with_remarks(document, sentence), order


def _likelier_order(entry: Format, text: str) -> Parent | None:
    stamp = entry.module in _AGRUM_STAMPS and re.search(_AGRUM_STAMPS[entry.module], text)
    if not stamp:
        return None
    if entry.module == "xdsl":
        return "first" if re.search(_UNNAMED_IN_AGRUM, text) else "last"
    return "first" if (int(stamp[1]), int(stamp[2])) < _FIRST_AGRUM_WITH_HUGINS_ORDER else None


def _with_first_parent_fastest(factor: AnyFactor) -> AnyFactor:
    """The table that the same list of numbers gives in that order; itself, if that is equal."""
    table = factor.table
    *parents, states = table.values.shape
    as_written = table.values.reshape([*reversed(parents), states])
    values = as_written.transpose([*reversed(range(len(parents))), len(parents)])
    return factor if np.array_equal(values, table.values) else replace(table, values=values.copy())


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
