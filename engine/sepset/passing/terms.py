"""Factors and evidence, as a run takes them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sepset.limits import MAX_LOG
from sepset.model import AnyFactor, Array, Potential, Table
from sepset.model.factors import MOST_TWIN_CELLS, NO_VALUES
from sepset.passing.kernel.algebra import Algebra
from sepset.passing.kernel.gaussians import Gaussians
from sepset.passing.kernel.tables import Tables
from sepset.passing.options import Reduction

ALGEBRAS: Mapping[tuple[Reduction, bool], Algebra] = {
    ("sum", False): Tables(np.add),
    ("max", False): Tables(np.maximum),
    ("sum", True): Gaussians(integrate=True),
    ("max", True): Gaussians(integrate=False),
}
"""By reduction, and by whether the variables are continuous."""


class Term(NamedTuple):
    """A factor, or the evidence on the variable `name`, over the variables that are not fixed.

    A wide sparse table or parity check has no `values`. It is its `form`.
    """

    name: str
    scope: tuple[str, ...]
    values: Array
    continuous: bool = False
    is_evidence: bool = False
    form: Table | None = None

    @property
    def algebra(self) -> Algebra:
        return ALGEBRAS["sum", self.continuous]

    @property
    def potential(self) -> Potential:
        if self.continuous:
            return self.algebra.potential(self.scope, (), self.values, 0.0)
        return self.table

    @property
    @np.errstate(divide="ignore")
    def table(self) -> Table:
        """The potential of a discrete term."""
        return self.form or Table(self.scope, np.asarray(np.log(self.values)))

    @property
    def log_value(self) -> float:
        """Of a term that has no variables left."""
        return self.form.log_total if self.form else self.algebra.log_value(self.values)

    @property
    def has_zero(self) -> bool:
        if self.form:
            return self.form.row_count < math.prod(self.form.shape)
        return not (self.continuous or self.values.all())

    def given(self, fixed: Mapping[str, float]) -> "Term":
        if fixed.keys().isdisjoint(self.scope):
            return self
        if self.form:
            return term_of(self.name, self.form.given(fixed))
        scope = tuple([name for name in self.scope if name not in fixed])
        values = self.algebra.condition(self.values, self.scope, fixed)
        return Term(self.name, scope, values, self.continuous, self.is_evidence)


def factor_term(factor: AnyFactor) -> Term:
    if (values := factor.kernel_values) is NO_VALUES:
        return Term(factor.name, factor.scope, values, form=factor.potential)
    return Term(factor.name, factor.scope, values, factor.continuous)


def term_of(name: str, table: Table) -> Term:
    """Any table as a term, whatever its range. A small one gets values, if they can hold it."""
    term = Term(name, table.scope, NO_VALUES, form=table)
    if math.prod(table.shape) > MOST_TWIN_CELLS or len(table.scope) > 32:
        return term
    first, *others = dense_terms([term])
    return term if others else first


def dense_terms(terms: Sequence[Term]) -> Sequence[Term]:
    """Terms with values. One that is beyond a double's range is taken as several equal roots."""
    dense = []
    for term in terms:
        if term.form is None:
            dense.append(term)
            continue
        logs = np.asarray(term.form.logs + term.form.log_scale)
        roots = 1 + int(np.abs(logs[logs > -math.inf]).max(initial=0) // MAX_LOG)
        dense += [Term(term.name, term.scope, np.asarray(np.exp(logs / roots)))] * roots
    return dense
