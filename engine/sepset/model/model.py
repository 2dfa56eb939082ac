"""The model: p ∝ ∏ f, with its evidence and any cluster graphs drawn for it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from sepset.errors import ModelError
from sepset.model import plain
from sepset.model.factors import AnyFactor, letter_by_letter
from sepset.model.graph import ClusterGraph
from sepset.model.names import require_distinct
from sepset.model.tables import Factor, FactorProduct
from sepset.model.variable import Likelihood, Observation, Variable, is_known, observation_of
from sepset.text.reprs import ShownTuple, abridged, tabled
from sepset.text.wording import counted

Evidence: TypeAlias = Mapping[Any, Any]
"""Observations by their variables' names, in a mapping or a Series. None and NaN are none."""
Member = TypeVar("Member")


@tabled
@dataclass(frozen=True, init=False, eq=False)
class Model:
    """An immutable, validated model. Derive another with `observe` or `dataclasses.replace`.

    A flat table is read with the last variable of its scope running fastest. If no variables are
    given, they are those of the factors that `Factor.from_frame` made.

    >>> model = Model([Variable("A"), Variable("B", 3)], [Factor("f", "AB", [1, 2, 3, 4, 5, 6])])
    >>> model.factor("f").values[1].tolist()
    [4.0, 5.0, 6.0]
    """

    variables: tuple[Variable, ...]
    factors: tuple[AnyFactor, ...]
    evidence: Mapping[str, Observation]
    graphs: tuple[ClusterGraph, ...]

    def __init__(
        self,
        variables: Iterable[Variable] = (),
        factors: Iterable[AnyFactor | FactorProduct] = (),
        evidence: Evidence | None = None,
        graphs: Iterable[ClusterGraph] = (),
    ) -> None:
        parts = _parts(factors)
        variables = _members(variables, Variable, "variables") or _labelled_in(parts)
        object.__setattr__(self, "variables", ShownTuple(variables))
        require_distinct([variable.name for variable in self.variables], "The model", "variable")
        object.__setattr__(self, "factors", ShownTuple(map(self._fitted, parts)))
        require_distinct([factor.name for factor in self.factors], "The model", "factor")
        object.__setattr__(self, "evidence", self._observations(evidence))
        object.__setattr__(self, "graphs", _members(graphs, ClusterGraph, "graphs"))
        require_distinct([graph.name for graph in self.graphs], "The model", "graph")
        for graph in self.graphs:
            self.require_known_names(graph)

    def __repr__(self) -> str:
        parts = [counted(len(self.variables), "variable"), counted(len(self.factors), "factor")]
        if self.evidence:
            parts.append(f"evidence={abridged(self.evidence)}")
        if self.graphs:
            parts.append(f"graphs={abridged([graph.name for graph in self.graphs])}")
        return f"Model({', '.join(parts)})"

    @cached_property
    def variables_by_name(self) -> Mapping[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def factors_by_name(self) -> Mapping[str, AnyFactor]:
        return {factor.name: factor for factor in self.factors}

    @cached_property
    def sizes(self) -> Mapping[str, int]:
        """Each variable's number of states, which is 0 for a continuous one."""
        return {variable.name: len(variable.states) for variable in self.variables}

    @cached_property
    def continuous(self) -> frozenset[str]:
        """The names of the continuous variables."""
        return frozenset(variable.name for variable in self.variables if variable.continuous)

    @cached_property
    def outline(self) -> object:
        """All of the model that decides whether a graph is legal."""
        return self.variables, {factor.name: factor.scope for factor in self.factors}

    @property
    def substance(self) -> object:
        """All of the model that decides its distribution, which its graphs do not."""
        return self.variables, self.factors, self.evidence

    @cached_property
    def tables(self) -> Sequence[Factor]:
        """Every discrete factor, as a dense table."""
        return [factor.table for factor in self.factors if not factor.continuous]

    def variable(self, name: Hashable) -> Variable:
        name = plain.text(name, "A variable's name")
        if name not in self.variables_by_name:
            raise ModelError(f"The model has no variable {name!r}.")
        return self.variables_by_name[name]

    def factor(self, name: Hashable) -> AnyFactor:
        name = plain.text(name, "A factor's name")
        if name not in self.factors_by_name:
            raise ModelError(f"The model has no factor {name!r}.")
        return self.factors_by_name[name]

    def title(self, name: str) -> str:
        """What to call a node: a factor by its title, and anything else by its name."""
        return factor.title if (factor := self.factors_by_name.get(name)) else name

    def graph(self, name: Hashable) -> ClusterGraph:
        name = plain.text(name, "A graph's name")
        for graph in self.graphs:
            if graph.name == name:
                return graph
        raise ModelError(f"The model has no graph {name!r}.")

    def observe(self, evidence: Evidence | None) -> "Model":
        """This model with more evidence, which overrides any on the same variables."""
        if not (added := self._observations(evidence)):
            return self
        return self.with_only({**self.evidence, **added})

    def with_only(self, evidence: Mapping[str, Observation]) -> "Model":
        """With this evidence in place of its own. It must be as a model keeps it: checked."""
        # The rest has been checked already, and its lookups can be shared.
        observed = object.__new__(Model)
        vars(observed).update(vars(self), evidence=evidence)
        return observed

    def has_outline_of(self, other: "Model") -> bool:
        """Whether they differ at most in their factors' numbers, evidence and graphs."""
        if self.variables != other.variables or len(self.factors) != len(other.factors):
            return False
        return all(
            a is b or (type(a), a.name, a.scope) == (type(b), b.name, b.scope)
            for a, b in zip(self.factors, other.factors, strict=True)
        )

    def require_known_names(self, graph: ClusterGraph) -> None:
        """Refuse a graph that is malformed, or that speaks of things outside this model."""
        variables, factors = graph.mentions
        for noun, unknown in (
            ("variable", variables - self.sizes.keys()),
            ("factor", factors - self.factors_by_name.keys()),
        ):
            if unknown:
                raise ModelError(f"Graph {graph.name!r} has the unknown {noun} {min(unknown)!r}.")

    def _observations(self, evidence: Evidence | None) -> dict[str, Observation]:
        if evidence is None:
            return {}
        variables, found = self.variables_by_name, {}
        is_plain = type(evidence) is dict and evidence.keys() <= variables.keys()
        for name, seen in (
            evidence if is_plain else plain.by_name(evidence, "The evidence")
        ).items():
            variable = variables.get(name) or self.variable(name)
            if type(seen) in (str, Likelihood) or not plain.is_missing(seen):
                found[variable.name] = observation_of(variable, seen)
        return found

    def _fitted(self, factor: AnyFactor) -> AnyFactor:
        """The factor, checked against its variables, and with a flat table folded into shape."""
        variables = self.variables_by_name
        try:
            states = tuple([variables[name].states for name in factor.scope])
        except KeyError as unknown:
            word = "".join(factor.scope)
            hint = f" {letter_by_letter(word)}" if word in self.sizes else ""
            raise ModelError(
                f"Factor {factor.name!r} has the unknown variable {unknown}.{hint}"
            ) from None
        if factor.states == states:
            return factor
        if factor.continuous or self.continuous:
            self._require_unmixed(factor)
        return factor.fitted(tuple(map(len, states)), variables).with_states(states)

    def _require_unmixed(self, factor: AnyFactor) -> None:
        for name in factor.scope:
            if (name in self.continuous) != factor.continuous:
                raise ModelError(
                    f"Factor {factor.name!r} is {factor.described}, but {name!r} is"
                    f" {'discrete' if factor.continuous else 'continuous'}."
                    " A factor can't mix discrete and continuous variables."
                )


def known_values(model: Model) -> dict[str, str | float]:
    """The evidence that names one state or one value."""
    return {name: seen for name, seen in model.evidence.items() if is_known(seen)}


def observed_values(model: Model) -> dict[str, float]:
    """The evidence on continuous variables."""
    return {name: seen for name, seen in model.evidence.items() if isinstance(seen, int | float)}


def _parts(factors: Iterable[AnyFactor | FactorProduct]) -> Sequence[AnyFactor]:
    given = plain.listing(factors, "A model's factors")
    if all(issubclass(kind, AnyFactor) for kind in set(map(type, given))):
        return given
    return [
        part
        if isinstance(part, AnyFactor)
        else plain.instance(part, Factor, "Each of a model's factors")
        for factor in given
        for part in (factor if isinstance(factor, FactorProduct) else [factor])
    ]


def _labelled_in(factors: Iterable[AnyFactor]) -> tuple[Variable, ...]:
    """Each with the states of its first table, and then any others."""
    found: dict[str, Variable] = {}
    for level in (level for f in factors if isinstance(f, Factor) for level in f.levels):
        if level.fill is not None:
            known = found.setdefault(level.name, Variable(level.name, level.labels))
            if others := [label for label in level.labels if known.state_meant(label) is None]:
                found[level.name] = Variable(level.name, [*known.states, *others])
    return tuple(found.values())


def _members(given: Iterable[Member], kind: type[Member], noun: str) -> tuple[Member, ...]:
    members = plain.listing(given, f"A model's {noun}")
    for member in members:
        if not isinstance(member, kind):
            plain.instance(member, kind, f"Each of a model's {noun}")
    return members
