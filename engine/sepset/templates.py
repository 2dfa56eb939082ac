"""Factors that have a name, so that nobody has to type their numbers.

States are compared by name, but by position where they are words and none is shared. A conditional
template's child is the last variable of the scope.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset import limits
from sepset.errors import LimitError, ModelError
from sepset.factor import Recipe
from sepset.model import (
    AnyFactor,
    Array,
    Factor,
    GaussianFactor,
    ParityFactor,
    SparseFactor,
    Variable,
)
from sepset.model.arguments import plain_arguments
from sepset.model.relations import relation_of
from sepset.model.rows import Rows, side_by_side, state_type, taken
from sepset.model.sparse import compacted

MAX_CELLS = limits.MAX_MADE_CELLS
"""Of a dense table, or rows of a sparse one."""

Variables: TypeAlias = Sequence[Variable]
Numbering: TypeAlias = tuple[tuple[int, ...], ...]
Domain: TypeAlias = Literal["real", "positive", "probability", "exponent"]

_DOMAINS: Mapping[Domain, tuple[float, float, str]] = {
    "real": (-1e100, 1e100, "a number between −1e100 and 1e100"),
    "positive": (1e-50, 1e50, "a positive number, between 1e-50 and 1e50"),
    "probability": (0, 1, "between 0 and 1"),
    "exponent": (-700, 700, "between −700 and 700"),
}


class Parameter(NamedTuple):
    """A number of a template.

    `low` to `high` is the range for a slider. Any number in the `domain` may be typed.
    """

    name: str
    label: str
    default: float
    low: float = 0.0
    high: float = 1.0
    domain: Domain = "probability"

    def checked(self, value: float) -> float:
        least, most, allowed = _DOMAINS[self.domain]
        if not least <= value <= most:
            raise ModelError(f"{self.label} must be {allowed}, not {value:g}.")
        return float(value)


@dataclass(frozen=True)
class Template:
    """A formula for a factor.

    `parameters` lists a scope's parameters, and `formula` takes their values in that order. It
    gives a table. A continuous template has none, as its recipe is read by `relation_of`. `compact`
    is tried first, with the name, scope and recipe, for a kind that needs no dense table.
    """

    key: str
    title: str
    summary: str
    formula: Callable[..., ArrayLike] | None
    parameters: Callable[[Variables], tuple[Parameter, ...]]
    arity: tuple[int, float]
    states: Literal["any", "two", "alike", "continuous"] = "any"
    conditional: bool = False
    compact: Callable[..., AnyFactor | None] | None = None

    @plain_arguments
    def misfit(self, scope: Variables) -> str | None:
        """Why the template can't be used on these variables, or None if it can."""
        continuous = self.states == "continuous"
        fewest, most = self.arity
        for variable in scope:
            if variable.continuous != continuous:
                kind = "continuous" if continuous else "discrete"
                return f"{self.title} needs {kind} variables, and {variable.name!r} is not."
            if self.states == "two" and len(variable.states) != 2:
                return f"{self.title} needs two states; {variable.name!r} has {_size(variable)}."
        if not fewest <= len(scope) <= most:
            count = {fewest: "", fewest + 1: f" or {most}", math.inf: " or more"}[most]
            return f"{self.title} needs {fewest}{count} variable{'s' * (most > 1)}."
        if self.states == "alike" and (len(set(map(_size, scope))) > 1 or _size(scope[0]) < 2):
            return f"{self.title} needs variables with the same number of states, two or more."
        return None if continuous or self.compact else self._too_large(scope)

    def _too_large(self, scope: Variables) -> str | None:
        if len(scope) > 32 or math.prod(map(_size, scope)) > MAX_CELLS:
            return f"{self.title} would need more than 32 variables or {MAX_CELLS:,} cells."
        return None

    @plain_arguments
    def make(
        self, name: str, scope: Variables, values: Mapping[str, float] | None = None
    ) -> AnyFactor:
        """The factor, with its recipe. Parameters that are left out take their defaults.

        >>> bits = [Variable("sent"), Variable("received")]
        >>> TEMPLATES["noisy-channel"].make("f", bits, {"error": 0.25}).values.tolist()
        [[0.75, 0.25], [0.25, 0.75]]
        """
        if reason := self.misfit(scope):
            raise ModelError(reason)
        given = values or {}
        chosen = {p.name: p.checked(given.get(p.name, p.default)) for p in self.parameters(scope)}
        if unknown := given.keys() - chosen.keys():
            raise ModelError(f"{self.title} has no parameter {min(unknown)!r} here.")
        names, recipe = [variable.name for variable in scope], Recipe(self.key, chosen)
        if self.compact and (factor := self.compact(name, scope, recipe)):
            return factor
        if self.formula is None:
            relation = relation_of(*recipe, len(scope))
            assert relation
            return GaussianFactor(name, names, *relation.canonical(), recipe=recipe)
        if reason := self._too_large(scope):
            raise ModelError(reason)
        numbers = self.formula(scope, *chosen.values())
        child = names[-1] if self.conditional else None
        return compacted(Factor(name, names, numbers, child=child, recipe=recipe))

    def table(
        self, name: str, scope: Variables, values: Mapping[str, float] | None = None
    ) -> Factor:
        """`make`, as a dense table."""
        return self.make(name, scope, values).table


