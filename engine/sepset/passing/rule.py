"""Sum-product, as the textbook has it. `kernel/` computes the same for many clusters at once.

A cluster i has the variables Cᵢ, and the product ψᵢ of its factors. It shares Sᵢⱼ with cluster j.
"""

from collections.abc import Iterable, Sequence

from sepset.model import Potential, Table, Variable
from sepset.model.potentials import product, product_over, unit
from sepset.passing.options import Reduction


def belief(cluster: Sequence[Variable], potentials: Iterable[Potential]) -> Potential:
    """βᵢ = ψᵢ · ∏ δ(k→i)"""
    potentials = list(potentials)
    tables = [potential for potential in potentials if isinstance(potential, Table)]
    if all(table.is_dense for table in tables):
        return product([unit(cluster), *potentials])
    # A table of ones over the whole cluster would not fit. What is not a table is a mere number.
    whole = product_over({variable.name: len(variable.states) for variable in cluster}, tables)
    return whole.scaled(sum(potential.log_scale for potential in potentials))


def message(
    cluster: Sequence[Variable],
    potentials: Iterable[Potential],
    sepset: Sequence[str],
    reduction: Reduction = "sum",
) -> Potential:
    """δ(i→j) = Σ over Cᵢ ∖ Sᵢⱼ of ψᵢ · ∏ δ(k→i), where k is every neighbour but j.

    >>> import numpy as np
    >>> f, from_b = Table(("A", "B"), np.log([[1, 2], [3, 4]])), Table(("B",), np.log([1, 10]))
    >>> message([Variable("A"), Variable("B")], [f, from_b], ["A"]).unnormalised.round(9)
    array([21., 43.])
    """
    return belief(cluster, potentials).marginal(sepset, reduction)


def damped(new: Potential, old: Potential, damping: float) -> Potential:
    """sent ∝ old^damping · new^(1 − damping)"""
    return (new ** (1 - damping) * old**damping).normalised() if damping else new
