"""Independent draws from the posterior. Each cluster chooses for all of them at once."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset.errors import LimitError, SepsetError
from sepset.model import Array, Gaussian, Model, plain
from sepset.model.model import Evidence
from sepset.model.quadratic import eliminate
from sepset.passing.barren import barren_tables, without_barren
from sepset.passing.result import Result
from sepset.passing.solver import Progress
from sepset.questions.asking import Asking, at_once, memory_of, posed, solved
from sepset.questions.choices import Decision, Picks, choices_of, clusters_outwards, position_type
from sepset.text.wording import counted

_BLOCK = 1 << 14
"""So many draws stay in the processor's cache while they are searched for."""
_WORKING_BYTES = 64
"""For each sample, beside its states: its row, its option, and what it takes to find them."""


@dataclass(frozen=True, eq=False, repr=False)
class Draws(Mapping[str, NDArray[Any]]):
    """A column for each variable: its states' names, or its values. So they can serve as cases.

    `codes` has the same columns with each state as its position, which is how they are kept.
    """

    model: Model
    count: int
    codes: Mapping[str, NDArray[Any]]

    def __getitem__(self, name: str) -> NDArray[Any]:
        codes, states = self.codes[name], self.model.variable(name).states
        return np.array(states, object)[codes] if states else codes

    def __iter__(self) -> Iterator[str]:
        return iter(self.codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"{counted(self.count, 'sample')} of {counted(len(self), 'variable')}"


def sampling(
    model: Model, count: int, *, evidence: Evidence | None = None, seed: int = 0, **budgets: Any
) -> Asking[Draws]:
    """`count` independent samples of every variable, given the evidence."""
    model = posed(model, evidence, budgets)
    count = plain.whole_number(count, "The number of samples")
    if count < 1:
        raise SepsetError(f"The number of samples must be at least 1, not {count}.")
    _require_room(model, count, memory_of(budgets))
    chance = np.random.default_rng(plain.whole_number(seed, "The seed") % 2**64)
    result = yield from solved(without_barren(model, ()), **budgets)
    drawn: dict[str, NDArray[Any]] = {}
    # What no evidence hangs from needs no tree, however wide the network is.
    children = (Decision.of_child(model.sizes, f) for f in reversed(barren_tables(model, ())))
    for choice in chain(choices_of(result), children):
        yield Progress(len(drawn), len(model.sizes), 0, None)
        drawn.update(choice.states(_options(*choice.rows(drawn, count), chance)))
    if model.continuous:
        yield from _drawing_values(result, drawn, count, chance)
    return Draws(model, count, {name: drawn[name] for name in model.sizes})


sample = at_once("sample", sampling)


def _require_room(model: Model, count: int, memory: int) -> None:
    each = sum([position_type(size).itemsize if size else 8 for size in model.sizes.values()])
    if count > (most := memory // (each + _WORKING_BYTES)):
        raise LimitError(
            f"The memory budget has room for {counted(most, 'sample')} of this model."
            " For more, draw several lots, each with its own seed."
        )


@np.errstate(invalid="ignore")
def _options(logs: Array, row_of: Picks, chance: "np.random.Generator") -> Picks:
    """For each sample, the first option at which its row's running total passes a random level.

    One of weight 0 is never the first. A row of nothing but those is never reached.
    """
    width = logs.shape[1]
    logs -= logs.max(1, keepdims=True)
    totals = np.exp(logs, out=logs).cumsum(1, out=logs)
    totals /= totals[:, -1:].copy()
    flat, options = totals.ravel(), np.empty(len(row_of), np.intp)
    for start in range(0, len(row_of), _BLOCK):
        first = row_of[start : start + _BLOCK] * width
        levels, at, span = chance.random(len(first)), first.copy(), width
        # A binary search without branches, in every row at once.
        while half := span // 2:
            at += (flat[half - 1 :].take(at) <= levels) * half
            span -= half
        options[start : start + _BLOCK] = at - first
    return options


def _drawing_values(
    result: Result, drawn: dict[str, NDArray[Any]], count: int, chance: "np.random.Generator"
) -> Asking[None]:
    """A completed square w (x + r·later + offset)² is x's normal distribution, given the later."""
    model, clusters = result.model, list(result.clusters)
    for name, seen in model.evidence.items():
        if name in model.continuous:
            drawn[name] = np.full(count, seen)
    for cluster, free in clusters_outwards(result):
        if free[0] not in model.continuous:
            continue
        yield Progress(len(drawn), len(model.sizes), 0, None)
        belief = result.cluster_belief(clusters[cluster])
        assert isinstance(belief, Gaussian)
        scope = [*free, *(name for name in belief.scope if name not in free)]
        with np.errstate(all="ignore"):
            squares, _ = eliminate(belief.reordered(scope).quadratic, len(free))
        for axis in reversed(range(len(free))):
            *row, offset, weight = squares[axis, axis + 1 :, 0].tolist()
            later = zip(row, scope[axis + 1 :], strict=True)
            means = -offset - sum(r * drawn[name] for r, name in later if r)
            drawn[free[axis]] = means + chance.standard_normal(count) / math.sqrt(weight)
