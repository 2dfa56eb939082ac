"""A chain's results over time: beliefs so far, filtered and smoothed curves, and the best path."""

from collections import Counter
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sepset.errors import SepsetError
from sepset.generators.jobs import Beliefs, JobData, Mismatch, marginal, stacked, variables_in
from sepset.model import AnyFactor, Array, Cluster, ClusterGraph, Edge, Factor, Model, Normal
from sepset.model.model import known_values
from sepset.model.variable import state_weights
from sepset.passing.options import DEFAULT_MEMORY, Options
from sepset.passing.slices import finished, relayed
from sepset.passing.solver import Solver
from sepset.text.reprs import brief
from sepset.trace import Trace, TracePlan


class _Plans(NamedTuple):
    """For the sums, and for the best path if that was looked for."""

    sums: TracePlan
    viterbi: Solver | None


@brief
@dataclass(frozen=True, eq=False)
class Curves:
    """A curve is (steps, states), or (steps, 2) of mean and variance if there are no `states`.

    `current` is the beliefs that were given. The rest is exact, wherever a run has got to: a step
    is `filtered` by the observations up to it, and `smoothed` by all of them. NaN stands for no
    belief. The Viterbi `path` is None for continuous variables, and for impossible observations.
    If the numbers hold too few digits, nothing is exact, and the curves are `imprecise`.
    """

    variables: tuple[str, ...]
    states: tuple[str, ...]
    observed: list[str | float | None]
    current: Array
    filtered: Array
    smoothed: Array
    path: list[str] | None
    imprecise: bool = False
    _plans: _Plans | None = field(default=None, repr=False)

    def given(self, beliefs: Beliefs) -> "Curves":
        """The same exact curves, beside other `current` beliefs."""
        return replace(self, current=stacked(beliefs, self.variables, self.states))


def read_chain(model: Model, job: JobData, beliefs: Beliefs) -> Curves:
    return finished(solving_chain(model, job)).given(beliefs)


def solving_chain(
    model: Model, job: JobData, earlier: Curves | None = None
) -> Generator[None, None, Curves]:
    """The exact curves, a little at a time, for a caller that has other things to do in between.

    `earlier` curves save planning again, if only numbers and evidence have changed since.
    """
    names, states = variables_in(job, model)
    try:
        return (
            yield from _solving(model, tuple(names), states, earlier._plans if earlier else None)
        )
    except SepsetError:
        raise Mismatch from None


def _solving(
    model: Model, names: tuple[str, ...], states: tuple[str, ...], plans: _Plans | None
) -> Generator[None, None, Curves]:
    times = {name: time for time, name in enumerate(names)}
    chain = _hidden_chain(model, times)
    yield None
    graph = _timeline(chain, times)
    options = Options(schedule="two-pass", root=graph.clusters[-1].name)
    sums, viterbi = plans if plans and plans.sums.graph == graph else (None, None)
    trace = Trace(chain, graph, options, budget=DEFAULT_MEMORY, earlier=sums)
    while trace.extend():
        yield None
    trace.seek(trace.length)
    forward: dict[str, Array | Normal | None] = {}
    for name, time in times.items():
        if isinstance(value := model.evidence.get(name), int | float):
            forward[name] = Normal(value, 0.0)
        elif (number := trace.latest(time, time + 1)) is not None:
            forward[name] = marginal(trace.message(number))
        yield None
    possible = trace.verdict is None or trace.verdict.status != "contradiction"
    ends = {n: marginal(belief) for n, belief in trace.beliefs(names).items()} if possible else {}
    yield None
    path = None
    if states and possible:
        viterbi = viterbi.with_model(chain) if viterbi else Solver(chain, graph, reduction="max")
        best = (yield from relayed(viterbi.solving())).map
        path = [str(best[name]) for name in names] if best else None
    filtered, smoothed = stacked(forward.get, names, states), stacked(ends.get, names, states)
    seen, imprecise = _observed(model, times), bool(trace.verdict and trace.verdict.imprecise)
    plans = _Plans(trace.plan, viterbi)
    return Curves(names, states, seen, smoothed, filtered, smoothed, path, imprecise, plans)


def _hidden_chain(model: Model, times: Mapping[str, int]) -> Model:
    """The model of the chain's variables alone. Viterbi must sum over a gap, not maximise."""
    uses = Counter(name for factor in model.factors for name in factor.scope)

    def without_leaves(factor: AnyFactor) -> AnyFactor:
        for name in [name for name in factor.scope if name not in times]:
            if uses[name] > 1 or factor.continuous:
                raise Mismatch
            variable, seen = model.variable(name), model.evidence.get(name)
            weights = np.ones(model.sizes[name]) if seen is None else state_weights(variable, seen)
            with np.errstate(over="ignore"):
                table = np.moveaxis(factor.table.values, factor.scope.index(name), -1) @ weights
            factor = Factor(factor.name, [other for other in factor.scope if other != name], table)
        return factor

    attached = [f for f in model.factors if any(name in times for name in f.scope)]
    evidence = {name: seen for name, seen in model.evidence.items() if name in times}
    return Model(map(model.variable, times), map(without_leaves, attached), evidence)


def _timeline(chain: Model, times: Mapping[str, int]) -> ClusterGraph:
    """A cluster per step, and one to end on. What a step sends forward is its filtered belief."""
    names = tuple(times)
    factors: list[list[str]] = [[] for _ in range(len(names) + 1)]
    for factor in chain.factors:
        factors[max(times[name] for name in factor.scope)].append(factor.name)
    clusters = [
        Cluster(str(time), names[max(time - 1, 0) : time + 1], tuple(held))
        for time, held in enumerate(factors)
    ]
    edges = [Edge((str(time), str(time + 1)), (name,)) for name, time in times.items()]
    return ClusterGraph("timeline", clusters, edges)


def _observed(model: Model, times: Mapping[str, int]) -> list[str | float | None]:
    """Each step's measurement, or the evidence on what it emits, or else on its own variable."""
    known = known_values(model)
    observed: list[str | float | None] = [known.get(name) for name in times]
    for factor in model.factors:
        readings = [known[name] for name in factor.scope if name in known and name not in times]
        if factor.recipe and factor.recipe.template == "measurement" and len(factor.scope) == 1:
            readings += [value for key, value in factor.recipe.parameters.items() if key == "value"]
        if readings and (steps := [times[name] for name in factor.scope if name in times]):
            observed[max(steps)] = readings[0]
    return observed
