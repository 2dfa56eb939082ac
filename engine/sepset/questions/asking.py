"""The exact run behind every question, and what becomes of a question that has no answer."""

from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar

from sepset.errors import ModelError, SepsetError
from sepset.independence import observed, reach
from sepset.model import Factor, Model, plain
from sepset.model.model import Evidence, known_values
from sepset.model.names import require_distinct
from sepset.passing.collector import collector_paused
from sepset.passing.options import Options
from sepset.passing.result import Result
from sepset.passing.slices import finished
from sepset.passing.solver import Progress, solving
from sepset.passing.verdict import Verdict

Asked = ParamSpec("Asked")
Found = TypeVar("Found")

Asking: TypeAlias = Generator[Progress, None, Found]
Budgets: TypeAlias = Mapping[str, Any]

BUDGETS = ("memory", "seconds")
"""The only options of a run that make sense for a question."""
NOISE = 1e-12
"""Beliefs that differ by less than this, in proportion, differ by rounding alone."""


class Unanswerable(SepsetError):
    """There is no posterior to ask about, as when the evidence is impossible."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict

    def __str__(self) -> str:
        return self.verdict.describe()


def at_once(name: str, sliced: Callable[Asked, Asking[Found]]) -> Callable[Asked, Found]:
    """The question as a plain function, with the generator's arguments and description."""

    @wraps(sliced, assigned=("__module__", "__doc__"))
    def ask(*arguments: Asked.args, **keywords: Asked.kwargs) -> Found:
        with collector_paused():
            return finished(sliced(*arguments, **keywords))

    ask.__name__ = ask.__qualname__ = name
    return ask


def posed(model: Model, evidence: Evidence | None, budgets: Budgets) -> Model:
    """The model under its evidence. Its drawn graphs go, as one may be named as the default is."""
    if unknown := budgets.keys() - BUDGETS:
        raise SepsetError(
            f"A question is always answered exactly, so it has no option {min(unknown)!r}."
            f" Try {', '.join(BUDGETS)}."
        )
    model = plain.instance(model, Model, "The model").observe(evidence)
    return Model(model.variables, model.factors, model.evidence) if model.graphs else model


def memory_of(budgets: Budgets) -> int:
    return Options.of(budgets).memory


def names_in(model: Model, variables: Iterable[Hashable] | Hashable) -> list[str]:
    """Some variables' names, checked. A lone name needs no list."""
    given = plain.texts(plain.one_or_more(variables), "The variables asked about")
    names = [model.variable(name).name for name in given]
    require_distinct(names, "The question", "variable")
    if not names:
        raise ModelError("The question needs at least one variable.")
    return names


def bearing_on(model: Model, names: Iterable[str]) -> Model:
    """A model with the same posterior of these variables, though not the same Z.

    A table that the evidence cuts off goes, unless it has a zero, which may rule the evidence out.
    """
    if not model.evidence:
        return model
    near = {*names, *(reach(model, {*names} - known_values(model).keys()) - observed(model))}
    factors = [
        factor
        for factor in model.factors
        if not (
            isinstance(factor, Factor) and near.isdisjoint(factor.scope) and factor.values.all()
        )
    ]
    held = near.union(model.evidence, model.continuous, *[factor.scope for factor in factors])
    return Model([v for v in model.variables if v.name in held], factors, model.evidence)


def for_ranking(number: float) -> float:
    """Without its last digits, so that rounding never decides a tie."""
    return float(f"{number:.10g}")


def solved(model: Model, **options: Any) -> Asking[Result]:
    result = yield from solving(model, **options)
    if result.status != "exact":
        raise Unanswerable(result.verdict)
    return result
