"""A document to print or to project, which HTML and LaTeX each set in their own way."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple, TypeAlias

from sepset.text.formulas import Formula
from sepset_editor.widgets.worksheet import Beside, Equation, NumberGrid, Remark, WorkedBlock

from .figure import Figure

PAGE_ROWS, SLIDE_ROWS = 32, 16
"""The most rows of a table that stand in one column."""
_SLIDE_LINES, _COLUMN_LETTERS = 22, 48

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
            elif isinstance(block, Equation):
                yield Equation([part for piece in block.line for part in _breakable(piece)])
            else:
                yield block
        if are_tables:
            yield Beside([part for grid in grids for part in _cut(grid, most_rows)])


def is_wide(formula: Formula) -> bool:
    """Whether it may not fit the narrowest column."""
    return _letters(formula) > _COLUMN_LETTERS


def _letters(part: object) -> int:
    if isinstance(part, list | tuple):
        return sum(map(_letters, part))
    return len(part) if isinstance(part, str) else 0


def _breakable(piece: Formula) -> Iterator[Formula]:
    """A wide piece, in runs that fit. A sign stays with what it follows."""
    if not (isinstance(piece, list) and is_wide(piece)):
        yield piece
        return
    run: list[Formula] = []
    for part in chain.from_iterable(map(_breakable, piece)):
        if run and _letters(part) > 1 and is_wide([*run, part]):
            yield run
            run = []
        run.append(part)
    yield run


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
