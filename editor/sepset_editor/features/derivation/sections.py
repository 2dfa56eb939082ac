"""Any derivation in the inspector: the rule, its inputs, their product, and the result."""

import htpy as h
from htpy import Node

from sepset.explain.terms import assignment_at
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.controls import button, call, hint, option, row, section, segments
from sepset_editor.widgets.gaussian_arithmetic import gaussian_sections
from sepset_editor.widgets.paging import page_from, page_holding, pager
from sepset_editor.widgets.pieces import (
    block_html,
    formula_line,
    grid_row,
    grid_table,
    inline,
    table_heading,
)

from .operands import Caption, cards
from .pages import Pages
from .style import SCALES

_TERMS_PER_PAGE = 16


def sheet(work: Calculation, pages: Pages, caption: Caption, *notes: Node) -> Node:
    """Its sections, for a parent of the class "derivation". `notes` go under the equations."""
    rule, general = work.rule, work.notation.general(work.rule)
    parts: list[Node] = [
        h.div(".section.equations", tabindex="0")[
            formula_line(general, "general") if general else None,
            map(formula_line, work.equations),
            notes,
        ],
        section("Incoming", cards(work.notation, rule, work.operands, work.scale, caption)),
    ]
    if not rule.is_continuous:
        return [parts, _product(work, pages) if work.has_product else None, _result(work, pages)]
    *stages, (_, result) = gaussian_sections(rule, work.derivation.result).items()
    return [
        parts,
        [section(title, map(block_html, blocks)) for title, blocks in stages],
        h.section(".section.outcome")[
            h.header[h.h3["Result"], _total(work)], map(block_html, result)
        ],
    ]


def _product(work: Calculation, pages: Pages) -> Node:
    rule = work.rule
    total, per_cell = rule.cells(rule.scope), rule.cells(rule.removed)
    page = page_from(pages.first_term, _TERMS_PER_PAGE, total)

    def look(term: int) -> str:
        cell, place = divmod(term, per_cell)
        opens_group = term == page.start or (place == 0 and per_cell > 1)
        return " ".join(["chosen"] * (cell == pages.cell) + ["first"] * opens_group)

    table = grid_table(work.product(page), map(look, page), id="terms", **{"aria-label": "Product"})
    return section(
        work.product_title,
        h.div(".wide", tabindex="0")[table],
        actions=pager("terms", page, _TERMS_PER_PAGE, total, "page-terms", about=pages.about),
    )


def _result(work: Calculation, pages: Pages) -> Node:
    """A message leaves room for the lists below it, so only the rest get a second band of cells."""
    rule, across = work.rule, work.cells_across
    total, size = rule.cells(rule.kept), across if rule.kind == "message" else 2 * across
    page = page_holding(pages.cell_shown, size, total)
    bands = [_band(work, pages, page[at : at + across]) for at in range(0, len(page), across)]
    why = None if rule.kind in ("step", "answer") else button("Why?", call("why"))
    return h.section(".section.outcome")[
        h.header[
            h.h3["Result"], _total(work), segments("Values", work.scale, SCALES, "show-values")
        ],
        h.div(".wide")[h.table("#result.numbers", aria_label="Result")[bands]],
        h.p("#spelled", role="status")[work.spelled(pages.cell)]
        if pages.cell is not None and pages.cell in page
        else None,
        row(hint("All zero: a contradiction."), why)
        if work.is_zero
        else pager("cells", page, size, total, "page-cells", about=pages.about),
    ]


def _band(work: Calculation, pages: Pages, cells: range) -> Node:
    rule, grid = work.rule, work.result(cells)
    (label, *values), *below = grid.rows
    buttons = [
        option(
            str(value),
            cell == pages.cell,
            call("show-terms", cell, cell * rule.cells(rule.removed), pages.about),
            title=f"Show the terms of {assignment_at(rule.model, rule.kept, cell) or 'this sum'}",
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
