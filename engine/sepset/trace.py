"""A recorded run with a cursor: what the debugger steps through."""

import math
from bisect import bisect_left
from collections.abc import Generator, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sepset.errors import ModelError, SepsetError
from sepset.model import Array, ClusterGraph, Model, Potential, RuledOut
from sepset.model.arguments import plain_arguments
from sepset.model.names import require_distinct
from sepset.model.potentials import Legend, PointMass, with_legend
from sepset.passing import readout
from sepset.passing.collector import collector_paused
from sepset.passing.course import course
from sepset.passing.decoding import Assignment, decode
from sepset.passing.itinerary import Itinerary
from sepset.passing.kernel.state import State
from sepset.passing.loop import Run, Write
from sepset.passing.marginals import FinalReadout
from sepset.passing.options import Options
from sepset.passing.plan import RunPlan
from sepset.passing.problem import on_graph
from sepset.passing.record import Record, RecordRows, RecordView
from sepset.passing.result import belief_legend
from sepset.passing.rounding import imprecise_variables, may_be_imprecise
from sepset.passing.schedules import Wave, by_hand
from sepset.passing.slices import finished
from sepset.passing.terms import Term
from sepset.passing.verdict import Verdict
from sepset.text.reprs import ShownDict, brief

DEFAULT_BUDGET = 128_000_000


class Sent(NamedTuple):
    """A message that has been sent.

    Clusters are given by position. Messages and sweeps count from 1.
    """

    number: int
    source: int
    target: int
    residual: float
    sweep: int


class Local(NamedTuple):
    """A factor by its name, or evidence by its variable's."""

    name: str
    potential: Potential


class Incoming(NamedTuple):
    """A message as it was read. Its `number` is None if it was still the initial 1."""

    source: int
    potential: Potential
    number: int | None


@brief
class Inputs(NamedTuple):
    """The product of the first three, reduced onto the sepset, is the message.

    If the run is damped, that was then mixed with the `previous` message the same way.
    """

    factors: tuple[Local, ...]
    evidence: tuple[Local, ...]
    messages: tuple[Incoming, ...]
    previous: Incoming


@brief
class Holdings(NamedTuple):
    """All that a cluster holds at some moment. The product is its belief."""

    factors: tuple[Local, ...]
    evidence: tuple[Local, ...]
    messages: tuple[Incoming, ...]


class HandSend(NamedTuple):
    """Messages sent by hand after the first `at`, as pairs of clusters' names."""

    at: int
    pairs: tuple[tuple[str, str], ...]
    together: bool = False


class TracePlan(NamedTuple):
    graph: ClusterGraph
    compiled: RunPlan


def _planned(
    model: Model, graph: ClusterGraph, options: Options, earlier: TracePlan | None
) -> RunPlan:
    """Once evidence has come or gone, every variable gets a place for it, ruling out nothing."""
    if earlier and (earlier.graph, earlier.compiled.options) == (graph, options):
        if plan := earlier.compiled.with_model(model):
            return plan
        # The residual schedule breaks ties by last digits, which another arrangement could change.
        if options.schedule != "residual" and earlier.compiled.network.storage.is_dense:
            discrete = [name for name, size in model.sizes.items() if size]
            model = model.with_only({**dict.fromkeys(discrete, RuledOut(())), **model.evidence})
            if plan := earlier.compiled.with_model(model):
                return plan
    problem = on_graph(model, graph)
    problem.require_within(options.memory)
    return RunPlan(problem, options, reused=True)


