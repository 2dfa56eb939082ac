"""A paper as one HTML file with no script, which needs nothing else and prints as it reads."""

from collections.abc import Iterator

import htpy as h
from htpy import Node
from markupsafe import Markup

from sepset_editor.widgets.pieces import formula_line, grid_table, inline
from sepset_editor.widgets.worksheet import Beside, Equation, NumberGrid, Remark

from .figure import Figure, printable
from .paper import (
    PAGE_ROWS,
    SLIDE_ROWS,
    Paper,
    PaperPart,
    Paragraph,
    opens_group,
    paragraphs,
    slide_scale,
)
from .svg import write_svg

_STYLE = """
html { color: #111; background: white; line-height: 1.4; print-color-adjust: exact; }
html, svg { font-family: "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
h1, h2, h3, p, figure { margin: 0; overflow-wrap: anywhere; }
h1 { font-size: 1.7em; line-height: 1.2; }
h2 { font-size: 1.25em; }
h3 { font-size: 1em; }
p { margin: 0.45em 0; }
.tables { margin: 0.45em 0 0.9em; }
.formula { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.3em 0.2em; }
.formula { padding-left: 3em; }
.formula > :first-child { margin-left: -1.5em; }
.tables { display: flex; flex-wrap: wrap; align-items: start; gap: 0.8em 1.8em; }
table { margin: auto; border-collapse: collapse; border-block: 0.08em solid; font-size: 0.92em; }
.tables > *, .formula, figure { break-inside: avoid; }
.caption { height: 1.9em; font-size: 0.92em; text-align: center; white-space: nowrap; }
.tables:not(:has(.caption:not(:empty))) .caption { display: none; }
th, td { padding: 0.05em 0.55em; text-align: right; font-weight: normal; }
td { white-space: nowrap; }
.tables > * { max-width: 100%; }
tr:not(.head) th, th:first-child { text-align: left; }
.head > * { padding-block: 0.2em; border-bottom: 0.05em solid; }
.group { border-top: 0.05em solid #bbb; }
figure { text-align: center; }
figure svg { max-width: 100%; height: auto; }
"""
_PAGE_STYLE = """
@page { margin: 20mm; @bottom-center { content: counter(page); font-size: 9pt; } }
body { max-width: 170mm; margin: auto; font-size: 10pt; }
@media screen { body { padding: 2em; } }
header { margin-bottom: 1.2em; }
h2 { margin: 1.1em 0 0.4em; }
h3 { margin-top: 0.9em; }
h2, h3 { break-after: avoid; }
section { break-inside: avoid; }
figure svg { max-height: 150mm; }
"""
_SLIDE_STYLE = """
@page { size: 320mm 180mm; margin: 0; }
html { scroll-snap-type: y proximity; }
body { margin: 0; font-size: 1.6vw; }
header, section { box-sizing: border-box; min-height: 56vw; padding: 2.5vw 3vw; }
header, section { break-after: page; scroll-snap-align: start; }
section:last-child { break-after: auto; }
header { display: grid; place-content: center; text-align: center; font-size: 1.5em; }
@media screen { section { border-top: 1px solid #ddd; } }
h2 { margin-bottom: 1.5vw; color: #5048d8; font-size: 1.5em; font-weight: normal; }
h2 { display: flex; justify-content: space-between; align-items: baseline; gap: 2vw; }
h2 small { color: #666; font-size: 0.65em; }
.frame { display: flex; align-items: center; gap: 2.5vw; min-height: 44vw; }
.frame > div { flex: 3; min-width: 0; }
figure { flex: 2; min-width: 0; }
figure svg { width: 100%; max-height: 44vw; }
"""


def html_page(paper: Paper) -> Iterator[str]:
    yield _opening(paper, _PAGE_STYLE)
    section = ""
    for part in paper.parts:
        heading = h.h2[part.section] if part.section != section else None
        section, title = part.section, part.title and h.h3[_sentence(part.title)]
        blocks = map(_paragraph, paragraphs(part.blocks, PAGE_ROWS))
        yield f"{h.section[heading, title, _figure(part.figure, paper), blocks]}\n"


def html_slides(paper: Paper) -> Iterator[str]:
    yield _opening(paper, _SLIDE_STYLE)
    for part in paper.parts:
        blocks = list(paragraphs(part.blocks, SLIDE_ROWS))
        working = h.div(style=f"font-size: {slide_scale(blocks):.0%}")[map(_paragraph, blocks)]
        frame = h.div(".frame")[_figure(part.figure, paper), working if blocks else None]
        yield f"{h.section[h.h2[_frame_title(part)], frame]}\n"


def _frame_title(part: PaperPart) -> Node:
    return [h.span[_sentence(part.title)], h.small[part.section]] if part.title else part.section


def _opening(paper: Paper, style: str) -> str:
    """HTML needs no tags to close the body, so the rest can follow a part at a time."""
    title = printable(paper.title)
    parts = [
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width"),
        h.title[title],
        h.style[Markup(_STYLE + style)],
        h.header[h.h1[title], h.p[_sentence(paper.subtitle)]],
    ]
    return '<!doctype html>\n<html lang="en">\n' + "".join(f"{part}\n" for part in parts)


def _figure(figure: Figure | None, paper: Paper) -> Node:
    return figure and h.figure[Markup(write_svg(figure, paper.title))]


def _paragraph(block: Paragraph) -> Node:
    match block:
        case Equation():
            return formula_line(block.line)
        case Remark():
            return h.p[_sentence(block)]
        case Beside():
            return h.div(".tables")[map(_table, block.grids)]


def _sentence(sentence: Remark) -> Node:
    return inline(sentence.parts)


def _table(grid: NumberGrid) -> Node:
    looks = ("group" * opens_group(grid, row) for row in range(len(grid.rows)))
    return h.div[h.div(".caption")[inline([grid.caption or ""])], grid_table(grid, looks)]
