"""The debugger's timeline: one recorded run of the open tab, kept in step with edits."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sepset import ClusterGraph, Model, Options, SepsetError, Trace, Verdict
from sepset.passing.costs import estimate_cost
from sepset.passing.options import Order
from sepset.trace import HandSend, TracePlan
from sepset_editor.core.board import NETWORK
from sepset_editor.core.changes import Change
from sepset_editor.core.jobs import PROMPT_SECONDS, Jobs
from sepset_editor.core.memo import memo

CANCELLED = "It was cancelled. Press Reset to start again."
MOVING = "moving"
"""The name of the job that plays or runs."""
NOT_RUN = "No messages are passed on the network. Open the factor graph, or a junction tree."
PAGE_MEMORY = 10**9
HISTORY_BYTES = 96_000_000
_PROMPT_CLUSTERS, _PROMPT_CELLS = 200, 200_000
_CELLS_AT_ONCE, _CELLS_PER_EDGE = 1 << 20, 8


class Position(NamedTuple):
    """Where a tab's run stands. With the model, this decides every number on the screen.

    A `finished` run stays at its end, wherever an edit moves that to.
    """

    options: Options = Options(memory=PAGE_MEMORY)
    script: tuple[HandSend, ...] = ()
    step: int = 0
    finished: bool = False

    def renamed(self, rename: Callable[[str], str]) -> "Position":
        def follow(pairs: Order) -> Order:
            return tuple((rename(source), rename(target)) for source, target in pairs)

        root, order = self.options.root, self.options.order
        return self._replace(
            options=replace(
                self.options, root=root and rename(root), order=order and follow(order)
            ),
            script=tuple(sends._replace(pairs=follow(sends.pairs)) for sends in self.script),
        )


class TabRun(NamedTuple):
    """A trace, or the reason why the graph can't run. With neither, a rerun is under way."""

    trace: Trace | None
    refusal: str = ""

    @property
    def pending(self) -> bool:
        return self.trace is None and not self.refusal


class Moment(NamedTuple):
    """A message of a run. Sending by hand puts others under the same numbers, hence `script`."""

    trace: Trace
    script: object
    number: int


def moment_of(trace: Trace, number: int) -> Moment:
    return Moment(trace, trace.script, number)


def last_message(trace: Trace) -> float:
    """Where the run ends, which is infinitely far until that has been recorded."""
    verdict = trace.verdict
    return math.inf if verdict is None else verdict.message or trace.length


def last_recorded(trace: Trace) -> int:
    """A wave is recorded whole, but nothing in it after a contradiction counts."""
    return int(min(last_message(trace), trace.length))


def verdict_at_cursor(trace: Trace) -> Verdict | None:
    return trace.verdict if trace.cursor >= last_message(trace) else None


@memo
def moments_at_once(trace: Trace) -> int:
    """At how many moments any one belief can be read in a brief step."""
    largest = estimate_cost(trace.model, trace.graph).largest_table
    ends = Counter(end for edge in trace.graph.edges for end in edge.between)
    busiest = max(ends.values(), default=1)
    return max(_CELLS_AT_ONCE // (largest + _CELLS_PER_EDGE * busiest), 1)


class Runner:
    """Holds each tab's position, and the open tab's run, which never depends on past edits."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._positions: dict[str | None, Position] = {}
        self._inputs: tuple[object, ...] = ()
        self._tab: str | None = None
        self.run = TabRun(None)
        self._rerun: Iterator[None] = iter(())
        self._arrival: tuple[int, tuple[HandSend, ...]] = (0, ())
        self._small = True
        self._plan: TracePlan | None = None
        self.reached = 0

    def position(self, tab: str | None) -> Position:
        """An edit that cuts a run short leaves this alone, so undo goes back to the same step."""
        position, trace = self._positions.get(tab, Position()), self.run.trace
        if tab == self._tab and trace and (trace.cursor, trace.script) != self._arrival:
            finished = trace.cursor > 0 and verdict_at_cursor(trace) is not None
            position = Position(position.options, trace.script, trace.cursor, finished)
            self._positions[tab], self._arrival = position, (trace.cursor, trace.script)
        return position

    def options_for(self, tab: str | None) -> Options:
        return self.position(tab).options

    def place(self, tab: str | None, position: Position) -> None:
        """Have a tab run afresh to this position. The network has no run, whatever a file says."""
        self._positions[tab] = Position() if tab == NETWORK else position
        if tab == self._tab:
            self._inputs, self.run = (), TabRun(None)

    def follow(self, change: Change) -> None:
        self.position(self._tab)  # Take note of where the cursor has got to.
        self._tab = change.tab(self._tab)
        self._positions = {
            change.tab(tab): position.renamed(partial(change.cluster, tab))
            for tab, position in self._positions.items()
        }

    def refresh(self, model: Model, tab: str | None, graph: ClusterGraph | None) -> None:
        """Start a rerun, unless the run is of this very model and graph, or there is no graph."""
        inputs = (model.substance, tab, graph)
        stale, self._inputs = inputs != self._inputs, inputs
        if stale:
            self.position(self._tab)
            self._tab, self.run, self.reached = tab, TabRun(None), 0
            if graph is None:
                self.halt(NOT_RUN)
                return
            self._rerun = self._rerunning(model, graph)
            self._small = _is_small(model, graph)
            self.hurry(PROMPT_SECONDS)

    def hurry(self, seconds: float) -> None:
        """Rerun for so long now, unless the graph is too large for even a step to be brief."""
        if self._small:
            self._jobs.work_for(self._rerun, seconds)

    def catch_up(self) -> None:
        """Take the rerun one step further."""
        next(self._rerun, None)

    def stop_short(self) -> None:
        """End the rerun where it has got to."""
        position = self.position(self._tab)
        script = tuple(sends for sends in position.script if sends.at < self.reached)
        self._positions[self._tab] = Position(position.options, script, self.reached)

    def halt(self, reason: str = CANCELLED) -> None:
        """Give up the rerun, until an edit or a new position asks for another."""
        self._rerun, self.run = iter(()), TabRun(None, reason)

    def _rerunning(self, model: Model, graph: ClusterGraph) -> Iterator[None]:
        options, script = self.position(self._tab)[:2]
        try:
            options = fitted_options(options, graph)
            trace = Trace(model, graph, options, HISTORY_BYTES, earlier=self._plan)
            self._plan = trace.plan
            for sends in script:
                steps = trace.replaying(sends)
                while self._wants(sends) and next(steps, True) is None:
                    self.reached = trace.length
                    yield
            while trace.length < self._goal() and trace.extend():
                self.reached = trace.length
                yield
            trace.seek(int(min(self._goal(), last_message(trace))))
        except SepsetError as refusal:
            self.run = TabRun(None, str(refusal))
        else:
            self.run, self._arrival = TabRun(trace), (trace.cursor, trace.script)

    def _wants(self, sends: HandSend) -> bool:
        return sends in self.position(self._tab).script

    def _goal(self) -> float:
        position = self.position(self._tab)
        return math.inf if position.finished else position.step


def _is_small(model: Model, graph: ClusterGraph) -> bool:
    few = len(graph.clusters) <= _PROMPT_CLUSTERS
    return few and estimate_cost(model, graph).cells <= _PROMPT_CELLS


@memo
def fitted_options(options: Options, graph: ClusterGraph) -> Options:
    """The options, without the clusters and edges that this graph no longer has."""
    order = tuple(pair for pair in options.order or () if graph.edge(*pair))
    root = options.root if options.root in graph.index else None
    return replace(options, root=root, order=order or None)
