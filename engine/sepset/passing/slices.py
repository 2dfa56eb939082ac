"""Long work is a generator that yields between slices and returns its outcome."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

from sepset.text.wording import duration

Step = TypeVar("Step")
Outcome = TypeVar("Outcome")


class Progress(NamedTuple):
    """How far a run has got.

    `residual` is the last finished sweep's. On a tree, one sweep is usually the whole run. A
    `stage` names any other work. A costly exact run has an `estimate` of its seconds in all.
    """

    messages: int = 0
    messages_per_sweep: int = 0
    sweeps: int = 0
    residual: float | None = None
    stage: str = ""
    estimate: float | None = None

    def describe(self) -> str:
        """
        >>> Progress(30, 120, stage="Conditioning", estimate=240).describe()
        'Conditioning: 25% of about 4 minutes'
        """
        stage, total = self.stage or "Solving", self.messages_per_sweep
        if self.estimate is not None:
            return f"{stage}: {self.messages / (total or 1):.0%} of about {duration(self.estimate)}"
        if self.residual is not None:
            return f"{stage}: sweep {self.sweeps + 1:,}, residual {self.residual:.1e}"
        return f"{stage}: message {self.messages:,} of {total:,}" if total else stage


def relayed(
    steps: Generator[Step, None, Outcome], report: Callable[[Step], Any] = lambda step: None
) -> Generator[Any, None, Outcome]:
    """The same work, yielding a report of each step in its place."""
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
        yield report(step)


def finished(
    steps: Generator[Step, None, Outcome], watch: Callable[[Step], object] | None = None
) -> Outcome:
    """Do all of the work at once."""
    outcomes = []

    def working() -> Generator[Step, None, None]:
        outcomes.append((yield from steps))

    for step in working():
        if watch:
            watch(step)
    return outcomes[0]