def _size(variable: Variable) -> int:
    return len(variable.states)


def _numbering(scope: Variables) -> Numbering:
    """Per variable, a number for each state. Equal states share a number."""
    names = [state for variable in scope for state in variable.states]
    numbers = {state: number for number, state in enumerate(names)}
    if len(numbers) == len(names) and not all(map(str.isdigit, names)):
        return tuple([tuple(range(_size(variable))) for variable in scope])
    return tuple([tuple([numbers[state] for state in variable.states]) for variable in scope])


def _symbols(scope: Variables) -> Sequence[NDArray[np.intp]]:
    """Those numbers, each variable's along its own axis."""
    return np.ix_(*_numbering(scope))


def _is_on_first(variable: Variable) -> bool:
    """The "on" state is the second, unless the first has a name like "yes"."""
    return variable.states[0].lower() in {"1", "+1", "+", "yes", "y", "true", "t", "on", "present"}


def _bits(scope: Variables) -> Sequence[NDArray[np.intp]]:
    """Per variable, 1 for its "on" state."""
    return np.ix_(*[(1, 0) if _is_on_first(variable) else (0, 1) for variable in scope])


def _constraint(
    rows_of: Callable[[Numbering], Rows], name: str, scope: Variables, recipe: Recipe
) -> AnyFactor | None:
    """The rows that keep a rule, if breaking it has no weight."""
    if recipe.parameters["otherwise"]:
        return None
    names, rows = [variable.name for variable in scope], rows_of(_numbering(scope))
    factor = SparseFactor(name, names, rows, recipe=recipe).sized(tuple(map(_size, scope)))
    return factor if factor.is_compact or len(scope) > limits.MAX_SCOPE else None


def _equal_rows(numbering: Numbering) -> Rows:
    places = [{number: place for place, number in enumerate(states)} for states in numbering]
    common = [number for number in numbering[0] if all(number in each for each in places)]
    return np.array([[each[number] for each in places] for number in common], np.uint32)


@lru_cache(maxsize=1)
def _different_rows(numbering: Numbering) -> Rows:
    """Each variable in turn takes every state that the row so far has left."""
    kind = state_type(list(map(len, numbering)))
    rows = np.zeros((1, 0), kind)
    for states in numbering:
        if len(rows) * len(states) > 16 * MAX_CELLS:
            raise _too_many_rows()
        is_free = np.ones((len(rows), len(states)), bool)
        for earlier, column in zip(numbering, rows.T, strict=False):
            is_free &= np.not_equal.outer(earlier, states).take(column, 0)
        if np.count_nonzero(is_free) > MAX_CELLS:
            raise _too_many_rows()
        stems, added = is_free.nonzero()
        rows = side_by_side(taken(rows, stems), added.astype(kind)[:, None])
    # A factor's rows are shared by any other that is given them.
    return SparseFactor("rows", range(len(numbering)), rows).rows


def _too_many_rows() -> LimitError:
    return LimitError(
        f"All-different would need more than {MAX_CELLS:,} rows. Put it on pairs of the variables."
    )


def _equality(scope: Variables, otherwise: float) -> ArrayLike:
    first, *others = _symbols(scope)
    return np.where(reduce(np.logical_and, (first == other for other in others)), 1, otherwise)


def _all_different(scope: Variables, otherwise: float) -> ArrayLike:
    pairs = combinations(_symbols(scope), 2)
    return np.where(reduce(np.logical_and, (a != b for a, b in pairs)), 1, otherwise)


def _parity(name: str, scope: Variables, recipe: Recipe) -> ParityFactor:
    values = [1.0, recipe.parameters["otherwise"]]
    if sum(map(_is_on_first, scope)) % 2:
        values.reverse()
    return ParityFactor(name, [variable.name for variable in scope], values, recipe=recipe)


def _ising(scope: Variables, strength: float) -> ArrayLike:
    """exp(h s) or exp(J s s′), with spins of ±1."""
    spins = reduce(np.multiply, [2 * bit - 1 for bit in _bits(scope)])
    return np.where(spins > 0, math.exp(strength), math.exp(-strength))


def _potts(scope: Variables, coupling: float) -> ArrayLike:
    """exp(J [x = x′])"""
    one, other = _symbols(scope)
    return np.where(np.equal(one, other), math.exp(coupling), 1)


