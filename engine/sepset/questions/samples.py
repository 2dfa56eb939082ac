"""Independent draws from the posterior. Each cluster chooses for all of them at once."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset.errors import LimitError, SepsetError
from sepset.model import Array, Gaussian, Model, Table, plain
from sepset.model.model import Evidence
from sepset.model.quadratic import eliminate
from sepset.model.rows import Places, state_type
from sepset.optional import imported
from sepset.passing.barren import barren_tables, without_barren
from sepset.passing.decoding import clusters_outwards
from sepset.passing.result import Result
from sepset.passing.solver import Progress
from sepset.questions.asking import Asking, at_once, memory_of, posed, solved
from sepset.questions.choices import (
    Decision,
    Picked,
    Share,
    decisions_of,
    named_states,
    share_logs,
    shares_of,
)
from sepset.text.reprs import tabled
from sepset.text.wording import counted

_BLOCK = 1 << 14
"""So many draws stay in the processor's cache while they are searched for."""
_WORKING_BYTES = 64
"""For each sample, beside its states: its row, its option, and what it takes to find them."""


@tabled
@dataclass(frozen=True, eq=False, repr=False)
class Draws(Mapping[str, NDArray[Any]]):
    """A column for each variable: its states' names, or its values. So they can serve as cases.

    `codes` has the same columns with each state as its position, which is how they are kept.
    """

    model: Model
    count: int
    codes: Mapping[str, NDArray[Any]]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return named_states(self.model, name, self.codes[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.codes)

    def __len__(self) -> int:
        return len(self.codes)

    def to_frame(self) -> Any:
        """As a pandas DataFrame, in which a discrete variable's column is categorical."""
        pandas, columns = imported("pandas", "to_frame"), dict(self.codes)
        for name in columns.keys() - self.model.continuous:
            states = self.model.variable(name).states
            columns[name] = pandas.Categorical.from_codes(columns[name], states)
        return pandas.DataFrame(columns)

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
    weights = Table((), np.array(share_logs(result))).probabilities
    lots = []
    for share, size in zip(shares_of(result), chance.multinomial(count, weights), strict=True):
        if size:
            lots.append((yield from _drawing(share, int(size), chance)))
    drawn = lots[0]
    if len(lots) > 1:
        order = chance.permutation(count)
        drawn = {n: np.concatenate([lot.pop(n) for lot in lots])[order] for n in list(drawn)}
    # What no evidence hangs from needs no tree, however wide the network is.
    children = (Decision.of_child(model.sizes, f) for f in reversed(barren_tables(model, ())))
    yield from _deciding(children, drawn, count, chance)
    return Draws(model, count, {name: drawn[name] for name in model.sizes})


sample = at_once("sample", sampling)


def _require_room(model: Model, count: int, memory: int) -> None:
    each = sum([state_type([size]).itemsize if size else 8 for size in model.sizes.values()])
    if count > (most := memory // (each + _WORKING_BYTES)):
        raise LimitError(
            f"The memory budget has room for {counted(most, 'sample')} of this model."
            " For more, draw several lots, each with its own seed."
        )


def _drawing(share: Share, count: int, chance: "np.random.Generator") -> Asking[Picked]:
    tree, drawn = (yield from share.solving()), Picked()
    yield from _deciding(decisions_of(tree, "sum"), drawn, count, chance)
    if tree.model.continuous:
        yield from _drawing_values(tree, drawn, count, chance)
    return share.widened(tree, drawn, count)


def _deciding(
    decisions: Iterable[Decision], drawn: Picked, count: int, chance: "np.random.Generator"
) -> Asking[None]:
    for decision in decisions:
        yield Progress(stage=f"Sampled {counted(len(drawn), 'variable')}")
        drawn.update(decision.states(_options(*decision.rows(drawn, count), chance)))


@np.errstate(invalid="ignore")
def _options(logs: Array, row_of: Places, chance: "np.random.Generator") -> Places:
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
    result: Result, drawn: Picked, count: int, chance: "np.random.Generator"
) -> Asking[None]:
    """A completed square w (x + r·later + offset)² is x's normal distribution, given the later."""
    model, clusters = result.model, list(result.clusters)
    for cluster, free in clusters_outwards(result._network):
        if free[0] not in model.continuous:
            continue
        yield Progress(stage=f"Sampled {counted(len(drawn), 'variable')}")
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
