"""The factor that is a Gaussian function of continuous variables."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from sepset.errors import ModelError
from sepset.factor import Recipe
from sepset.model import plain
from sepset.model.factors import AnyFactor
from sepset.model.plain import Array
from sepset.model.quadratic import Quadratic, from_canonical, packed
from sepset.model.relations import Relation, relation_of
from sepset.model.squares import EPSILON
from sepset.model.tables import Factor
from sepset.text.reprs import brief

_ASYMMETRY = 1e-5
"""Inverting a covariance may leave K this lopsided, in units of its variables' own precisions."""


@brief
@dataclass(frozen=True, init=False, eq=False)
class GaussianFactor(AnyFactor):
    """exp(−½ xᵀKx + hᵀx + g): K is the `precision`, h the `shift`, g the `log_scale`.

    K is symmetric and may be singular. K, h and g are rounded, so inference reads the recipe
    instead, if that is where they came from.
    """

    precision: Array
    shift: Array
    log_scale: float

    described = "Gaussian"
    continuous = True
    array_keys = ("precision", "shift")
    number_keys = ("log_scale",)

    def __init__(
        self,
        name: Hashable,
        scope: Iterable[Hashable],
        precision: ArrayLike,
        shift: ArrayLike,
        log_scale: float = 0.0,
        *,
        recipe: Recipe | None = None,
    ) -> None:
        super().__init__(name, scope, recipe)
        name, variables = self.name, self.scope
        size = len(variables)
        matrix, vector = self._frozen(precision), self._frozen(shift)
        if size == matrix.size == 0:
            matrix = matrix.reshape(0, 0)
        if matrix.shape != (size, size) or vector.shape != (size,):
            raise ModelError(
                f"Factor {name!r} needs a {size} by {size} precision and a shift of length {size}."
            )
        object.__setattr__(self, "precision", _symmetric(name, matrix))
        object.__setattr__(self, "shift", vector)
        log_scale = plain.number(log_scale, f"The log scale of factor {name!r}")
        object.__setattr__(self, "log_scale", log_scale)

    @cached_property
    def relation(self) -> Relation | None:
        """What the recipe says, unless K or h has been changed since."""
        relation = self.recipe and relation_of(*self.recipe, len(self.scope))
        if not relation:
            return None
        precision, shift, log_scale = relation.canonical()
        made, held = [*precision, shift], [*self.precision.tolist(), self.shift.tolist()]
        if made != held and not all(map(_is_same, chain(*made), chain(*held))):
            return None
        if _is_same(log_scale, self.log_scale):
            return relation
        return relation._replace(rescaling=self.log_scale - log_scale)

    @cached_property
    def quadratic(self) -> Quadratic:
        """The factor with all the digits that are known of it."""
        if self.relation is None:
            with np.errstate(all="ignore"):
                return from_canonical(self.scope, self.precision, self.shift, self.log_scale)
        return self.relation.quadratic(self.scope)

    @property
    def rounding(self) -> Array | None:
        """How far rounding may have moved each entry of [[K, h], [h, 2g]]. None with a recipe."""
        if self.relation and not self.relation.rescaling:
            return None
        whole = np.abs(self.quadratic.multiplied_out()[..., 0])
        if self.relation or _is_plain_square(self.quadratic):
            whole[:-1] = whole[:, :-1] = 0.0
        whole[-1, -1] = max(whole[-1, -1], 2 * abs(self.log_scale))
        return EPSILON * whole

    @property
    def table(self) -> Factor:
        raise ModelError(f"Factor {self.name!r} is Gaussian, so it has no table.")

    @property
    def kernel_values(self) -> Array:
        return packed(self.quadratic)[:, 0]

    def reordered(self, scope: Sequence[str]) -> "GaussianFactor":
        """A relation keeps its order: the recipe, which has all its digits, depends on that."""
        if self.relation:
            return self
        axes = [self.scope.index(name) for name in scope]
        precision = self.precision[np.ix_(axes, axes)]
        return GaussianFactor(self.name, scope, precision, self.shift[axes], self.log_scale)

    def power(self, exponent: float) -> "GaussianFactor":
        """A relation only gets another deviation, so that it keeps its recipe and its digits."""
        if exponent and self.recipe and self.relation:
            deviation = self.relation.deviation / math.sqrt(exponent)
            parameters = {**self.recipe.parameters, "deviation": deviation}
            recipe = self.recipe._replace(parameters=parameters)
            if relation := relation_of(*recipe, len(self.scope)):
                return GaussianFactor(self.name, self.scope, *relation.canonical(), recipe=recipe)
        numbers = exponent * self.precision, exponent * self.shift, exponent * self.log_scale
        return GaussianFactor(self.name, self.scope, *numbers)


def _is_same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=4 * EPSILON)


def _is_plain_square(quadratic: Quadratic) -> bool:
    """Whether it is one square, such as w (x − y + c)², whose K rounding could only have scaled."""
    if len(quadratic.rows) != 1 or quadratic.matrix is not None:
        return False
    return all(abs(math.frexp(a)[0]) in (0, 0.5) for a in quadratic.rows[0, :-2, 0].tolist())


def _symmetric(name: str, matrix: Array) -> Array:
    if (matrix == matrix.T).all():
        return matrix
    halves, roots = matrix / 2, np.sqrt(np.abs(matrix.diagonal()))
    units = np.maximum(np.outer(roots, roots), np.abs(matrix))
    if (np.abs(halves - halves.T) > _ASYMMETRY * units + 1e-12 * units.max()).any():
        raise ModelError(f"The precision of factor {name!r} is not symmetric.")
    return plain.frozen_numbers(halves + halves.T, f"Factor {name!r}")
