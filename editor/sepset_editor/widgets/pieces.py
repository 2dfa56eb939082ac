"""The pieces that derivations and exercises are set in: formulas and small tables."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise, repeat

import htpy as h
from htpy import Node
from markupsafe import Markup

from sepset.text.formulas import Formula, Operator, Words
from sepset_editor.widgets.formulas import has_long_name, mathml
from sepset_editor.widgets.names import is_long, shrinking, wrapping
from sepset_editor.widgets.worksheet import Beside, Equation, NumberGrid, Remark, WorkedBlock


def formula_line(line: Sequence[Formula], look: str = "", among: Sequence[str] = ()) -> Node:
    pieces = (mathml(piece, among) for term in line for piece in _breakable(term))
    return h.p(class_=f"formula {look}")[Markup("".join(pieces))]


def _breakable(term: Formula) -> Sequence[Formula]:
    """Whole, unless it lists more long names than a narrow line can hold."""
    parts = [*_flattened(term)]
    long = [place for place, part in enumerate(parts) if has_long_name(part)]
    # A sum over long names takes a line by itself.
    is_sum = len(long) > 1 and isinstance(parts[long[0]], Operator)
    breaks = [long[0] + 1, *long[3::2]] if is_sum else long[2::2]
    return [parts[a:b] for a, b in pairwise([0, *breaks, len(parts)])] if breaks else [term]


def _flattened(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, list):
        for part in formula:
            yield from _flattened(part)
    else:
        yield formula


def table_row(heads: Iterable[str], cells: Iterable[str] = (), look: str = "") -> Markup:
    """Written directly, as an element for each of hundreds of cells would slow every step."""
    parts = [f"<th>{wrapping(head)}</th>" if head else "<td></td>" for head in heads]
    parts += [f"<td>{escape(cell)}</td>" for cell in cells]
    return Markup(f'<tr class="{escape(look)}">{"".join(parts)}</tr>')


def inline(parts: Iterable[Formula]) -> Markup:
    """Numbers and words as text, and the rest as formulas."""
    return Markup("".join(map(_cell, parts)))


def _cell(part: Formula) -> str:
    match part:
        case str(text) | list([str(text)]):
            return escape(text)
        case Words(text):
            return wrapping(text)
    return mathml(part)


def table_heading(cell: Formula) -> Markup:
    return Markup(f"<th>{_heading(cell)}</th>")


def _heading(cell: Formula) -> str:
    """A heading is announced with each of its cells, so its formula is read as plain text."""
    words = "".join(part.text for part in _flattened(cell) if isinstance(part, Words))
    parts = _listed(cell) if is_long(words) or has_long_name(cell) else [cell]
    return "".join(map(_labelled, parts))


def _labelled(part: Formula) -> str:
    written = str(_cell(part))
    if not written.startswith("<math "):
        return written
    text = escape(Markup(written).striptags())
    return written.replace("<math ", f'<math aria-label="{text}" ', 1)


def _listed(cell: Formula) -> Iterator[Formula]:
    """The pieces of a list of names, between which a line can break."""
    for part in _flattened(cell):
        yield {",": ", ", "∖": " ∖ "}.get(part, part) if isinstance(part, str) else part


def grid_row(
    cells: Sequence[Formula], labels: int, look: str = "", among: Sequence[Sequence[str]] = ()
) -> Markup:
    """Given what each column's labels stand `among`, the row keeps to one line."""

    def written(place: int, cell: Formula) -> str:
        if place >= labels or cell in ("", [], Words("")):
            return f"<td>{_cell(cell)}</td>"
        if place >= len(among):
            return table_heading(cell)
        if look != "head" and isinstance(cell, Words):
            return f'<th style="--place:{place}">{shrinking(cell.text, among[place])}</th>'
        return f'<th style="--place:{place}">{_heading(cell)}</th>'

    parts = [written(place, cell) for place, cell in enumerate(cells)]
    return Markup(f'<tr class="{escape(look)}">{"".join(parts)}</tr>')


def grid_table(
    grid: NumberGrid,
    looks: Iterable[str] = repeat(""),
    among: Sequence[Sequence[str]] = (),
    **attributes: str,
) -> Node:
    """Without its caption. `looks` are the classes of its rows."""
    width = len(grid.head)
    return h.table(attributes, class_=f"numbers {grid.role}")[
        grid_row(grid.head, width, "head", among) if width else None,
        [
            grid_row(row, grid.labels, look, among)
            for row, look in zip(grid.rows, looks, strict=False)
        ],
        h.tr(".log-scale")[h.td(colspan=width)[inline([grid.foot])]] if grid.foot else None,
    ]


def block_html(block: WorkedBlock) -> Node:
    match block:
        case Equation():
            return formula_line(block.line)
        case Remark():
            return h.p(".hint")[inline(block.parts)]
        case Beside():
            return h.div(".operands", tabindex="0")[map(_captioned, block.grids)]
        case NumberGrid():
            return h.div(".wide", tabindex="0")[_captioned(block)]


def _captioned(grid: NumberGrid) -> Node:
    if not grid.caption:
        return grid_table(grid)
    return h.div(".operand")[h.div(".caption")[inline([grid.caption])], grid_table(grid)]
