"""The cases and their weights, from a file or from memory, a batch at a time."""

import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sepset.errors import ModelError
from sepset.formats.case_reading import CaseChunk, WeightReader, opened_cases, unused_columns
from sepset.learning.tally import WeightedCases
from sepset.model import Model, plain
from sepset.passing.cases import Cases

_CELLS_AT_ONCE = 200_000


def from_file(
    model: Model,
    path: str | os.PathLike[str],
    weights: Any,
    encoding: str | None,
    remark: Callable[[str], None],
) -> Iterator[WeightedCases]:
    with opened_cases(path, model, remark, encoding) as file:
        weigh = None
        if weights is not None:
            weigh = WeightReader(file.others, plain.text(weights, "The column of weights"))
        if unused := unused_columns([o for o in file.others if not weigh or o != weigh.heading]):
            remark(unused)
        for chunk in file:
            counts = weigh(chunk) if weigh else np.ones(len(chunk.cases))
            yield WeightedCases(chunk.cases, counts, np.array(chunk.lines))


def from_memory(
    model: Model, given: Any, weights: Any, remark: Callable[[str], None]
) -> Iterator[WeightedCases]:
    if isinstance(heading := weights, str):
        columns = plain.by_name(given, "The table of cases")
        if (weights := columns.pop(heading, None)) is None:
            raise ModelError(f"The cases have no column {heading!r}.")
        given = given.drop(columns=heading) if hasattr(given, "iloc") else columns
    cases = given.cases if isinstance(given, CaseChunk) else Cases.of(model, given)
    if cases.rest is not None and (unused := unused_columns([*map(str, cases.rest.columns)])):
        remark(unused)
    places = np.array(given.lines) if isinstance(given, CaseChunk) else np.arange(len(cases))
    counts = (
        np.ones(len(cases)) if weights is None else plain.frozen_numbers(weights, "The weights")
    )
    if counts.shape != (len(cases),) or (counts < 0).any():
        raise ModelError(
            f"The weights must be {len(cases):,} numbers from 0 up, one for each case."
        )
    step = _CELLS_AT_ONCE // (len(cases.columns) + 1) + 1
    for rows in (slice(start, start + step) for start in range(0, len(cases), step)):
        yield WeightedCases(cases[rows], counts[rows], places[rows])
