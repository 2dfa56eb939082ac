"""Long work is a generator that yields between slices and returns its outcome."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

Step = TypeVar("Step")
Outcome = TypeVar("Outcome")


class Progress(NamedTuple):
    """How far a run has got.

    `residual` is the last finished sweep's. On a tree, one sweep is usually the whole run.
    """

    messages: int
    messages_per_sweep: int
    sweeps: int
    residual: float | None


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