class Trace:
    """A recorded run, with a cursor.

    Messages are computed as the cursor reaches them, and after that they are only read. A cluster
    may be given by position or by name. An observed continuous variable is a known number, so it is
    in no potential's scope. Past `budget` bytes, the older half is dropped. An `earlier` trace's
    `plan` saves planning again, if only numbers and evidence have changed since.

    >>> from sepset import Factor, Variable, bethe
    >>> model = Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 2, 3, 4])])
    >>> trace = Trace(model, bethe(model))
    >>> trace.seek(100), trace.verdict.status
    (4, 'exact')
    >>> trace.message(3).unnormalised.round(9).tolist()
    [3.0, 7.0]
    """

    @collector_paused()
    @plain_arguments
    def __init__(
        self,
        model: Model,
        graph: ClusterGraph,
        options: Options | None = None,
        budget: int = DEFAULT_BUDGET,
        script: Iterable[HandSend] = (),
        earlier: TracePlan | None = None,
    ) -> None:
        self.model, self.graph, self.options = model, graph, options or Options()
        plan = _planned(model, graph, self.options, earlier)
        self.plan, self._network = TracePlan(graph, plan), plan.network
        self._problem, state = plan.network.problem, plan.network.initial_state()
        self._run = Run(plan.network, plan.itinerary, state, watched=True, feasible=plan.feasible)
        self._record, self._budget = Record(self._network), budget
        self._view = RecordView(self._record, self._network.initial_state(), None, 0)
        self._legend = Legend(model.variables_by_name)
        self._survey = (tuple[str, ...](), readout.Survey([]))
        self._verdict: Verdict | None = None
        self._last_read: dict[int, Incoming] = {}
        self.cursor = 0
        self.script: tuple[HandSend, ...] = ()
        for sends in script:
            finished(self.replaying(HandSend(*sends)))
        self.seek(0)

    @property
    def length(self) -> int:
        return self._record.length

    @property
    def first(self) -> int:
        """The earliest place that the cursor can go. It is 0 until messages have been dropped."""
        return self._record.dropped and self._record.dropped + 1

    @property
    def verdict(self) -> Verdict | None:
        """How the run ends, once its last message has been recorded."""
        if self._verdict is None and self._run.verdict is not None:
            self._verdict = self._judged(self._run.verdict, self._run.state)
        return self._verdict

    @property
    def damping(self) -> float:
        """The damping in force, which is none for two passes over a tree."""
        return self._run.damping

    @property
    def residuals(self) -> Sequence[float]:
        """The largest residual of each finished sweep."""
        return self._run.residuals

    @property
    def sweep_ends(self) -> Sequence[int]:
        """The number of each finished sweep's last message."""
        return self._run.sweep_ends

    @plain_arguments
    def seek(self, count: int) -> int:
        """Move the cursor to just after that many messages, or as near as there is."""
        while self.length < count and self.extend():
            pass
        self.cursor = max(self.first, min(count, self.length))
        return self.cursor

    def replaying(self, sends: HandSend) -> Generator[None, None, None]:
        """Record up to where messages were sent by hand, and send those that still have an edge."""
        while self.length < sends.at and self.extend():
            yield
        self.seek(sends.at)
        self.send([pair for pair in sends.pairs if self.graph.edge(*pair)], together=sends.together)
        yield

    def extend(self) -> bool:
        """Record one more wave. False if the run had ended."""
        if self._run.verdict is not None:
            return False
        self._keep(*self._run.step())
        return True

    @plain_arguments
    def sweep_end(self, number: int) -> int:
        """The last message of the sweep that this one is in, recording that far if need be."""
        while (not self.sweep_ends or self.sweep_ends[-1] < number) and self.extend():
            pass
        sweep = bisect_left(self.sweep_ends, number)
        return self.sweep_ends[sweep] if sweep < len(self.sweep_ends) else self.length

    @plain_arguments
    def send(self, pairs: Iterable[tuple[int | str, int | str]], *, together: bool = False) -> None:
        """Send messages by hand, in place of all that follows the cursor.

        They go one after another, unless `together`, when each reads the state from before them.
        """
        messages = [self._problem.message(source, target) for source, target in pairs]
        at, wiring, names = self.cursor, self._network.wiring, self._problem.names
        ended = self._run.verdict
        if not messages or (ended and ended.message is not None and ended.message <= at):
            return
        self._record.truncate(at)
        self._record_changed()
        record = self._record
        start = max(record.dropped, *(end for end in (0, *self.sweep_ends) if end <= at))
        sweep = slice(record.row(start + 1), record.row(at + 1))
        largest = float(record.residuals[sweep].max(initial=0))
        self._run.resume(self._at_cursor.state.copy(), at, largest)
        if together:
            messages = list(dict.fromkeys(messages))
        for wave in by_hand(wiring, messages, record.ids[sweep].tolist(), together=together):
            self._keep(wave, self._run.send(wave, by_hand=True))
            if (end := self._run.verdict) and (end.message or end.trend == "diverging"):
                break
        sent = tuple((names[wiring.sources[m]], names[wiring.target(m)]) for m in messages)
        earlier = [s._replace(pairs=s.pairs[: at - s.at]) for s in self.script if s.at < at]
        self.script = (*earlier, HandSend(at, sent, together))
        self.cursor = self.length

    @plain_arguments
    def sent(self, number: int) -> Sent:
        row, wiring = self._row(number), self._network.wiring
        message, residual = int(self._record.ids[row]), float(self._record.residuals[row])
        sweep = bisect_left(self.sweep_ends, number) + 1
        return Sent(number, wiring.sources[message], wiring.target(message), residual, sweep)

    @plain_arguments
    def routes(self, start: int, end: int) -> tuple[RecordRows, RecordRows]:
        """The sources and the targets of the messages after `start`, up to `end`."""
        self._require_kept(start, end)
        record = self._record
        ids = record.ids[record.row(start + 1) :][: end - start]
        return record.sources[ids], record.targets[ids]

    @plain_arguments
    def new_zeros(self, start: int, end: int) -> RecordRows:
        """The numbers of those of them that have a zero which the last that way had not."""
        self._require_kept(start, end)
        return self._record.new_zeros(start, end)

    @plain_arguments
    def contradicted(self, clusters: Iterable[int | str], count: int) -> list[bool]:
        """For each cluster, whether its belief is all zero after that many messages."""
        self._require_kept(count, count)
        sites = [self._network.clusters[self._problem.position(cluster)] for cluster in clusters]
        return [total == -math.inf for total in readout.log_totals(sites, self._after(count).state)]

    @plain_arguments
    def message(self, number: int) -> Potential:
        row = self._row(number)
        return self._potential(row, float(self._record.scales[row]))

    @plain_arguments
    def inputs(self, number: int) -> Inputs:
        if number < self.first:
            raise SepsetError(f"What message {number:,} read is no longer kept.")
        record, wiring = self._record, self._network.wiring
        message = int(record.ids[self._row(number)])
        source, rows = wiring.sources[message], record.rows_at(record.wave_start(number))
        read = [m ^ 1 for m in wiring.outgoing[source] if m != message]
        *messages, previous = self._incoming(rows[[*read, message]])
        return Inputs(*self._locals(source), tuple(messages), previous)

    @plain_arguments
    def holdings(self, cluster: int | str, count: int) -> Holdings:
        """After that many messages, wherever the cursor is."""
        self._require_kept(count, count)
        position = self._problem.position(cluster)
        rows = self._record.rows_at(count)[[m ^ 1 for m in self._network.wiring.outgoing[position]]]
        return Holdings(*self._locals(position), tuple(self._incoming(rows)))

    @plain_arguments
    def computed_at(self, number: int) -> int:
        """How many messages this one could read. Those sent together all read the same."""
        self._require_kept(number - 1, number)
        return self._record.wave_start(number)

    def final_since(self, cluster: int | str) -> float:
        """The number of the message with which all of a legal tree reached a cluster.

        It is infinite if that has not been recorded, as on any other graph.
        """
        wiring, since = self._network.wiring, self._run.finality.since
        if self._problem.findings or not wiring.can_be_exact:
            return math.inf
        outgoing = wiring.outgoing[self._problem.position(cluster)]
        return max([since.get(message ^ 1, math.inf) for message in outgoing], default=0)

    def latest(self, source: int | str, target: int | str) -> int | None:
        """The number of the last message that way, at the cursor."""
        return self._record.number(self._at_cursor.rows[self._problem.message(source, target)])

    def ready(self, source: int | str, target: int | str) -> bool:
        """Whether, at the cursor, the source has heard from all of its other neighbours."""
        silent = self._at_cursor.silent[self._problem.position(source)]
        return silent == (self.latest(target, source) is None)

    @plain_arguments
    def belief(self, variable: str, cluster: int | str | None = None) -> Potential:
        """At the cursor, as the given cluster sees it, or else the first that holds it."""
        if cluster is None or variable in self._problem.fixed:
            return self.beliefs([variable])[variable]
        return self.cluster_belief(cluster, [variable])

    @plain_arguments
    def beliefs(self, variables: Iterable[str]) -> dict[str, Potential]:
        names, fixed = tuple(variables), self._problem.fixed
        free = tuple([self.model.variable(name).name for name in names if name not in fixed])
        homes = [self._problem.holders[name][0] for name in free]
        survey = self._survey[1]
        if free != self._survey[0]:
            sites = map(self._network.clusters.__getitem__, homes)
            survey = readout.Survey(
                [(site, (name,)) for site, name in zip(sites, free, strict=True)]
            )
            if len(free) > 1:
                self._survey = free, survey
        view = self._at_cursor
        legend = self._belief_legend
        found = iter(survey.potentials(view.state, [view.heard[home] for home in homes]))
        beliefs = (PointMass.at(n, fixed[n]) if n in fixed else next(found) for n in names)
        return ShownDict(zip(names, (with_legend(b, legend) for b in beliefs), strict=True))

    @plain_arguments
    def cluster_belief(
        self, cluster: int | str, variables: Sequence[str] | None = None
    ) -> Potential:
        """At the cursor, over the cluster's scope or over some of its variables."""
        position, view = self._problem.position(cluster), self._at_cursor
        scope = self._problem.scopes[position]
        self._require_held(position, variables or ())
        require_distinct(variables or (), "The belief", "variable")
        names = scope if variables is None else variables
        belief = readout.cluster_belief(
            self._network, view.state, position, names, view.heard[position]
        )
        return with_legend(belief, self._belief_legend)

    @plain_arguments
    def course(
        self, variable: str, counts: Iterable[int], cluster: int | str | None = None
    ) -> Array:
        """A belief after each of these numbers of messages, wherever the cursor is.

        A row has the states' probabilities, or else the mean and variance, or NaN for want of any.
        """
        if not (listed := tuple(counts)):
            raise SepsetError("A course needs at least one number of messages.")
        self._require_kept(min(listed), max(listed))
        moments, problem = np.array(listed, dtype=np.intp), self._problem
        if self.model.variable(variable).name in problem.fixed:
            return np.tile([problem.fixed[variable], 0.0], (len(moments), 1))
        position = problem.holders[variable][0] if cluster is None else problem.position(cluster)
        self._require_held(position, [variable])
        site = self._network.clusters[position]
        return course(self._network, self._record, site, variable, moments)

    @plain_arguments
    def is_exact(self, variable: str) -> bool:
        """Whether, at the cursor, all of a legal tree has reached the variable's first cluster.

        It is never so if the run goes on to void the belief: by a contradiction in another tree, a
        K with no peak, or rounding. A belief that is all zero or flat may be exactly that.
        """
        continuous = self.model.variable(variable).continuous
        if (
            self._problem.findings
            or self.final_since(self.graph.holders[variable][0]) > self.cursor
        ):
            return False
        end = self.verdict
        if end is None or end.status == "not-converged":
            end = self._foreseen
        is_peakless = end.indefinite and variable in end.improper
        return not (end.status == "contradiction" or is_peakless or (continuous and end.imprecise))

    def log10_z(self) -> float:
        """At the cursor. Under max-product it is of the largest product, not of their sum."""
        return readout.log_z(self._network, self._at_cursor.state) / math.log(10)

    def assignment(self) -> Assignment:
        """The best that the messages at the cursor suggest, and its true value."""
        return decode(self._network, self._at_cursor.state)

    def calibration(self) -> list[float]:
        """For each edge of the graph, how far its ends disagree at the cursor, as a residual."""
        return readout.calibration(self._network, self._at_cursor.state)

    @property
    def _belief_legend(self) -> Legend:
        end = self.verdict if self.cursor == self.length else None
        return belief_legend(self.model, end, is_max=self.options.reduction == "max")

    @property
    def _at_cursor(self) -> RecordView:
        return self._after(self.cursor)

    def _after(self, count: int) -> RecordView:
        view = self._view
        if view.count != count:
            self._view = RecordView(self._record, view.held_state, view.held_rows, count)
        return self._view

    def _judged(self, verdict: Verdict, state: State) -> Verdict:
        verdict = readout.judged(verdict, self._network, state)
        if verdict.status not in ("exact", "converged") or not self.model.continuous:
            return verdict
        found = FinalReadout(self._network, list(self.model.sizes)).one(self._network, state)
        maximised = self.options.reduction == "max"
        return verdict.with_imprecise(imprecise_variables(self.model, *found, maximised=maximised))

    @cached_property
    def _foreseen(self) -> Verdict:
        """A forest's beliefs are final one by one, but only all of them tell if they are sound."""
        is_split = len(self._network.wiring.components) > 1
        if not (may_be_imprecise(self.model) or (is_split and self._problem.may_contradict)):
            return Verdict("exact")
        ahead = Run(
            self._network, Itinerary(self._network, Options()), self._network.initial_state()
        )
        while ahead.verdict is None:
            ahead.step()
        return self._judged(ahead.verdict, ahead.state)

    def _record_changed(self) -> None:
        self._verdict, self._last_read = None, {}
        self._view = RecordView(self._record, self._view.held_state, None, self.cursor)

    def _keep(self, wave: Wave, writes: list[Write]) -> None:
        self._record.append(wave, writes)
        self._verdict = None
        if self._record.bytes > self._budget:
            self._record.drop_older_half()
            self.cursor = max(self.cursor, self.first)
            self._record_changed()

    def _require_held(self, cluster: int, variables: Iterable[str]) -> None:
        if strangers := set(variables).difference(self._problem.scopes[cluster]):
            raise ModelError(f"Cluster {self._problem.names[cluster]!r} lacks {min(strangers)!r}.")

    def _require_kept(self, start: int, end: int) -> None:
        if not self._record.dropped <= start <= end <= self.length:
            raise SepsetError(f"Messages {start:,} to {end:,} are not all in the trace.")

    def _row(self, number: int) -> int:
        if not self._record.has(number):
            raise SepsetError(f"Message {number:,} is not in the trace.")
        return self._record.row(number)

    def _potential(self, row: int, log_scale: float) -> Potential:
        sepset = self._problem.sepsets[self._record.ids[row] >> 1]
        potential = self._record.potential(row, log_scale)
        in_order = potential if len(sepset) < 2 else potential.reordered(sepset)
        return with_legend(in_order, self._legend)

    def _locals(self, cluster: int) -> tuple[tuple[Local, ...], tuple[Local, ...]]:
        terms, seen = self._problem.terms[cluster], self.model.evidence

        def local(term: Term) -> Local:
            potential = copy(term.form) if term.form else term.potential
            return Local(term.name, with_legend(potential, self._legend))

        return (
            tuple(local(term) for term in terms if not term.is_evidence),
            tuple(local(term) for term in terms if term.is_evidence and term.name in seen),
        )

    def _incoming(self, rows: RecordRows) -> list[Incoming]:
        """The last answer is kept, as each of a hub's messages reads nearly the same ones."""
        record, known = self._record, self._last_read
        sources, scales = record.sources[record.ids[rows]], record.carried(record.scales[rows])
        self._last_read = {
            row: known.get(row) or Incoming(end, self._potential(row, scale), record.number(row))
            for row, end, scale in zip(
                rows.tolist(), sources.tolist(), scales.tolist(), strict=True
            )
        }
        return list(self._last_read.values())
