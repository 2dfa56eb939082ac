"""Variables, and what can be observed about them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from sepset.errors import ModelError
from sepset.names import require_distinct


@dataclass(frozen=True, slots=True, init=False)
class Variable:
    """A variable with named states, or a scalar continuous one, which has none.

    >>> Variable("die", 3).states
    ('0', '1', '2')
    """

    name: str
    states: tuple[str, ...]
    continuous: bool
    label: str

    def __init__(
        self,
        name: str,
        states: int | Iterable[str] = 2,
        *,
        continuous: bool = False,
        label: str = "",
    ) -> None:
        named = tuple(map(str, range(states)) if isinstance(states, int) else states)
        if not name:
            raise ModelError("A variable needs a name.")
        if not named and not continuous:
            raise ModelError(f"Variable {name!r} needs at least one state.")
        require_distinct(named, f"Variable {name!r}", "state")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "states", () if continuous else named)
        object.__setattr__(self, "continuous", continuous)
        object.__setattr__(self, "label", label)

    def index(self, state: str) -> int:
        if state not in self.states:
            listed = ", ".join(self.states[:12]) + (", ..." if len(self.states) > 12 else "")
            raise ModelError(f"Variable {self.name!r} has no state {state!r}. It has: {listed}.")
        return self.states.index(state)


@dataclass(frozen=True, slots=True)
class RuledOut:
    """Evidence that a variable is in none of these states."""

    states: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Likelihood:
    """Soft evidence: a weight per state, in their declared order, multiplied into the model."""

    weights: tuple[float, ...]


Observation: TypeAlias = str | RuledOut | Likelihood | float
"""A state's name, weaker evidence about the states, or a continuous variable's value."""


def state_weights(variable: Variable, observation: Observation) -> tuple[float, ...]:
    """The unary factor that an observation of a discrete variable amounts to.

    >>> state_weights(Variable("die", 3), RuledOut(("1",)))
    (1.0, 0.0, 1.0)
    """
    positions = range(len(variable.states))
    match observation:
        case str(state):
            seen = variable.index(state)
            return tuple(float(position == seen) for position in positions)
        case RuledOut(states):
            excluded = {variable.index(state) for state in states}
            return tuple(float(position not in excluded) for position in positions)
        case Likelihood(weights):
            if len(weights) != len(positions) or not all(0 <= w < math.inf for w in weights):
                raise ModelError(
                    f"The likelihood of {variable.name!r} needs {len(positions)} finite,"
                    " non-negative weights, one per state."
                )
            return tuple(map(float, weights))
    raise ModelError(f"The evidence on {variable.name!r} must name a state, not {observation!r}.")


def check_observation(variable: Variable, observation: Observation) -> None:
    if not variable.continuous and isinstance(observation, str):
        variable.index(observation)
    elif not variable.continuous:
        state_weights(variable, observation)
    elif not isinstance(observation, int | float) or not math.isfinite(observation):
        raise ModelError(f"{variable.name!r} is continuous, so its evidence must be a number.")
