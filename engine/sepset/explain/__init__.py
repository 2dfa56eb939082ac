"""Accounts of a recorded run: how a message came about, why a state is impossible, and where
somebody else's calculation parts from ours."""

from collections.abc import Generator
from typing import TypeVar

Outcome = TypeVar("Outcome")


def finished(steps: Generator[None, None, Outcome]) -> Outcome:
    """Long work here is a generator, so that the page can stay live. This does it all at once."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
