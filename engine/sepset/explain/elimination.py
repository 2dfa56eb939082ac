"""Variable elimination with numbers: multiply the tables that hold a variable, and sum it out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from sepset.builders import bethe
from sepset.builders.elimination import Elimination
from sepset.errors import LimitError, ModelError
from sepset.explain.derivation import (
    MOST_CELLS,
    Derivation,
    Operand,
    Rule,
    given,
    own_operands,
    product_of,
    worked_out,
)
from sepset.model import Gaussian, Model
from sepset.model.model import known_values, observed_values
from sepset.text.reprs import brief
from sepset.text.wording import impropriety
from sepset.triangulation import Triangulation

_ALL_CELLS = 16 * MOST_CELLS


def put_into_tables(model: Model, *, reduce_first: bool) -> Mapping[str, str | float]:
    """A continuous value always is. A state is only if the tables are reduced first."""
    return known_values(model) if reduce_first else observed_values(model)


@brief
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
    steps: tuple[Derivation, ...] = ()

    @classmethod
    def of(cls, model: Model, *, reduce_first: bool = True) -> "VariableElimination":
        """Observed states are put into the tables, unless not `reduce_first`. Then they are
        multiplied in as tables of their own, as other evidence always is.
        """
        known = put_into_tables(model, reduce_first=reduce_first)
        own = own_operands(model, bethe(model))
        tables = [
            table._replace(potential=given(model, table.potential, known))
            for table in sorted(chain(*own), key=lambda table: table.kind == "evidence")
            if table.kind == "factor" or table.name not in known
        ]
        return cls(model, known, tuple(tables))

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
        scope = (*kept, variable)
        rule = Rule(self.model, variable, str(number), scope, kept, tuple(used), kind="step")
        if sum(r.cells(r.variables) for r in (rule, *(s.rule for s in self.steps))) > _ALL_CELLS:
            raise LimitError(
                f"Tables of {_ALL_CELLS:,} cells in all are too large to work through."
            )
        if rule.is_continuous:
            _require_integrable(rule)
        step = worked_out(rule)
        unused = [table for table in self.tables if variable not in table.potential.scope]
        tables = (*unused, Operand("step", variable, step.result, number))
        return replace(self, tables=tables, steps=(*self.steps, step))

    def answer(self) -> Derivation:
        """The joint of the variables that remain and the evidence: the product of what is left."""
        query = self.remaining
        if len({name in self.model.continuous for name in query}) > 1:
            raise ModelError("A query can't mix discrete and continuous variables.")
        rule = Rule(self.model, "", "", query, query, self.tables, kind="answer")
        if rule.is_continuous:
            _require_integrable(rule._replace(kept=()))
        return worked_out(rule)._replace(is_whole=True)


def _require_integrable(rule: Rule) -> None:
    removed = Gaussian.of(product_of(rule).quadratic.given(dict.fromkeys(rule.kept, 0.0)))
    if not removed.is_proper:
        raise ModelError(f"There is {impropriety(rule.removed, removed.is_indefinite)}.")


class Passage(NamedTuple):
    """A step as a message: from its own clique, to the `onward` one that multiplies its table in.

    The junction tree merges a clique into another that holds it. There the step is done in the
    cluster `source`, and if its table then leaves that, it is the message to `target`.
    """

    clique: tuple[str, ...]
    onward: tuple[str, ...] | None
    source: str
    target: str | None


def passages(triangulation: Triangulation) -> list[Passage]:
    """One for each step so far. Min-fill finishes the order, as it does for the junction tree."""
    steps, tree = triangulation.finish().steps, triangulation.junction_tree()
    turns = {step.variable: turn for turn, step in enumerate(steps)}

    def home(step: Elimination) -> str:
        """Of the clusters that hold a variable, the first is the nearest to the root."""
        return tree.clusters[tree.holders[step.variable][0]].name

    def clique(step: Elimination) -> tuple[str, ...]:
        return tuple([name for name in triangulation.model.sizes if name in step.clique])

    def passage(step: Elimination) -> Passage:
        if not step.neighbours:
            return Passage(clique(step), None, home(step), None)
        onward = steps[min(map(turns.__getitem__, step.neighbours))]
        target = None if home(onward) == home(step) else home(onward)
        return Passage(clique(step), clique(onward), home(step), target)

    return list(map(passage, triangulation.steps))