def _noisy_or(scope: Variables, leak: float, *strengths: float) -> ArrayLike:
    """P(child off) = (1 − leak) ∏ (1 − strength), over the parents that are on."""
    *parents, child = _bits(scope)
    with np.errstate(divide="ignore"):
        terms = [np.where(on, np.log1p(-s), 0) for on, s in zip(parents, strengths, strict=True)]
        log_off: Array = np.log1p(-leak) + sum(terms)
    return np.where(child, 0 - np.expm1(log_off), np.exp(log_off))


def _noisy_channel(scope: Variables, error: float) -> ArrayLike:
    """The output copies the input, or else takes one of its other states, all equally likely."""
    sent, received = scope
    order = received.states if set(sent.states) != set(received.states) else sent.states
    copies = np.equal.outer(order, received.states)
    return np.where(copies, 1 - error, error / (len(order) - 1))


def _fixed(*parameters: Parameter) -> Callable[[Variables], tuple[Parameter, ...]]:
    return lambda scope: parameters


def _real(name: str, label: str, default: float, reach: float = 10) -> Parameter:
    return Parameter(name, label, default, -reach, reach, "real")


def _spin_parameters(scope: Variables) -> tuple[Parameter, ...]:
    return (_COUPLING if len(scope) > 1 else _COUPLING._replace(name="field", label="Field"),)


def _cause_parameters(scope: Variables) -> tuple[Parameter, ...]:
    causes = enumerate(scope[:-1], 1)
    strengths = [Parameter(f"strength{n}", f"Strength of {v.name}", 0.8) for n, v in causes]
    return (Parameter("leak", "Leak", 0.01), *strengths)


def _relation_parameters(target: Parameter, scope: Variables) -> tuple[Parameter, ...]:
    inputs = enumerate(scope[:-1], 1)
    weights = [_real(f"weight{n}", f"Weight of {v.name}", 1, reach=3) for n, v in inputs]
    return (*weights, target, _DEVIATION)


_COUPLING = Parameter("coupling", "Coupling", 0.5, -3, 3, "exponent")
_DEVIATION = Parameter("deviation", "Standard deviation", 1, 0.05, 10, "positive")
_OTHERWISE = _fixed(Parameter("otherwise", "Weight when broken", 0))

TEMPLATES: Mapping[str, Template] = {
    template.key: template
    for template in (
        Template(
            "equality",
            "Equality",
            "1 where all the variables agree",
            _equality,
            _OTHERWISE,
            arity=(2, math.inf),
            compact=partial(_constraint, _equal_rows),
        ),
        Template(
            "all-different",
            "All-different",
            "1 where no two variables agree",
            _all_different,
            _OTHERWISE,
            arity=(2, math.inf),
            compact=partial(_constraint, _different_rows),
        ),
        Template(
            "parity",
            "Parity",
            "1 where an even number of the variables are on",
            None,
            _OTHERWISE,
            arity=(1, math.inf),
            states="two",
            compact=_parity,
        ),
        Template(
            "ising",
            "Ising",
            "exp(field × spin), or exp(coupling × spin × spin), with spins of ±1",
            _ising,
            _spin_parameters,
            arity=(1, 2),
            states="two",
        ),
        Template(
            "potts",
            "Potts",
            "exp(coupling) where the two variables agree, and 1 elsewhere",
            _potts,
            _fixed(_COUPLING),
            arity=(2, 2),
        ),
        Template(
            "noisy-or",
            "Noisy-OR",
            "Each cause that is on, and the leak, may turn the last variable on",
            _noisy_or,
            _cause_parameters,
            arity=(2, math.inf),
            states="two",
            conditional=True,
        ),
        Template(
            "noisy-channel",
            "Noisy channel",
            "The second variable copies the first, except by error",
            _noisy_channel,
            _fixed(Parameter("error", "Error probability", 0.1)),
            arity=(2, 2),
            states="alike",
            conditional=True,
        ),
        Template(
            "prior",
            "Prior",
            "A normal distribution for the variable",
            None,
            _fixed(_real("mean", "Mean", 0), _DEVIATION),
            arity=(1, 1),
            states="continuous",
        ),
        Template(
            "measurement",
            "Measurement",
            "The value that was read is the last variable, less any weighted others, plus noise",
            None,
            partial(_relation_parameters, _real("value", "Value", 0)),
            arity=(1, math.inf),
            states="continuous",
        ),
        Template(
            "linear",
            "Linear relation",
            "The last variable is a weighted sum of the others, plus an offset and normal noise",
            None,
            partial(_relation_parameters, _real("offset", "Offset", 0)),
            arity=(2, math.inf),
            states="continuous",
        ),
    )
}
