"""What a trace says at its cursor, worked out once, and again only where a step changes it."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from sepset import Result, Trace, Verdict
from sepset.model import (
    AnyFactor,
    ClusterGraph,
    Gaussian,
    GaussianFactor,
    Model,
    Normal,
    Potential,
    Table,
)
from sepset.model.variable import is_known
from sepset.trace import Sent
from sepset_editor.core.memo import memo
from sepset_editor.core.run import moment_of, verdict_at_cursor
from sepset_editor.core.session import Session
from sepset_editor.widgets.figures import lack_of

from .exact import ShownMarginal, exact_answer, has_zeros, needs_check

Standing: TypeAlias = Literal[
    "exact", "approximate", "partial", "observed", "contradiction", "meaningless"
]

AGREEMENT = 1e-6
"""Two beliefs that differ by less than this count as the same."""
_ROUNDING = 1e-12
_NEARBY = 16
_MOST_VIEWS = 24

QUALIFIED: Mapping[Standing, str] = {
    "exact": "= {}",
    "approximate": "≈ {}",
    "partial": "({})",
    "meaningless": "({})",
}
"""How a figure on the canvas says what it is worth."""


class Belief(NamedTuple):
    marginal: ShownMarginal
    standing: Standing
    indefinite: bool = False

    def lack(self, variable: str) -> str:
        """Why a continuous variable has no marginal."""
        return lack_of(variable, self.indefinite)


class Flow(NamedTuple):
    """One direction of an edge: the last message that way, and whether its inputs have come."""

    sent: Sent | None
    ready: bool


def marginal_of(belief: Potential) -> ShownMarginal:
    """Only a true zero stays one, however small a probability is."""
    if isinstance(belief, Table):
        floor = np.where(belief.logs > -math.inf, math.ulp(0), 0)
        return tuple(np.maximum(belief.probabilities, floor).ravel().tolist())
    return belief.normals[0] if belief.is_proper else None


def gap(one: ShownMarginal, other: ShownMarginal) -> float:
    """How far a belief is from another, as `sepset.compare.distance` measures it."""
    from sepset.compare import distance

    if one == other:
        return 0.0
    if one is None or other is None or (isinstance(other, Normal) and not other.variance):
        return math.inf
    if isinstance(one, Normal) and isinstance(other, Normal):
        return distance(one, other)
    return distance(np.array(one), np.array(other))


class Readout:
    """The beliefs and flows at a trace's cursor.

    Valid for as long as the trace's cursor stays put. `earlier` lends what is unchanged. A run is
    `refuted` if it has ended without noticing what the `exact` answer shows: that the model
    contradicts itself, or is improper. Its verdict is then the exact answer's.
    """

    def __init__(
        self, trace: Trace, earlier: "Readout | None" = None, exact: Result | None = None
    ) -> None:
        self.trace, self.cursor, self.moment = trace, trace.cursor, moment_of(trace, trace.cursor)
        self.exact, own = exact, verdict_at_cursor(trace)
        refutation = _refutation(own, exact.verdict) if own and exact else None
        self.refuted, self.verdict = refutation is not None, refutation or own
        self.started = self.cursor > 0 or self.verdict is not None
        self._beliefs: dict[str, Belief] = {}
        self._flows: dict[int, dict[int, Flow]] = {}
        if earlier and earlier.moment == moment_of(trace, earlier.cursor):
            self._inherit(earlier)

    def beliefs(self, variables: Sequence[str]) -> list[Belief]:
        if missing := [name for name in variables if name not in self._beliefs]:
            for name, belief in self.trace.beliefs(missing).items():
                self._beliefs[name] = self._belief(name, belief)
        return [self._beliefs[name] for name in variables]

    def views(self, variable: str) -> list[tuple[list[str], ShownMarginal]]:
        """The first clusters that hold a variable, grouped by what they believe about it."""
        graph = self.trace.graph
        groups: list[tuple[list[str], ShownMarginal]] = []
        for cluster in graph.holders[variable][:_MOST_VIEWS]:
            view = marginal_of(self.trace.belief(variable, cluster))
            names = next((names for names, held in groups if gap(view, held) < AGREEMENT), None)
            if names is None:
                groups.append((names := [], view))
            names.append(graph.clusters[cluster].name)
        return groups

    def flow(self, source: int, target: int) -> Flow:
        flows, trace = self._flows.setdefault(source, {}), self.trace
        if target not in flows:
            number = trace.latest(source, target)
            flows[target] = Flow(
                trace.sent(number) if number else None, trace.ready(source, target)
            )
        return flows[target]

    @property
    def standing(self) -> Standing:
        """That of a belief which is not known to be exact for a reason of its own."""
        verdict = self.verdict
        if self.refuted:
            return "meaningless"
        if verdict is None or verdict.status == "contradiction" or verdict.trend == "diverging":
            return "partial"
        return "exact" if verdict.status == "exact" else "approximate"

    def standing_at(self, clusters: Sequence[int]) -> Standing:
        """That of a belief which is exact once all of a tree has reached these clusters."""
        trace, names = self.trace, self.trace.graph.clusters[clusters[0]].scope
        is_final = all(trace.final_since(cluster) <= self.cursor for cluster in clusters)
        is_sound = not self._in_doubt and not trace.model.continuous.intersection(names)
        return "exact" if is_final and is_sound else self.standing

    @cached_property
    def calibration(self) -> Sequence[float]:
        """How far the ends of each of the graph's edges disagree."""
        return self.trace.calibration()

    def _belief(self, variable: str, potential: Potential) -> Belief:
        indefinite = variable in self._indefinite or (
            isinstance(potential, Gaussian) and potential.is_indefinite
        )
        marginal = None if indefinite else marginal_of(potential)
        return Belief(marginal, self._standing(variable, marginal), indefinite)

    @cached_property
    def _indefinite(self) -> frozenset[str]:
        own = None if self.refuted else self.verdict
        return frozenset(own.improper if own and own.indefinite else ())

    def _standing(self, variable: str, marginal: ShownMarginal) -> Standing:
        if marginal and not isinstance(marginal, Normal) and not any(marginal):
            return "contradiction"
        if is_known(self.trace.model.evidence.get(variable)):
            return "observed"
        return "exact" if not self._in_doubt and self.trace.is_exact(variable) else self.standing

    @property
    def _in_doubt(self) -> bool:
        if self.verdict:
            return self.refuted or self.verdict.status == "contradiction"
        return _may_fail_elsewhere(self.trace.model, self.trace.graph)

    def _inherit(self, earlier: "Readout") -> None:
        """A message changes only what is known at its two ends."""
        trace, (low, high) = self.trace, sorted((earlier.cursor, self.cursor))
        if high - low > _NEARBY or low < trace.first or self.verdict or earlier.verdict:
            return
        self._beliefs, self._flows = dict(earlier._beliefs), dict(earlier._flows)
        for sent in map(trace.sent, range(low + 1, high + 1)):
            self._flows.pop(sent.source, None)
            self._flows.pop(sent.target, None)
            for name in trace.graph.clusters[sent.target].scope:
                self._beliefs.pop(name, None)


