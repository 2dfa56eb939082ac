"""Background work, cut into slices so that the page stays live."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

SLICE_SECONDS = 0.03

Steps: TypeAlias = Iterator[float | str | None]
"""A job yields None to go on, text to report its progress, or seconds to wait."""


@dataclass
class _Job:
    steps: Steps
    due: float = 0
    progress: str = ""


class Jobs:
    """Named jobs. Starting one replaces any of the same name."""

    def __init__(self) -> None:
        self._running: dict[str, _Job] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._running

    def start(self, name: str, steps: Steps) -> None:
        self._running[name] = _Job(steps)

    def cancel(self, name: str) -> None:
        self._running.pop(name, None)

    def progress(self) -> dict[str, str]:
        return {name: job.progress for name, job in self._running.items() if job.progress}

    def wake_in(self) -> float | None:
        dues = [job.due for job in self._running.values()]
        return max(min(dues) - time.monotonic(), 0) if dues else None

    def work(self) -> None:
        """Give the jobs that are due a step each, in turn, until the slice is used up."""
        end = time.monotonic() + SLICE_SECONDS
        while (now := time.monotonic()) < end and self.wake_in() == 0:
            name, job = min(self._running.items(), key=lambda entry: entry[1].due)
            finished = True
            try:
                for outcome in job.steps:
                    finished, job.due = False, now
                    if isinstance(outcome, str):
                        job.progress = outcome
                    elif outcome is not None:
                        job.due += outcome
                    break
            finally:
                if finished and self._running.get(name) is job:
                    del self._running[name]
