"""Summing out the variables that a ranking is not about."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sepset.model import AnyFactor, Factor, Gaussian, Model, Table
from sepset.model.model import known_values
from sepset.model.search import search
from sepset.questions.asking import Asking, Budgets
from sepset.questions.joints import joint_and_log_z, unused_name

_WIDEST_LOG = 600
"""A double holds e to minus this power with all its digits."""


class _Island(NamedTuple):
    """Variables to sum out, and all the factors that hold them."""

    variables: list[str]
    factors: list[AnyFactor]


def summing_out(
    model: Model, names: Sequence[str], budgets: Budgets
) -> Asking[tuple[Model, float, dict[str, float]]]:
    """A model of the named discrete variables, the log of its scale, and the continuous modes.

    The others fall into islands. Summed out, each leaves a table over the variables on its shore.
    """
    seen, asked = known_values(model).keys(), set(names)
    hidden = (model.continuous | model.sizes.keys() - asked) - seen
    if not hidden:
        return model, 0.0, {}
    factors = [factor for factor in model.factors if hidden.isdisjoint(factor.scope)]
    log_scale, modes, prefix = 0.0, dict[str, float](), unused_name(model)
    for shore, (inland, held) in _islands(model, hidden, asked - seen).items():
        scope = dict.fromkeys([*inland, *(name for factor in held for name in factor.scope)])
        # Weak evidence on the shore is counted once, with the variables that are left.
        evidence = {n: model.evidence.get(n) for n in scope if n in hidden or n in seen}
        island = Model(map(model.variable, scope), held, evidence)
        belief, log_z = yield from joint_and_log_z(island, shore, budgets)
        log_scale += log_z
        if isinstance(belief, Gaussian):
            modes.update(zip(shore, belief.mean.tolist(), strict=True))
            peaked = belief.normalised()
            log_scale -= peaked.marginal(()).log_scale
        else:
            factors += _as_factors(belief, f"{prefix}{len(factors)}")
    variables = [variable for variable in model.variables if variable.name not in hidden]
    evidence = {name: given for name, given in model.evidence.items() if name not in hidden}
    return Model(variables, factors, evidence), log_scale, modes


def _islands(
    model: Model, hidden: Collection[str], asked: Collection[str]
) -> dict[tuple[str, ...], _Island]:
    """By their shores. Those with the same shore are summed together."""
    holders: defaultdict[str, list[AnyFactor]] = defaultdict(list)
    for factor in model.factors:
        for name in factor.scope:
            holders[name].append(factor)

    def onward(node: Any) -> Iterable[Any]:
        return holders[node] if isinstance(node, str) else [n for n in node.scope if n in hidden]

    islands: dict[tuple[str, ...], _Island] = {}
    reached: set[str] = set()
    for start in model.sizes:
        if start in hidden and start not in reached:
            nodes: Iterable[Any] = search([start], onward)
            inland = [node for node in nodes if isinstance(node, str)]
            held = [node for node in nodes if not isinstance(node, str)]
            touched = {start, *(name for factor in held for name in factor.scope)}
            shore = tuple(sorted(name for name in touched if name in asked))
            island = islands.setdefault(shore, _Island([], []))
            island.variables.extend(inland)
            island.factors.extend(held)
            reached.update(inland)
    return islands


def _as_factors(table: Table, name: str) -> list[Factor]:
    """A table whose cells are too far apart for a double is the product of several of its roots."""
    depth = -table.logs.min(where=table.logs > -math.inf, initial=0.0)
    roots = 1 + int(depth // _WIDEST_LOG)
    values = np.exp(table.logs / roots)
    return [Factor(f"{name}.{root}", table.scope, values) for root in range(roots)]
