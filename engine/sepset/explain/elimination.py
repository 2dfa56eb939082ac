"""Variable elimination with numbers: multiply the tables that hold a variable, and sum it out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from sepset.builders import bethe
from sepset.errors import ModelError
from sepset.explain.derivation import (
    Derivation,
    Operand,
    Rule,
    given,
    own_operands,
    require_small,
    worked_out,
)
from sepset.model import ClusterGraph, Model
from sepset.passing.options import Reduction


def known_values(model: Model, *, states: bool = True) -> dict[str, str | float]:
    """The evidence that can be put into a table. A continuous value always is."""
    kinds = (str, int, float) if states else (int, float)
    return {name: seen for name, seen in model.evidence.items() if isinstance(seen, kinds)}


@dataclass(frozen=True)
class VariableElimination:
    """The `steps` so far, and the `tables` that they have left. Every move returns a new one.

    >>> from sepset import Factor, Variable
    >>> factors = [Factor("f", "AB", [1, 2, 3, 4]), Factor("g", "BC", [5, 6, 7, 8])]
    >>> model = Model(map(Variable, "ABC"), factors, evidence={"C": "1"})
    >>> VariableElimination.of(model).eliminate("B").answer().result.unnormalised.round(9)
    array([22., 50.])
    """

    model: Model
    known: Mapping[str, str | float]
    tables: tuple[Operand, ...]
    reduction: Reduction = "sum"
    steps: tuple[Derivation, ...] = ()

    @classmethod
    def of(
        cls, model: Model, reduction: Reduction = "sum", *, reduce_first: bool = True
    ) -> "VariableElimination":
        """Observed states are put into the tables, unless not `reduce_first`. Then they are
        multiplied in as tables of their own, as other evidence always is.
        """
        for factor in model.factors:
            require_small(model, factor.scope)
        known, own = known_values(model, states=reduce_first), own_operands(model, bethe(model))
        tables = [
            table._replace(potential=given(model, table.potential, known))
            for table in sorted(chain(*own), key=lambda table: table.kind == "evidence")
            if table.kind == "factor" or table.name not in known
        ]
        return cls(model, known, tuple(tables), reduction)

    @property
    def remaining(self) -> tuple[str, ...]:
        gone = {*self.known, *(step.rule.source for step in self.steps)}
        return tuple([name for name in self.model.sizes if name not in gone])

    def eliminate(self, variable: str) -> "VariableElimination":
        """τ = Σ over the variable of the product of the tables that hold it."""
        if variable not in self.remaining:
            raise ModelError(f"There is no variable {variable!r} left to eliminate.")
        used = [table for table in self.tables if variable in table.potential.scope]
        around = {name for table in used for name in table.potential.scope} - {variable}
        kept, number = tuple([n for n in self.model.sizes if n in around]), len(self.steps) + 1
        rule = self._rule((*kept, variable), kept, used)
        step = worked_out(rule._replace(kind="step", source=variable, target=str(number)))
        unused = [table for table in self.tables if variable not in table.potential.scope]
        tables = (*unused, Operand("step", variable, step.result, number))
        return replace(self, tables=tables, steps=(*self.steps, step))

    def answer(self) -> Derivation:
        """The joint of the variables that remain and the evidence: the product of what is left."""
        query = self.remaining
        if len({name in self.model.continuous for name in query}) > 1:
            raise ModelError("A query can't mix discrete and continuous variables.")
        return worked_out(self._rule(query, query, self.tables))._replace(is_whole=True)

    def _rule(
        self, variables: tuple[str, ...], kept: tuple[str, ...], tables: Iterable[Operand]
    ) -> Rule:
        rule = Rule(self.model, "", "", variables, kept, tuple(tables))
        return rule._replace(reduction=self.reduction, kind="answer")


class Passage(NamedTuple):
    """The steps, counted from 1, that one clique does. The last gives its message to `target`.

    A root has no target, and its last step gives Z, or its own tree's share of Z.
    """

    source: str
    target: str | None
    steps: tuple[int, ...]


def passages(tree: ClusterGraph, order: Sequence[str]) -> list[Passage]:
    """An order's steps as the messages to the roots of its own junction tree, in turn.

    A variable is summed out in the clique nearest the root that holds it, which is the first.
    """
    parents = dict(edge.between for edge in tree.edges)
    steps: dict[str, list[int]] = {}
    for number, variable in enumerate(order, 1):
        steps.setdefault(tree.clusters[tree.holders[variable][0]].name, []).append(number)
    found = [Passage(name, parents.get(name), tuple(own)) for name, own in steps.items()]
    return sorted(found, key=lambda passage: passage.steps[-1])
