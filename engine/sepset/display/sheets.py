"""Sentences and small tables, as HTML in which users' text stays text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch
from html import escape
from itertools import islice
from typing import NamedTuple, TypeAlias

from sepset.text.formulas import Formula, mathml
from sepset.text.reprs import clipped
from sepset.text.wording import rounded

MOST_ROWS, MOST_COLUMNS = 40, 12
_LONGEST_SENTENCE, _LONGEST_CELL = 400, 160
_LEFT = ' style="text-align: left"'


class ShownTable(NamedTuple):
    """Of its `length` rows, only those that are shown are ever taken from `rows`.

    The first `labels` cells of a row are words, and the rest are numbers.
    """

    head: Sequence[str]
    rows: Iterable[Sequence[str]]
    length: int
    labels: int = 1


class ShownFormula(NamedTuple):
    """It may wrap between its pieces."""

    pieces: Sequence[Formula]


class ShownAbreast(NamedTuple):
    groups: Iterable[Iterable["ShownPart"]]


ShownPart: TypeAlias = str | ShownTable | ShownFormula | ShownAbreast


@singledispatch
def parts_of(value: object) -> Iterator[ShownPart]:
    """The other modules of this folder register each type."""
    yield str(value)


def html_of(value: object) -> str:
    # Without those classes, Jupyter would typeset whatever lies between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{_html(parts_of(value))}</div>'


def qualified(figure: str, is_exact: bool) -> str:
    return figure if is_exact else f"≈ {figure}"


def narrowed(cells: Sequence[str]) -> list[str]:
    """A row that is too wide loses its end."""
    return [*cells[:MOST_COLUMNS], *["…"] * (len(cells) > MOST_COLUMNS)]


def _html(parts: Iterable[ShownPart]) -> str:
    return "".join(map(_part, parts))


def _part(part: ShownPart) -> str:
    match part:
        case str():
            return f"<p>{escape(clipped(part, _LONGEST_SENTENCE))}</p>"
        case ShownTable():
            return _table(part)
        case ShownFormula():
            return _abreast(map(mathml, part.pieces), "baseline", "0.3em 0.2em")
        case ShownAbreast():
            return _abreast(
                (f"<div>{_html(group)}</div>" for group in part.groups), "start", "0 2em"
            )


def _abreast(pieces: Iterable[str], align: str, gap: str) -> str:
    style = f"display: flex; flex-wrap: wrap; align-items: {align}; gap: {gap}; margin: 0.5em 0"
    return f'<div style="{style}">{"".join(pieces)}</div>'


def _table(table: ShownTable) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        looks = (_LEFT * (place < table.labels) for place in range(len(cells)))
        texts = (escape(clipped(cell, _LONGEST_CELL)) for cell in cells)
        inside = (f"<{tag}{look}>{text}</{tag}>" for look, text in zip(looks, texts, strict=True))
        return f"<tr>{''.join(inside)}</tr>"

    rows = [row(cells, "td") for cells in islice(table.rows, MOST_ROWS)]
    if hidden := table.length - len(rows):
        more = f"… {rounded(hidden)} more"
        rows.append(f'<tr><td colspan="{len(table.head) or 2}"{_LEFT}>{more}</td></tr>')
    head = f"<thead>{row(table.head, 'th')}</thead>" if table.head else ""
    return f'<table style="margin: 0.5em 0">{head}<tbody>{"".join(rows)}</tbody></table>'
