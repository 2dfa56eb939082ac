"""A document to print or to project, which HTML and LaTeX each set in their own way."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from sepset_editor.widgets.worksheet import Beside, Equation, NumberGrid, Remark, WorkedBlock

from .figure import Figure

PAGE_ROWS, SLIDE_ROWS = 32, 16
"""The most rows of a table that stand in one column."""
_SLIDE_LINES = 22

Paragraph: TypeAlias = Equation | Remark | Beside


class PaperPart(NamedTuple):
    """A few blocks, in a `section` that it may share with its neighbours. As a slide, a frame."""

    section: str
    title: Remark | None
    blocks: Sequence[WorkedBlock]
    figure: Figure | None = None


class Paper(NamedTuple):
    """Its `parts` are worked out as they are read."""

    title: str
    subtitle: Remark
    parts: Iterable[PaperPart]


def paragraphs(blocks: Iterable[WorkedBlock], most_rows: int) -> Iterator[Paragraph]:
    """Neighbouring tables stand side by side, and so do the parts of one that is too long."""
    for are_tables, run in groupby(blocks, lambda block: isinstance(block, NumberGrid | Beside)):
        grids: list[NumberGrid] = []
        for block in run:
            if isinstance(block, NumberGrid | Beside):
                grids += block.grids if isinstance(block, Beside) else [block]
            else:
                yield block
        if are_tables:
            yield Beside([part for grid in grids for part in _cut(grid, most_rows)])


def _cut(grid: NumberGrid, most_rows: int) -> list[NumberGrid]:
    group = grid.group if 0 < grid.group <= most_rows else 1
    size = most_rows // group * group
    starts = range(0, len(grid.rows) or 1, size)
    fitting = grid._replace(group=0) if group < grid.group else grid
    return [fitting._replace(rows=grid.rows[start : start + size]) for start in starts]


def opens_group(grid: NumberGrid, row: int) -> bool:
    """Whether a rule goes above this row."""
    return grid.group > 1 and row > 0 and row % grid.group == 0


def slide_scale(blocks: Sequence[Paragraph]) -> float:
    """The size at which they should fit a slide. Smaller type gains both lines and columns."""
    lines = 0.0
    for block in blocks:
        if isinstance(block, Beside):
            cells = [(len(g.rows) + 3, max(map(len, [g.head, *g.rows]))) for g in block.grids]
            lines += max(max(cells)[0], sum(rows * columns for rows, columns in cells) / 7)
        else:
            lines += 2.5 if isinstance(block, Equation) else 1.5
    return float(min(1, _SLIDE_LINES / (lines or 1)) ** 0.7)
