"""Any derivation in the inspector: the rule, its inputs, their product, and the result."""

from itertools import chain

import htpy as h
from htpy import Node

from sepset.text.formulas import Formula, Words
from sepset.text.wording import equations
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.controls import button, call, hint, option, row, section, segments
from sepset_editor.widgets.formulas import as_received, breadth, has_long_name
from sepset_editor.widgets.gaussian_arithmetic import gaussian_sections
from sepset_editor.widgets.names import is_long
from sepset_editor.widgets.paging import page_from, page_holding, pager
from sepset_editor.widgets.pieces import (
    block_html,
    formula_line,
    grid_row,
    grid_table,
    inline,
    table_heading,
)
from sepset_editor.widgets.worksheet import NumberGrid

from .operands import Caption, cards, names_in
from .pages import Pages
from .style import SCALES

_TERMS_PER_PAGE = 16
_MOST_RATIOS = 64
_HEAD_LETTERS, _SHORT_SYMBOL = 46, 6


def sheet(work: Calculation, pages: Pages, caption: Caption, *notes: Node) -> Node:
    """Its sections, for a parent of the class "derivation". `notes` go under the equations."""
    rule, general = work.rule, work.notation.general(work.rule)
    among = names_in(rule.model) if any(map(has_long_name, work.equations)) else ()
    parts: list[Node] = [
        h.div(".section.equations", tabindex="0")[
            formula_line(general, "general") if general else None,
            [formula_line(line, among=among) for line in work.equations],
            notes,
        ],
        section("Incoming", cards(work.notation, rule, work.operands, work.scale, caption)),
    ]
    if not rule.is_continuous:
        ratio = work.log_ratio(_MOST_RATIOS)
        return [
            parts,
            _product(work, pages) if work.has_product else None,
            _result(work, pages),
            h.div("#log-ratio")[section("Log-ratio", map(block_html, ratio))] if ratio else None,
        ]
    *stages, (_, result) = gaussian_sections(rule, work.derivation.result).items()
    return [
        parts,
        [section(title, map(block_html, blocks)) for title, blocks in stages],
        h.section(".section.outcome")[
            h.header[h.h3["Result"], _total(work)], map(block_html, result)
        ],
    ]


def _product(work: Calculation, pages: Pages) -> Node:
    rule, total = work.rule, work.terms.size
    page = page_from(pages.first_term, _TERMS_PER_PAGE, total)
    is_chosen = pages.cell is not None and pages.cell < work.cells.size
    chosen = work.terms_under(pages.cell or 0) if is_chosen else range(0)

    def look(term: int) -> str:
        run = work.terms.under({name: work.terms.places(term)[name] for name in rule.kept})
        opens_group = term == page.start or (term == run.start and rule.cells(rule.removed) > 1)
        return " ".join(["chosen"] * (term in chosen) + ["first"] * opens_group)

    grid, key = _with_key(work.product(page))
    states = [rule.model.variable(name).states for name in rule.scope]
    table = grid_table(grid, map(look, page), states, id="terms", **{"aria-label": "Product"})
    labels, numbers = grid.labels, len(grid.head) - grid.labels
    is_crowded = labels > 2 and any(map(is_long, chain(rule.scope, *states)))
    shape = f"--labels:{labels};--numbers:{numbers}" if is_crowded else None
    return section(
        work.product_title,
        h.div(class_=["wide", {"crowded": is_crowded}], style=shape, tabindex="0")[table],
        formula_line(key, "general") if key else None,
        hint("Only the sparse table's rows are listed. All other terms are 0.")
        if work.terms.is_rows
        else None,
        actions=pager("terms", page, _TERMS_PER_PAGE, total, "page-terms", about=pages.about),
    )


def _with_key(grid: NumberGrid) -> tuple[NumberGrid, list[Formula]]:
    """A symbol that would crowd the numbers out, alone or with the rest, gives way to a number."""
    head, key = list(map(as_received, grid.head)), list[Formula]()
    is_tight = breadth(head) > _HEAD_LETTERS
    for place, symbol in enumerate(head[grid.labels : -1], grid.labels):
        if has_long_name(symbol) or (is_tight and breadth(symbol) > _SHORT_SYMBOL):
            head[place] = Words(f"({len(key) + 1})")
            key.append([head[place], " ", " ", symbol, " ", " "])
    return grid._replace(head=head), key


def _result(work: Calculation, pages: Pages) -> Node:
    """A message leaves room for the lists below it, so only the rest get a second band of cells."""
    rule, across = work.rule, work.cells_across
    total, size = work.cells.size, across if rule.kind == "message" else 2 * across
    page = page_holding(pages.cell_shown, size, total)
    bands = [_band(work, pages, page[at : at + across]) for at in range(0, len(page), across)]
    why, scales = button("Why?", call("why")), SCALES
    if is_elimination := rule.kind in ("step", "answer"):
        scales = {scale: label for scale, label in SCALES.items() if scale != "normalised"}
    return h.section(".section.outcome")[
        h.header[
            h.h3["Result"], _total(work), segments("Values", work.scale, scales, "show-values")
        ],
        h.div(".wide")[h.table("#result.numbers", aria_label="Result")[bands]],
        h.p("#spelled", role="status")[work.spelled(pages.cell)]
        if pages.cell is not None and pages.cell in page
        else None,
        row(hint("All zero: a contradiction."), None if is_elimination else why)
        if work.is_zero
        else pager("cells", page, size, total, "page-cells", about=pages.about),
    ]


def _band(work: Calculation, pages: Pages, cells: range) -> Node:
    rule, grid = work.rule, work.result(cells)
    (label, *values), *below = grid.rows

    def assignment(cell: int) -> str:
        return equations(dict(zip(rule.kept, work.cells.names(cell), strict=True)))

    buttons = [
        option(
            str(value),
            cell == pages.cell,
            call("show-terms", cell, work.terms_under(cell).start, pages.about),
            title=f"Show the terms of {assignment(cell) or 'this sum'}",
        )
        for cell, value in zip(cells, values, strict=True)
    ]
    pointers = work.backpointers(cells).rows if work.has_backpointers else []
    return [
        grid_row(grid.head, len(grid.head), "head"),
        h.tr[table_heading(label), (h.td[entry] for entry in buttons)],
        [grid_row(numbers, 1) for numbers in below],
        [grid_row(states, 1, "backpointers") for states in pointers],
    ]


def _total(work: Calculation) -> Node:
    total = work.total
    title = "What this result adds up to. A plain Z is the whole model's"
    return h.span("#total", title=title)[inline(total.parts)] if total else None
