"""Whether doubles hold enough digits for a Gaussian answer, which is known only once it is found.

The promise is means to 0.01 deviations, variances to one part in a million, and log Z to 0.1%.
Each test asks how far the answer would move if the model's numbers changed in their last digit.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from sepset.model import Array, GaussianFactor, Model, Normal
from sepset.model.model import observed_values
from sepset.model.potentials import Marginal
from sepset.model.squares import EPSILON

_MEAN, _VARIANCE, _LOG_Z = 0.005, 1e-6, 1e-3
_FAR_APART = 1e10
_MISFIT = 0.005
"""The rounding that a relation's misfit can bear, in its own deviations."""


def imprecise_variables(
    model: Model, marginals: Mapping[str, Marginal], log_total: float, *, maximised: bool
) -> tuple[str, ...]:
    """Those about which the promise can't be kept. `log_total` is log Z, or that of the peak."""
    normals = {name: found for name, found in marginals.items() if isinstance(found, Normal)}
    lost = [name for name in model.sizes if name in model.continuous and name not in normals]
    if lost and math.isfinite(log_total):
        # Z is finite, and yet these are flat: rounding has hidden one fact or the other.
        return tuple(lost)
    if not normals:
        return ()
    factors = [f for f in _gaussians(model) if all(map(normals.__contains__, f.scope))]
    slack = _LOG_Z * max(1, abs(log_total))
    at_fault = _rounded_matrices(factors, normals, slack) + _strained_relations(factors, normals)
    if maximised:
        at_fault += _missed_relations(factors, normals, slack)
    names = {name for factor in at_fault for name in factor.scope}
    return tuple(
        name
        for name, (mean, variance) in normals.items()
        if name in names or (variance and math.ulp(mean) > _MEAN * math.sqrt(variance))
    )


def may_be_imprecise(model: Model) -> bool:
    """Whether there is any cause to ask: a factor with no recipe, or numbers that are far apart."""
    factors = _gaussians(model)
    relations = [f.relation for f in factors if f.relation and not f.relation.rescaling]
    if len(relations) < len(factors):
        return True
    sizes = [max(abs(relation.target), relation.deviation) for relation in relations]
    sizes += map(abs, observed_values(model).values())
    return bool(relations) and max(sizes) > _FAR_APART * min(r.deviation for r in relations)


def _gaussians(model: Model) -> list[GaussianFactor]:
    return [factor for factor in model.factors if isinstance(factor, GaussianFactor)]


@np.errstate(all="ignore")
def _rounded_matrices(
    factors: Sequence[GaussianFactor], normals: Mapping[str, Normal], slack: float
) -> list[GaussianFactor]:
    """A change D in [[K, h], [h, 2g]] moves the variances by at most sᵀDs of themselves, the means
    by sᵀDz deviations, and log Z by ½ zᵀDz, where s = (deviations, 0) and z = (|means|, 1).
    """
    doubted, shares = [], []
    for factor in factors:
        if (doubt := factor.rounding) is not None:
            means, variances = np.array([*map(normals.__getitem__, factor.scope), (1, 0)]).T
            s, z = np.sqrt(variances), np.abs(means)
            doubted.append(factor)
            shares.append((s @ doubt @ s, s @ doubt @ z, z @ doubt @ z / 2))
    return _to_blame(doubted, np.reshape(shares, (-1, 3)) / (_VARIANCE, _MEAN, slack))


def _missed_relations(
    factors: Sequence[GaussianFactor], normals: Mapping[str, Normal], slack: float
) -> list[GaussianFactor]:
    """An assignment is made of doubles, so it falls short of the peak of a very tight relation."""
    sizes = {name: abs(mean) for name, (mean, _) in normals.items()}
    misfits = np.array([_last_digit(factor, sizes) / 2 for factor in factors])
    with np.errstate(over="ignore"):
        return _to_blame(factors, misfits[:, None] ** 2 / 2 / slack)


def _strained_relations(
    factors: Sequence[GaussianFactor], normals: Mapping[str, Normal]
) -> list[GaussianFactor]:
    """Those that are tighter than the last digits of their variables, and can't all just hold."""
    sizes = {name: abs(normal.mean) + normal.deviation for name, normal in normals.items()}
    return list(_entangled({f for f in factors if _last_digit(f, sizes) > _MISFIT}, normals))


def _last_digit(factor: GaussianFactor, sizes: Mapping[str, float]) -> float:
    """What that of variables of these sizes is worth to a relation, in its own deviations."""
    if (relation := factor.relation) is None:
        return 0.0
    terms = zip(relation.coefficients, factor.scope, strict=True)
    return EPSILON * sum([abs(a) * sizes[name] for a, name in terms]) / relation.deviation


def _to_blame(factors: Sequence[GaussianFactor], used: Array) -> list[GaussianFactor]:
    """`used` is each factor's share of each allowance. If one is overspent, the big spenders."""
    if (used.sum(0) <= 1).all():
        return []
    return [f for f, most in zip(factors, used.max(1), strict=True) if not most * len(used) < 1]


def _entangled(factors: set[GaussianFactor], normals: Mapping[str, Normal]) -> set[GaussianFactor]:
    """What is left after taking away, again and again, a factor with an unknown all to itself."""
    holders: defaultdict[str, set[GaussianFactor]] = defaultdict(set)
    for factor in factors:
        for name in factor.scope:
            if normals[name].variance:
                holders[name].add(factor)
    left, waiting = set(factors), list(holders)
    while waiting:
        if len(holding := holders[waiting.pop()]) == 1:
            left.remove(factor := holding.pop())
            for name in factor.scope:
                holders[name].discard(factor)
            waiting += factor.scope
    return left
