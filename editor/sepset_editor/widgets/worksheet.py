"""Working, as it would be written by hand. The screen and every export only render these."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from sepset_editor.core.session import Session
from sepset_editor.widgets.formulas import Formula


class Equation(NamedTuple):
    """It may wrap between the pieces of its `line`."""

    line: Sequence[Formula]


class Remark(NamedTuple):
    """A sentence. Here a bare `str` is prose, to be taken literally, and the rest are formulas."""

    parts: Sequence[Formula]


class Grid(NamedTuple):
    """A table, whose first `labels` columns name its rows. Each `group` of rows belongs together.

    A bare `str` is a number as `figures` writes it, or is blank. `head` may be empty.
    """

    head: Sequence[Formula]
    rows: Sequence[Sequence[Formula]]
    labels: int = 1
    group: int = 0
    caption: "Formula | None" = None


class Beside(NamedTuple):
    """Small tables side by side, on as many lines as they need."""

    grids: Sequence[Grid]


Block: TypeAlias = Equation | Remark | Grid | Beside


class WorkedStep(NamedTuple):
    """One step of a solution, under a heading such as "Round 2" that it shares with its neighbours.

    `cursor` is where the stage's timeline stands for its figure: the messages sent, or the
    position in the triangulation.
    """

    section: str
    title: Remark
    blocks: Sequence[Block]
    cursor: int
    is_answer: bool = False


WORKINGS: dict[str, Callable[[Session], Iterator[WorkedStep]]] = {}
"""By stage, as `STEPPERS` are: every step up to the cursor, in the manner chosen on screen."""


def remark(*parts: Formula) -> Remark:
    return Remark(parts)
