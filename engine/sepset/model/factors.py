"""What every kind of factor has. A new kind is a subclass, and an entry in `kinds.KINDS`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset.errors import ModelError
from sepset.factor import Recipe
from sepset.model import plain
from sepset.model.names import require_distinct
from sepset.model.plain import Array
from sepset.model.potentials import Table
from sepset.model.variable import Variable
from sepset.text.reprs import brief, tabled

if TYPE_CHECKING:
    from sepset.model.tables import Factor

MOST_TWIN_CELLS = 4096
"""Up to this size, message passing takes a factor of any discrete kind as its dense table."""
NO_VALUES: Array = np.empty(0)


@tabled
@brief
@dataclass(frozen=True, init=False, eq=False)
class AnyFactor(ABC):
    """A function of the variables in its scope. The model is the product of them all.

    A discrete kind needs only its `table`. The rest works from that, until it is overridden.
    `child` marks a conditional distribution. Factors of one `shared` name have one table.
    """

    name: str
    scope: tuple[str, ...]
    recipe: Recipe | None
    child: str | None = field(default=None, init=False)
    shared: str | None = field(default=None, init=False)

    states: ClassVar[tuple[tuple[str, ...], ...] | None] = None
    """Each variable's states, once a model has fitted it to them."""

    described: ClassVar[str]
    """As in "Factor 'f' is a table"."""
    continuous: ClassVar[bool] = False
    array_keys: ClassVar[tuple[str, ...]]
    """The arguments of its constructor after the scope, and its keys in the native file."""
    optional_keys: ClassVar[tuple[str, ...]] = ()
    """The last of those, if they may be left out."""
    number_keys: ClassVar[tuple[str, ...]] = ()
    text_keys: ClassVar[tuple[str, ...]] = ()
    """Those two are optional keywords."""
    version: ClassVar[int] = 1
    """The first version of the native file to hold it."""

    def __init__(self, name: Hashable, scope: Iterable[Hashable], recipe: Recipe | None) -> None:
        if not (name := plain.text(name, "A factor's name")):
            raise ModelError("A factor needs a name.")
        variables = plain.texts(scope, f"The scope of factor {name!r}")
        if isinstance(scope, str) and len(set(scope)) < len(scope):
            raise ModelError(f"Factor {name!r} has a variable twice. {letter_by_letter(scope)}")
        require_distinct(variables, f"Factor {name!r}", "variable")
        vars(self).update(name=name, scope=variables, recipe=_checked_recipe(recipe))

    @property
    def title(self) -> str:
        """What to call it: its name, with the parents put into one that is only p(child)."""
        if self.child is None or self.name != f"p({self.child})" or len(self.scope) == 1:
            return self.name
        return f"p({self.child}|{','.join(name for name in self.scope if name != self.child)})"

    @property
    @abstractmethod
    def table(self) -> "Factor":
        """The same function as a dense table. A continuous kind refuses, as does a vast one."""

    @property
    @np.errstate(divide="ignore")
    def potential(self) -> Table:
        """A discrete factor as a value to multiply and marginalise, which is no larger."""
        return Table(self.scope, np.asarray(np.log(self.table.values)))

    @property
    def has_table(self) -> bool:
        """Whether asking for its `table` would succeed."""
        return not self.continuous

    @property
    def kernel_values(self) -> Array:
        """The numbers that message passing multiplies, or none if it is to use the `potential`."""
        return self.table.values

    def arrays(self) -> dict[str, NDArray[Any]]:
        """As a file or a script writes them, by `array_keys`."""
        return {key: getattr(self, key) for key in self.array_keys}

    def has_numbers_of(self, other: "AnyFactor") -> bool:
        """Whether they are of one kind and have equal arrays, whatever their variables."""
        pairs = ((getattr(self, key), getattr(other, key)) for key in self.array_keys)
        return type(self) is type(other) and all(a is b or np.array_equal(a, b) for a, b in pairs)

    def with_numbers_of(self, other: Self) -> Self:
        """Sharing the arrays and the recipe of a discrete factor of the same kind and shape."""
        arrays = {key: getattr(other, key) for key in self.array_keys}
        return self._with(**arrays, recipe=other.recipe)

    def fitted(self, shape: tuple[int, ...], variables: Mapping[str, Variable]) -> "AnyFactor":
        """Checked against its variables, which have `shape` states."""
        return self

    def with_states(self, states: tuple[tuple[str, ...], ...]) -> Self:
        """Itself, or a copy if a model has had it with other states. It then claims neither."""
        if vars(self).setdefault("states", states) is states:
            return self
        vars(self)["states"] = None
        return self._with().with_states(states)

    def reordered(self, scope: Sequence[str]) -> "AnyFactor":
        """The same function, with its variables in that order if it can be."""
        return self.table.reordered(scope)

    def power(self, exponent: float) -> "AnyFactor":
        """Raised to a power, up to scale."""
        return self.table.power(exponent)

    def _frozen(self, values: ArrayLike) -> Array:
        return plain.frozen_numbers(values, f"Factor {self.name!r}")

    def _non_negative(self, values: ArrayLike) -> Array:
        numbers = self._frozen(values)
        if numbers.size and numbers.min() < 0:
            raise ModelError(f"Factor {self.name!r} has the negative value {numbers.min():g}.")
        return numbers

    def _mark(self, child: str | None, shared: str | None) -> None:
        if child is not None and (child := plain.text(child, "A child")) not in self.scope:
            raise ModelError(f"The child {child!r} of factor {self.name!r} is not in its scope.")
        if shared is not None:
            shared = plain.text(shared, "A shared table's name")
        vars(self).update(child=child, shared=shared)

    def _with(self, **checked: object) -> Self:
        """A copy with other fields, which are not checked. Its `table` and `states` stay behind."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **checked)
        vars(copy).pop("table", None)
        vars(copy).pop("states", None)
        return copy


def by_table(factors: Iterable[AnyFactor]) -> dict[str | AnyFactor, list[AnyFactor]]:
    """In groups that have one table, under its shared name or else under its only factor."""
    groups: dict[str | AnyFactor, list[AnyFactor]] = {}
    for factor in factors:
        groups.setdefault(factor.shared or factor, []).append(factor)
    return groups


def letter_by_letter(scope: str) -> str:
    return f"Text is read as a variable per letter: for the one variable, write [{scope!r}]."


def _checked_recipe(recipe: Recipe | None) -> Recipe | None:
    if recipe is None:
        return None
    template, given = plain.instance(recipe, Recipe, "A factor's recipe")
    parameters = plain.by_name(given, "A recipe").items()
    return Recipe(
        plain.text(template, "A recipe's template"),
        {name: plain.number(value, f"The parameter {name!r}") for name, value in parameters},
    )
