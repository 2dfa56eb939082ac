"""BIF, as bnlearn, JavaBayes and aGrUM write it."""

import re
from collections.abc import Container
from itertools import chain, product
from operator import getitem

import numpy as np

from sepset.document import Document
from sepset.errors import FormatError
from sepset.factor import Array
from sepset.formats.blocks import C_COMMENTS, Block, parse_blocks
from sepset.formats.lines import AtLine
from sepset.formats.network import Family, Network, StatePlaces, unsupported
from sepset.formats.numbers import parse_count, parse_numbers
from sepset.formats.properties import declare_with_properties

_HEADER = re.compile(r"(network|variable|probability)\b\s*(.*)", re.DOTALL | re.IGNORECASE)
_TYPE = re.compile(r"\btype\s++(\w++)\s*+(?:\[([^\[\]]*+)\])?\Z", re.IGNORECASE)
_BLOCKS = "a network, variable or probability block"


def loads(text: str) -> Document:
    file = parse_blocks(text, C_COMMENTS)
    file.require_no_statements(_BLOCKS)
    network, name = Network(), ""
    tables = []
    for block in file.children:
        with AtLine(block.line):
            if not (header := _HEADER.match(block.header)):
                raise block.unexpected(block.header, _BLOCKS)
            keyword, subject = header[1].lower(), header[2]
            if keyword == "network":
                name = block.unquoted(subject)
            elif keyword == "variable":
                _declare(network, block.unquoted(subject), block)
            else:
                tables.append((subject, block))
    for subject, block in tables:
        with AtLine(block.line):
            family = _family(network, subject, block)
            network.define(family, _table(family, block))
    return network.document(name)


def _declare(network: Network, name: str, block: Block) -> None:
    types = [(found, child) for child in block.children if (found := _TYPE.search(child.header))]
    if len(types) != 1:
        for _, statement in block.statements:
            if other := _TYPE.search(statement.rstrip()):
                raise unsupported(name, other[1])
        raise FormatError(f"The variable {name!r} needs one 'type discrete [n] {{ states }};'.")
    [(declared, listing)] = types
    if declared[1].lower() != "discrete":
        raise unsupported(name, declared[1])
    listing.require_no_statements("states with commas between them")
    count = parse_count((declared[2] or "").strip(), "the number of states in [ ]")
    states = _names(listing.tail, count, block)
    if len(states) != count:
        raise FormatError(f"The variable {name!r} declares {count} states, but has {len(states)}.")
    properties = [
        block.unquoted(text[len("property") :])
        for _, text in block.statements
        if text.startswith("property")
    ]
    declare_with_properties(network, name, states, block.line, properties)


def _names(text: str, expected: int, block: Block) -> list[str]:
    """Names between commas or spaces. A name has spaces of its own if only that fits the count."""
    names = text.replace(",", " ").split()
    if len(names) != expected and text.count(",") == expected - 1:
        names = [name.strip() for name in text.split(",")]
    return [block.unquoted(name) for name in names] if '"' in text else names


def _family(network: Network, subject: str, block: Block) -> Family:
    names = subject[1:-1].replace("|", " ").replace(",", " ").split()
    head, bar, _ = subject[1:-1].partition("|")
    enclosed = subject.startswith("(") and subject.endswith(")")
    if not enclosed or not names or (bar and head.split() != names[:1]):
        raise block.unexpected(subject, "(child | parents)")
    child, *parents = map(block.unquoted, names)
    return network.family(child, parents)


def _table(family: Family, block: Block) -> Array:
    """Labelled rows override `table`, and `default` fills what neither gives."""
    places = [StatePlaces(parent) for parent in family.parents]
    rows: dict[tuple[int, ...], list[str]] = {}
    whole: dict[str, Array] = {}
    lines = []
    for line, text in [*block.statements, *([(block.line, block.tail)] if block.tail else [])]:
        with AtLine(line):
            if text[0] == "(":
                _read_row(text, family, places, block, rows)
                lines.append(line)
            else:
                _read_statement(text, family, block, whole)
    if not whole and len(rows) < family.rows:
        raise _missing_row(family, rows)
    table = np.empty(family.shape)
    table[...] = whole.get("table", whole.get("default", 0))
    if rows:
        table[tuple(zip(*rows, strict=True))] = _row_numbers(list(rows.values()), lines)
    return table


def _read_row(
    text: str,
    family: Family,
    places: list[StatePlaces],
    block: Block,
    rows: dict[tuple[int, ...], list[str]],
) -> None:
    label, _, numbers = text[1:].rpartition(")")
    states = _names(label, len(places), block)
    if len(states) != len(places):
        raise block.unexpected(text, f"a row for {len(places)} parents, and a semicolon")
    row = tuple(map(getitem, places, states))
    if row in rows:
        raise FormatError(f"The table of {family.child.name!r} has {_row_name(states)} twice.")
    rows[row] = _row_words(numbers, family)


def _row_words(text: str, family: Family) -> list[str]:
    words = text.replace(",", " ").split()
    family.require_length(words, family.shape[-1], "numbers in a row")
    return words


def _row_numbers(rows: list[list[str]], lines: list[int]) -> Array:
    """Shape (rows, states). They are converted together, and singly only to find a fault's line."""
    try:
        return parse_numbers(list(chain.from_iterable(rows))).reshape(len(rows), -1)
    except FormatError:
        for words, line in zip(rows, lines, strict=True):
            with AtLine(line):
                parse_numbers(words)
        raise


def _read_statement(text: str, family: Family, block: Block, whole: dict[str, Array]) -> None:
    first, rest, *_ = *text.split(maxsplit=1), ""
    keyword = first.lower()
    if keyword in whole:
        raise FormatError(f"The table of {family.child.name!r} has {keyword!r} twice.")
    if keyword == "table":
        whole[keyword] = family.table_with_child_slowest(rest.replace(",", " ").split())
    elif keyword == "default":
        whole[keyword] = parse_numbers(_row_words(rest, family))
    elif keyword != "property":
        raise block.unexpected(text, "a row, 'table' or 'default'")
    elif block.unquoted(rest).replace("=", " ").split() == ["function", "max"]:
        raise FormatError(
            f"The table of {family.child.name!r} is a noisy-MAX ('function max'), and BIF doesn't"
            " say whether its rows include the leak. Save the network with full tables, or as XDSL."
        )


def _missing_row(family: Family, rows: Container[tuple[int, ...]]) -> FormatError:
    if not family.parents:
        return FormatError(f"The table of {family.child.name!r} has no numbers.")
    row = next(row for row in product(*map(range, family.shape[:-1])) if row not in rows)
    states = [parent.states[index] for parent, index in zip(family.parents, row, strict=True)]
    return FormatError(f"The table of {family.child.name!r} lacks {_row_name(states)}.")


def _row_name(states: list[str]) -> str:
    return f"the row ({', '.join(states)})"
