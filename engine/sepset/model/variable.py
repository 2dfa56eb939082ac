"""Variables, and what can be observed about them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from sepset import limits
from sepset.errors import ModelError
from sepset.model import plain
from sepset.model.labels import Level, levels_of, placed_by_labels
from sepset.model.names import require_distinct
from sepset.text.reprs import brief


@brief
@dataclass(frozen=True, slots=True, init=False)
class Variable:
    """A variable with named states, or a scalar continuous one, which has none.

    >>> Variable("die", 3).states, Variable("coin", [False, True]).states
    (('0', '1', '2'), ('False', 'True'))
    """

    name: str
    states: tuple[str, ...]
    continuous: bool
    label: str

    def __init__(
        self,
        name: Hashable,
        states: int | Iterable[Hashable] = 2,
        *,
        continuous: bool = False,
        label: str = "",
    ) -> None:
        name = plain.text(name, "A variable's name")
        if not name:
            raise ModelError("A variable needs a name.")
        continuous = bool(continuous)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "states", () if continuous else _named_states(name, states))
        object.__setattr__(self, "continuous", continuous)
        object.__setattr__(self, "label", plain.text(label, "A variable's label"))

    def index(self, state: object) -> int:
        meant = self.state_meant(state)
        if meant is None:
            listed = ", ".join(self.states[:12]) + (", ..." if len(self.states) > 12 else "")
            raise ModelError(f"Variable {self.name!r} has no state {state!r}. It has: {listed}.")
        return self.states.index(meant)

    def state_meant(self, value: object) -> str | None:
        """The state of that name or, for a number or a truth value, the only one that spells it.

        >>> Variable("A", ["FALSE", "TRUE"]).state_meant(True), Variable("B").state_meant(1.0)
        ('TRUE', '1')
        """
        name = plain.text(value, f"A state of {self.name!r}")
        if name in self.states:
            return name
        if not isinstance(value, Real | np.bool_):
            return None
        spellings = [state for state in self.states if _value_spelt(state) == value]
        return spellings[0] if len(spellings) == 1 else None


def _named_states(name: str, states: int | Iterable[Hashable]) -> tuple[str, ...]:
    if isinstance(states, Iterable):
        named = plain.texts(plain.one_or_more(states), f"The states of {name!r}")
        require_distinct(named, f"Variable {name!r}", "state")
    else:
        named = _numbered_states(plain.whole_number(states, f"The size of {name!r}"))
    if not named:
        raise ModelError(f"Variable {name!r} needs at least one state.")
    return named


@lru_cache(maxsize=16)
def _numbered_states(count: int) -> tuple[str, ...]:
    limits.require_within(limits.MAX_STATES, count, "The variable", "states")
    return tuple(map(str, range(count)))


def _value_spelt(state: str) -> float | None:
    try:
        return float({"true": "1", "false": "0"}.get(state.lower(), state))
    except ValueError:
        return None


@brief
@dataclass(frozen=True, slots=True)
class RuledOut:
    """Evidence that a variable is in none of these states. One state needs no list."""

    states: tuple[Any, ...]

    def __post_init__(self) -> None:
        given = self.states
        states = sorted(given, key=str) if isinstance(given, set | frozenset) else given
        object.__setattr__(self, "states", plain.listing(plain.one_or_more(states), "RuledOut"))


@brief
@dataclass(frozen=True, slots=True, init=False)
class Likelihood:
    """Soft evidence: a weight per state, in their declared order, multiplied into the model."""

    weights: tuple[float, ...]
    _levels: tuple[Level, ...] = field(init=False, repr=False)

    def __init__(self, weights: ArrayLike) -> None:
        numbers = plain.frozen_numbers(weights, "A likelihood")
        if numbers.ndim != 1:
            raise ModelError("A likelihood is a flat list of weights, one per state.")
        object.__setattr__(self, "weights", tuple(numbers.tolist()))
        object.__setattr__(self, "_levels", levels_of(weights))


Observation: TypeAlias = str | RuledOut | Likelihood | float
"""A state's name, weaker evidence about the states, or a continuous variable's value."""


def is_known(seen: Observation | None) -> TypeGuard[str | float]:
    """Whether it names one state or one value."""
    return isinstance(seen, (str, int, float))


def observation_of(variable: Variable, given: object) -> Observation:
    """Evidence as a model keeps it: checked, and with each state by its own name."""
    if type(given) is str and given in variable.states:
        return given
    if variable.continuous:
        return plain.number(given, f"{variable.name!r} is continuous, so its evidence")
    if isinstance(given, RuledOut):
        known = set(variable.states)
        return RuledOut(
            tuple(
                state if type(state) is str and state in known else _state(variable, state)
                for state in given.states
            )
        )
    if isinstance(given, Likelihood):
        if len(given.weights) != len(variable.states) or min(given.weights) < 0:
            raise ModelError(
                f"The likelihood of {variable.name!r} needs {len(variable.states)} finite,"
                " non-negative weights, one per state."
            )
        if given._levels:
            owner = f"The likelihood of {variable.name!r}"
            weights = placed_by_labels(np.array(given.weights), given._levels, [variable], owner)
            return Likelihood(weights)
        return given
    if isinstance(given, Iterable) and not isinstance(given, str | tuple):
        raise ModelError(
            f"The evidence on {variable.name!r} must name a state."
            " For a weight per state, use Likelihood(...)."
        )
    return _state(variable, given)


def _state(variable: Variable, given: object) -> str:
    return variable.states[variable.index(given)]


def state_weights(variable: Variable, observation: Observation) -> tuple[float, ...]:
    """The unary factor that a model's observation of a discrete variable amounts to.

    >>> state_weights(Variable("die", 3), RuledOut(("1",)))
    (1.0, 0.0, 1.0)
    """
    if isinstance(observation, Likelihood):
        return observation.weights
    if isinstance(observation, RuledOut):
        excluded = set(observation.states)
        return tuple([float(state not in excluded) for state in variable.states])
    return tuple([float(state == observation) for state in variable.states])
