"""One distribution, factorised another way: p(A) p(B|A) as p(B) p(A|B), or as p(A,B)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_letters

import numpy as np

from sepset.factorisation import term_of
from sepset.model import AnyFactor, Array, Factor
from sepset.templates import MAX_CELLS

_MOST_AXES = 32


def refactorised(
    sizes: Mapping[str, int], old: Sequence[AnyFactor], new: Sequence[AnyFactor]
) -> list[Factor] | None:
    """The new probability tables, filled so that their product is that of the old, if it can be."""
    names = [*dict.fromkeys(name for factor in (*old, *new) for name in factor.scope)]
    heads = {name for factor in old for name in term_of(factor).head}
    if (
        any(factor.continuous for factor in (*old, *new))
        or not all(term_of(factor).is_probability for factor in (*old, *new))
        or heads != {name for factor in new for name in term_of(factor).head}
        or len(names) > _MOST_AXES
        or math.prod(sizes[name] for name in names) > MAX_CELLS // len(new)
    ):
        return None
    before, after = ([factor.table for factor in side] for side in (old, new))

    def letters(scope: Sequence[str]) -> str:
        return "".join(ascii_letters[names.index(name)] for name in scope)

    every = letters(names)

    def product(factors: Sequence[Factor]) -> Array:
        joint = np.ones([sizes[name] for name in names])
        for factor in factors:
            joint = np.einsum(f"{every},{letters(factor.scope)}->{every}", joint, factor.values)
        return joint

    def conditional(joint: Array, blank: Factor) -> Factor:
        """p(head | given) = p(head, given) / p(given). An impossible row stays uniform."""
        family = np.einsum(f"{every}->{letters(blank.scope)}", joint)
        given = family.sum(tuple(map(blank.scope.index, term_of(blank).head)), keepdims=True)
        return replace(blank, values=np.where(given > 0, family / given, blank.values))

    with np.errstate(all="ignore"):
        joint = product(before)
        if not np.isfinite(joint.sum()):
            return None
        tables = [conditional(joint, blank) for blank in after]
        return tables if np.allclose(product(tables), joint, rtol=1e-9, atol=0) else None
