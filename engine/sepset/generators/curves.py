"""A chain's results over time."""

from typing import NamedTuple

from sepset.factor import Array
from sepset.generators.jobs import Beliefs, Job, Mismatch, common_states, listed, stacked
from sepset.graph import Cluster, ClusterGraph, Edge
from sepset.model import Model


class Curves(NamedTuple):
    """Each curve is (steps, states), or (steps, 2) of mean and variance if there are no `states`.

    `current` follows the beliefs that were given. `observed` is what was seen at each step.
    """

    states: tuple[str, ...]
    observed: list[str | float | None]
    current: Array


def read_chain(model: Model, job: Job, beliefs: Beliefs) -> Curves:
    names = listed(job, "variables")
    states = common_states(model, names)
    steps = _timeline(model, names).clusters[:-1]
    return Curves(
        states, [_observed(model, step) for step in steps], stacked(beliefs, names, states)
    )


def _timeline(model: Model, names: list[str]) -> ClusterGraph:
    """A cluster per step, with all that happens by then, and an empty one to end on.

    Each sepset is that step's variable, so the message that leaves a step is its filtered belief.
    """
    times = {name: time for time, name in enumerate(names)}
    owners = dict(times)
    scopes = [dict.fromkeys(names[max(time - 1, 0) : time + 1]) for time in range(len(names))]
    factors: list[list[str]] = [[] for _ in names]
    for factor in model.factors:
        touched = sorted(times[name] for name in factor.scope if name in times)
        if not touched or touched[-1] - touched[0] > 1:
            raise Mismatch
        time = touched[-1]
        if any(owners.setdefault(name, time) != time for name in factor.scope if name not in times):
            raise Mismatch
        scopes[time].update(dict.fromkeys(factor.scope))
        factors[time].append(factor.name)
    clusters = [Cluster(str(t), tuple(scopes[t]), tuple(factors[t])) for t in range(len(names))]
    clusters.append(Cluster(str(len(names)), (names[-1],)))
    edges = [Edge((str(time), str(time + 1)), (name,)) for time, name in enumerate(names)]
    return ClusterGraph("timeline", clusters, edges)


def _observed(model: Model, step: Cluster) -> str | float | None:
    """The step's measurement, or else the evidence on what it emits, or on its own variable."""
    for factor in map(model.factor, step.factors):
        if factor.recipe and factor.recipe.template == "measurement":
            return factor.recipe.parameters.get("value")
    for name in reversed(step.scope[step.name != "0" :]):
        if isinstance(seen := model.evidence.get(name), str | int | float):
            return seen
    return None
