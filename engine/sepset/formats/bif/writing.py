"""Writing BIF in bnlearn's dialect, with only such names as every reader takes."""

import re
from collections.abc import Iterator
from itertools import product

from sepset.formats.exporting import Spelling, conditional_tables, identifier
from sepset.formats.numbers import spell_rows
from sepset.formats.properties import position_property
from sepset.model import Document, Factor, Point, Variable

_KEYWORDS = re.compile("network|variable|probability|property|type|discrete|default|table")


def dumps(document: Document) -> str:
    tables = conditional_tables(document.model, "BIF")
    spelling = Spelling(document.model, _name, _state)
    lines = [f"network {_name(document.name)} {{", "}"]
    for name, variable in spelling.variables.items():
        lines += _variable_lines(variable, document.positions.in_network(name))
    for table in tables:
        lines += _table_lines(table, spelling)
    return "\n".join([*lines, ""])


def _variable_lines(variable: Variable, position: Point | None) -> Iterator[str]:
    yield f"variable {variable.name} {{"
    yield f"  type discrete [ {len(variable.states)} ] {{ {', '.join(variable.states)} }};"
    if position:
        yield f"  property {position_property(position)};"
    yield "}"


def _table_lines(table: Factor, spelling: Spelling) -> Iterator[str]:
    *parents, child = spelling.scope(table)
    given = f" | {', '.join(parent.name for parent in parents)}" if parents else ""
    yield f"probability ( {child.name}{given} ) {{"
    labels = product(*(parent.states for parent in parents))
    for states, row in zip(labels, spell_rows(table.values), strict=True):
        label = f"({', '.join(states)})" if parents else "table"
        yield f"  {label} {row.replace(' ', ', ')};"
    yield "}"


def _name(text: str) -> str:
    plain = re.fullmatch(r"[A-Za-z_][\w.-]*", text, re.ASCII) and not _KEYWORDS.fullmatch(text)
    return text if plain else identifier(text, _KEYWORDS)


def _state(text: str) -> str:
    """A state may also start with digits, unless it then looks like a number with an exponent."""
    return text if re.fullmatch(r"-?\d+|\d++(?![eE])\w+", text, re.ASCII) else _name(text)
