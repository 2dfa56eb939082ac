"""Results, and the answers to questions. A number that may not be exact has ≈ before it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from sepset.checks import Finding
from sepset.compare import Comparison, Row
from sepset.display.sheets import (
    MOST_COLUMNS,
    ShownAbreast,
    ShownPart,
    ShownTable,
    narrowed,
    parts_of,
    qualified,
)
from sepset.learning import Learnt
from sepset.model import Normal
from sepset.passing.answers import Answers, ExpectedCounts
from sepset.passing.decoding import Assignment
from sepset.passing.result import Result, written_choice
from sepset.questions import Draws, Influence, Information, Sensitivity
from sepset.questions.choices import named_states
from sepset.text.reprs import ShownList
from sepset.text.wording import counted, equations, listed, written_mean, written_probability

_MOST_CASES, _MOST_TABLES = 10, 4
_SETTLED = ("exact", "contradiction")


@parts_of.register
def _result(result: Result) -> Iterator[ShownPart]:
    is_exact, marginals = result.status == "exact", result.marginals

    def row(name: str) -> list[str]:
        marginal = marginals[name]
        if isinstance(marginal, Normal):
            mean = written_mean(marginal.mean, marginal.deviation)
            pairs = [("mean", mean), ("variance", f"{marginal.variance:.6g}")]
        else:
            states = result.model.variable(name).states[: MOST_COLUMNS + 1]
            pairs = [(s, written_probability(p, 4)) for s, p in zip(states, marginal, strict=False)]
        return [name, *narrowed([f"{of}: {qualified(figure, is_exact)}" for of, figure in pairs])]

    yield from result.headlines()
    if (best := result.map) is not None:
        rows = ([name, written_choice(best[name], marginals.get(name))] for name in best)
        yield ShownTable(["variable", "best" if is_exact else "guess"], rows, len(best), 2)
    elif marginals:
        yield ShownTable([], map(row, marginals), len(marginals), MOST_COLUMNS + 2)


@parts_of.register
def _answers(answers: Answers) -> Iterator[ShownPart]:
    def corner(columns: Any) -> Any:
        """The first cases of the first variables."""
        if not hasattr(columns, "items"):
            return None if columns is None else columns[:_MOST_CASES]
        return {name: cells[:_MOST_CASES] for name, cells in islice(columns.items(), MOST_COLUMNS)}

    fields = "status", "marginals", "log10_z", "map", "log10_map"
    first = replace(answers, **{name: corner(getattr(answers, name)) for name in fields})
    headings, columns = zip(*first.columns()[: MOST_COLUMNS + 1], strict=True)
    rows = (
        [str(case), *narrowed([_entry(cell, cells[0] in _SETTLED) for cell in cells])]
        for case, cells in enumerate(zip(*columns, strict=True))
    )
    yield f"The answers to {counted(len(answers), 'case')}."
    yield ShownTable(["case", *narrowed(headings)], rows, len(answers), 2)


def _entry(cell: object, is_exact: bool) -> str:
    if not isinstance(cell, float):
        return "–" if cell is None else str(cell)
    return "–" if math.isnan(cell) else qualified(f"{cell:z.6g}", is_exact)


@parts_of.register
def _counts(counts: ExpectedCounts) -> Iterator[ShownPart]:
    is_exact = all(status in _SETTLED for status in set(counts.status.tolist()))
    rows = (
        [name, *narrowed([_entry(cell, is_exact) for cell in cells.flat[: MOST_COLUMNS + 1]])]
        for name, cells in counts.tables.items()
    )
    cases = counted(len(counts.status), "case")
    yield f"Expected counts over {cases}, with the last variable fastest."
    yield ShownTable([], rows, len(counts.tables))


@parts_of.register
def _draws(draws: Draws) -> Iterator[ShownPart]:
    names = list(islice(draws, MOST_COLUMNS + 1))
    columns = [named_states(draws.model, n, draws.codes[n][:_MOST_CASES]).tolist() for n in names]
    rows = (narrowed([_entry(cell, True) for cell in row]) for row in zip(*columns, strict=True))
    yield f"{draws!r}."
    yield ShownTable(narrowed(names), rows, draws.count, 0)


@parts_of.register
def _learnt(learnt: Learnt) -> Iterator[ShownPart]:
    yield from repr(learnt).splitlines()
    yield ShownAbreast(parts_of(learnt.model.factor(name)) for name in learnt.tables[:_MOST_TABLES])
    if hidden := learnt.tables[_MOST_TABLES:]:
        yield f"The model also has {listed(hidden)}."


@parts_of.register
def _information(information: Information) -> Iterator[ShownPart]:
    target, entropy, bits = information
    yield f"What each variable would tell about {target}, whose entropy is {entropy:.6g} bits."
    yield ShownTable(["variable", "bits"], ([n, f"{b:.6g}"] for n, b in bits.items()), len(bits))


@parts_of.register
def _sensitivity(found: Sensitivity) -> Iterator[ShownPart]:
    yield f"p({found.target} = {found.state}) = {found.probability:.6g}. The strongest entries:"
    yield _influences(found.strongest())


def _influences(entries: Sequence[Influence]) -> ShownTable:
    rows = (
        [factor, equations(states), *(f"{number:.6g}" for number in numbers)]
        for factor, states, *numbers in entries
    )
    return ShownTable(Influence._fields, rows, len(entries), 2)


@parts_of.register
def _assignment(assignment: Assignment) -> Iterator[ShownPart]:
    states, log10_value = assignment
    yield f"An assignment of log10 value {log10_value:.6g}."
    rows = ([name, written_choice(state, None)] for name, state in states.items())
    yield ShownTable(["variable", "state"], rows, len(states), 2)


def _ranking(ranked: Sequence[Assignment]) -> ShownTable:
    names = list(islice(ranked[0].states, MOST_COLUMNS + 1))
    rows = (
        [*narrowed([written_choice(states[name], None) for name in names]), f"{log10_value:.6g}"]
        for states, log10_value in ranked
    )
    return ShownTable([*narrowed(names), "log10 value"], rows, len(ranked), len(names))


@parts_of.register(ShownList)
def _list(members: Sequence[Any]) -> Iterator[ShownPart]:
    match members[:1]:
        case [Assignment()]:
            yield _ranking(members)
        case [Influence()]:
            yield _influences(members)
        case [Finding()]:
            rows = ([finding.kind, finding.describe()] for finding in members)
            yield ShownTable(["finding", ""], rows, len(members), 2)
        case _:
            yield repr(members)


@parts_of.register
def _comparison(comparison: Comparison) -> Iterator[ShownPart]:
    def cells(row: Row) -> list[str]:
        errors = map(row.error_text, (row.largest_error, row.mean_error))
        return [row.label, row.status, row.sweeps_text, *errors, row.note]

    head = ["graph", "status", "sweeps", "largest error", "mean error", ""]
    yield ShownTable(head, map(cells, comparison.rows), len(comparison.rows), 2)