def _refutation(own: Verdict, exact: Verdict) -> Verdict | None:
    if exact.status == "contradiction" and own.status != "contradiction":
        return Verdict("contradiction")
    hopeful = own.status == "converged" or own.trend in ("slow", "oscillating")
    return exact if exact.status == "improper" and hopeful else None


@memo
def _may_fail_elsewhere(model: Model, graph: ClusterGraph) -> bool:
    """Whether the rest of a run may void a belief that has heard from all that lies behind it.

    Another tree of a forest may prove a contradiction, or a far cluster's K may have no peak.
    """
    is_split = len(graph.clusters) - len(graph.edges) > 1
    return (is_split and has_zeros(model)) or any(map(_is_indefinite, model.factors))


def _is_indefinite(factor: AnyFactor) -> bool:
    if not isinstance(factor, GaussianFactor) or not factor.scope:
        return False
    curvatures = np.linalg.eigvalsh(factor.precision)
    return bool(curvatures[0] < -_ROUNDING * curvatures[-1])


_latest: list[Readout] = []
"""As in a memo. The last readout lends the next what has not changed."""


def reading_of(session: Session) -> Readout | None:
    """None if the open graph can't run, or while it reruns."""
    trace, last = session.trace, next(iter(_latest), None)
    if trace is None:
        return None
    exact = exact_answer(session).result if needs_check(session) else None
    if last and last.moment == moment_of(trace, trace.cursor) and last.exact is exact:
        return last
    _latest[:] = [Readout(trace, last, exact)]
    return _latest[0]


def started_reading(session: Session) -> Readout | None:
    """None, too, before the first message."""
    reading = reading_of(session)
    return reading if reading and reading.started else None
