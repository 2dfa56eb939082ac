"""Working, as it would be written by hand. The screen and every export only render these."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from sepset.text.formulas import Formula
from sepset_editor.core.session import Session


class Equation(NamedTuple):
    """It may wrap between the pieces of its `line`."""

    line: Sequence[Formula]


class Remark(NamedTuple):
    """A sentence. Here a bare `str` is prose, to be taken literally, and the rest are formulas."""

    parts: Sequence[Formula]


class NumberGrid(NamedTuple):
    """A table, whose first `labels` columns name its rows. Each `group` of rows belongs together.

    A bare `str` is a number as `figures` writes it, or is blank. `head` may be empty. A `foot`
    is one more line across the whole table, and a `role` is for style sheets.
    """

    head: Sequence[Formula]
    rows: Sequence[Sequence[Formula]]
    labels: int = 1
    group: int = 0
    caption: "Formula | None" = None
    foot: "Formula | None" = None
    role: str = ""


class Beside(NamedTuple):
    """Small tables side by side, on as many lines as they need."""

    grids: Sequence[NumberGrid]


WorkedBlock: TypeAlias = Equation | Remark | NumberGrid | Beside


class WorkedStep(NamedTuple):
    """One step of a solution, under a heading such as "Round 2" that it shares with its neighbours.

    `cursor` is where the stage's timeline stands for its figure: the messages sent, or the
    position in the triangulation.
    """

    section: str
    title: Remark
    blocks: Sequence[WorkedBlock]
    cursor: int
    is_answer: bool = False


class WorkedMethod(NamedTuple):
    """A stage's working, in the manner chosen on screen.

    `steps` go up to the cursor. Past the given number of them, all but the answer are left out.
    `seek` moves the stage's timeline to a step's `cursor`. The `legend` goes under its figure.
    Any `trouble` is why the working ends without a good answer.
    """

    title: Callable[[Session], str]
    scale: Callable[[Session], str]
    steps: Callable[[Session, int], Iterator[WorkedStep]]
    seek: Callable[[Session, int], object]
    legend: str
    trouble: Callable[[Session], str]


WORKINGS: dict[str, WorkedMethod] = {}
"""By stage, as `STEPPERS` are."""


def remark(*parts: Formula) -> Remark:
    return Remark(parts)
