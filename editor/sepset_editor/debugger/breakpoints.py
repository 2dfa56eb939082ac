"""Conditions on which Play and Run stop."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from sepset.model import Model
from sepset.potentials import Potential, Table
from sepset.trace import Sent, Trace
from sepset_editor.board import Board
from sepset_editor.items import Item
from sepset_editor.session import Session


class Passing(NamedTuple):
    """A message leaves or reaches a node, or goes along an edge."""

    tab: str | None
    item: Item

    def describe(self) -> str:
        _, name, other = self.item
        return f"A message goes along {name} – {other}" if other else f"{name} sends or receives"

    def applies(self, model: Model, board: Board) -> bool:
        item = self.item
        return self.tab == board.tab and (item in board.index or item in board.links_by_item)

    def check(self, trace: Trace, board: Board, sent: Sent) -> str | None:
        link = board.neighbours[sent.source][sent.target]
        met = self.item in (link.item, board.items[sent.source], board.items[sent.target])
        return self.describe() if met else None


class Crossing(NamedTuple):
    """A state's belief, or a continuous variable's mean, crosses a level either way."""

    variable: str
    state: str
    level: float

    def describe(self) -> str:
        name = self.variable
        subject = f"P({name}={self.state})" if self.state else f"The mean of {name}"
        return f"{subject} crosses {self.level:g}"

    def applies(self, model: Model, board: Board) -> bool:
        variable = model.variables_by_name.get(self.variable)
        return variable is not None and self.state in (variable.states or ("",))

    def check(self, trace: Trace, board: Board, sent: Sent) -> str | None:
        if trace.graph.holders[self.variable][0] != sent.target:
            return None
        before, after = (self._height(trace, b) for b in _around(trace, sent, self.variable))
        if before is None or after is None:
            return None
        crossed = before <= self.level < after or before >= self.level > after
        return self.describe() if crossed else None

    def _height(self, trace: Trace, belief: Potential) -> float | None:
        if isinstance(belief, Table):
            state = trace.model.variable(self.variable).index(self.state)
            return float(belief.probabilities[state])
        return float(belief.mean[0]) if belief.is_proper else None


class Vanishing(NamedTuple):
    """Any state becomes impossible, or with `every`, all of a belief's states do."""

    every: bool

    def describe(self) -> str:
        return "A contradiction arises" if self.every else "A state becomes impossible"

    def applies(self, model: Model, board: Board) -> bool:
        return True

    def check(self, trace: Trace, board: Board, sent: Sent) -> str | None:
        message = trace.message(sent.number)
        if not isinstance(message, Table) or message.logs.min() > -np.inf:
            return None
        if self.every:
            trace.seek(sent.number)
            total = trace.cluster_belief(sent.target, ())
            return self.describe() if isinstance(total, Table) and total.is_zero else None
        return next(_lost_states(trace, sent), None)


Breakpoint: TypeAlias = Passing | Crossing | Vanishing


class Breakpoints(NamedTuple):
    entries: tuple[Breakpoint, ...] = ()


def breakpoints_of(session: Session) -> list[Breakpoint]:
    """Those that mean something on the open tab. The others wait for their tab, or for undo."""
    entries = session.part(Breakpoints).entries
    return [entry for entry in entries if entry.applies(session.model, session.board)]


def reason_to_stop(
    breakpoints: Sequence[Breakpoint], trace: Trace, board: Board, number: int
) -> str | None:
    """What this message does that a breakpoint is waiting for. It may move the cursor."""
    sent = trace.sent(number)
    return next(filter(None, (entry.check(trace, board, sent) for entry in breakpoints)), None)


def _around(trace: Trace, sent: Sent, variable: str) -> Iterator[Potential]:
    """A belief just before a message, and just after it."""
    for count in (sent.number - 1, sent.number):
        trace.seek(count)
        yield trace.belief(variable)


def _lost_states(trace: Trace, sent: Sent) -> Iterator[str]:
    for name in trace.graph.clusters[sent.target].scope:
        if trace.graph.holders[name][0] == sent.target:
            before, after = _around(trace, sent, name)
            if isinstance(before, Table) and isinstance(after, Table):
                for state in np.flatnonzero(np.isinf(after.logs) & np.isfinite(before.logs)):
                    yield f"{name}={trace.model.variable(name).states[state]} becomes impossible"
