"""What a log of right messages achieved. Being right so far is not being finished."""

from collections.abc import Collection, Generator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from sepset.checks import is_forest
from sepset.explain.derivation import message_of
from sepset.explain.inboxes import Inboxes, Way
from sepset.explain.mistakes import numbers_of
from sepset.model import Potential, Table
from sepset.text.wording import counted, listed

_SETTLED = 1e-4
"""With loops or damping, messages have converged if another sweep changes none by more."""
_ROUNDING = 1e-9


class Ending(NamedTuple):
    """The messages that were `missing`, and those that would change if they were sent again.

    On a tree, the second sort are `early`, and the beliefs of the `final` clusters are exact.
    """

    root: str | None
    is_tree: bool
    missing: Sequence[str]
    unsettled: Sequence[str]
    early: Sequence[str]
    final: Sequence[str]

    @property
    def status(self) -> Literal["complete", "unfinished", "too-early"]:
        if self.early:
            return "too-early"
        return "unfinished" if self.missing or self.unsettled else "complete"

    def describe(self) -> list[str]:
        """A verdict, and then its reasons."""
        if self.status == "complete":
            beliefs = f"the belief of {self.root}" if self.root else "every belief"
            final = f"{beliefs} is final" if self.is_tree else "the messages have converged"
            return [f"Complete: {final}."]
        reasons = (
            ("Sent before all of their inputs had arrived", self.early),
            ("Still to send", self.missing),
            ("Another sweep would still change", self.unsettled),
            ("Beliefs that are final", self.final),
        )
        verdict = "Sent too early." if self.early else "Right so far, but unfinished."
        return [verdict, *(f"{reason}: {listed(names)}." for reason, names in reasons if names)]


def checked_count(agreed: int) -> str:
    return f"The arithmetic of {counted(agreed, 'message')} is right."


def ending_of(
    inboxes: Inboxes, written: Collection[Way], root: int | None, *, flooding: bool
) -> Generator[None, None, Ending]:
    """Send everything that the root needs once more, and see what changes."""
    routes = inboxes.routes
    clusters, has_loops = routes.graph.clusters, not is_forest(routes.graph)
    is_tree = not (has_loops or routes.options.damping)
    roots = range(len(clusters)) if root is None else [root]
    needed = list(routes.leading_to(routes.into(roots)))
    left_out = {way for way in needed if way not in written and routes.is_trivial(way)}
    if has_loops:
        needed = [*routes.leading_to(needed, left_out.__contains__), *needed]
    changed: dict[Way, None] = {}
    for way in needed:
        old, new = inboxes.held[way].potential, message_of(inboxes.rule(way))
        if way in left_out:
            has_changed = any(heard in changed for heard in routes.inputs(way))
        else:
            has_changed = not is_close(old, new, _ROUNDING if is_tree else _SETTLED)
        if has_changed:
            changed[way] = None
        inboxes.deliver(way, new, None)
        yield
    again = [routes.name(way) for way in changed if way in written]
    missing = [routes.name(way) for way in changed if way not in written and way not in left_out]
    waiting = {target for _, target in changed}
    reached = {target for _, target in written}.intersection(roots) if is_tree else set()
    # Flooding sends every message in every sweep, ready or not.
    early, unsettled = (again, []) if is_tree and not flooding else ([], again)
    final = [clusters[cluster].name for cluster in sorted(reached - waiting)]
    name = None if root is None else clusters[root].name
    return Ending(name, is_tree, missing, unsettled, early, final)


def is_close(one: Potential, other: Potential, tolerance: float = _ROUNDING) -> bool:
    """Of two normalised messages. A small cell matters as much as a large one, but for loops."""
    other = other.reordered(one.scope)
    if isinstance(one, Table) and isinstance(other, Table) and tolerance > _ROUNDING:
        return np.allclose(one.probabilities, other.probabilities, 0, tolerance)
    return np.allclose(numbers_of(one), numbers_of(other), tolerance, _ROUNDING)
