"""The way to an exact answer: a smaller model, its tree, and any variables to condition on."""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from sepset import limits
from sepset.builders.elimination import COSTLY_CELLS, better_orderings, greedy_orderings
from sepset.builders.junction_tree import CliqueTree
from sepset.builders.leaves import peeled
from sepset.builders.purge_and_merge import merging_in_slices
from sepset.errors import LimitError
from sepset.model import Cluster, ClusterGraph, Factor, Model
from sepset.model.candidates import Candidates, constraints
from sepset.model.narrowing import IMPOSSIBLE, Narrowed, narrowed
from sepset.passing.exact.budget import Estimate, TreeBudget, cells_in, rows_in
from sepset.passing.exact.cutset import conditioning
from sepset.passing.options import Options
from sepset.passing.plan import RunPlan
from sepset.passing.problem import Problem, on_graph, on_junction_tree
from sepset.passing.result import Result
from sepset.passing.slices import Progress, relayed
from sepset.text.wording import counted

_CHEAP_CELLS = 100_000_000
_CELLS_PER_FACTOR = 50_000
"""Making a model smaller takes a fifth as long as this many cells, for each of its factors."""
_CELLS_PER_SPARSE_FACTOR = 5000
_TIGHT = 0.8
"""Purge-and-merge goes first if zeros account for this share of the variables' bits."""
_SLOW_SECONDS = 2.0
"""It is also tried before a tree that would take this long."""
_MERGING_SECONDS, _MERGING_SHARE = 5.0, 1 / 120
"""Nothing foretells its end, so it gets this long, or this share of the time budget if more."""
_BYTES_PER_ROW = 250
_MOST_MOVES, _MOVES_PER_SECOND_ALLOWED = 3_000_000, 100_000
_MOST_GAINED = 1e5
"""No search has been seen to make a tree this many times as cheap as the greedy one."""


@dataclass(frozen=True, eq=False)
class ExactRoute:
    """`tree` is a graph for the `narrowed` model, or else an order of all of it but the `cutset`.

    Only an order has an `estimate`: by the time that sparse tables are a tree, the work is done.
    """

    narrowed: Narrowed
    tree: ClusterGraph | Sequence[str]
    cutset: tuple[str, ...] = ()
    estimate: Estimate | None = None

    @property
    def stages(self) -> list[str]:
        """In words, what has made the model smaller."""
        stages = []
        if self.narrowed.model is not self.narrowed.whole:
            is_merged = isinstance(self.tree, ClusterGraph)
            stages.append("purge-and-merge" if is_merged else "ruling out states")
        if self.cutset:
            stages.append(f"conditioning on {counted(len(self.cutset), 'variable')}")
        return stages

    def choices(self) -> Iterator[dict[str, int]]:
        """Each assignment of the cutset, by positions among the narrowed model's states."""
        states = product(*[range(self.narrowed.model.sizes[name]) for name in self.cutset])
        return (dict(zip(self.cutset, each, strict=True)) for each in states)

    def part(self, choice: Mapping[str, int]) -> Narrowed:
        kept = {name: [at] for name, at in choice.items()}
        return self.narrowed.further(kept) if kept else self.narrowed

    def parts(self) -> Iterator[Narrowed]:
        """A model for each choice. Between them, they have every assignment, and all one tree."""
        return map(self.part, self.choices())

    def solving(self, part: Narrowed, options: Options) -> Generator[Progress, None, Result]:
        """Always in two passes, which is what was estimated, and makes every part exact."""
        options = Options(options.reduction, memory=options.memory)
        return RunPlan(self.problem(part, options.memory), options).solving()

    def reported(self, done: int, within: Progress) -> Progress:
        """After so many parts. The messages of all of them count as one sweep."""
        if self.estimate is None:
            return within
        parts, seconds = self.estimate.parts, self.estimate.seconds
        stage = f"Conditioning on {counted(len(self.cutset), 'variable')}" if self.cutset else ""
        each = within.messages_per_sweep or 1
        return Progress(done * each + within.messages, parts * each, 0, None, stage, seconds)

    def problem(self, part: Narrowed, memory: int) -> Problem:
        if isinstance(self.tree, ClusterGraph):
            return on_graph(part.model, self.tree)
        return on_junction_tree(part.model, memory, order=self.tree)


def cheap_cells(model: Model, options: Options) -> float:
    """Up to this many, a greedy tree is solved before a route could be found."""
    dense = [factor.values.size for factor in model.factors if isinstance(factor, Factor)]
    if len(dense) < len(model.factors) and _has_compact_factors(model):
        cells = _CELLS_PER_SPARSE_FACTOR * (20 + len(model.factors))
    else:
        cells = max(_CHEAP_CELLS, _CELLS_PER_FACTOR * len(model.factors))
    # No tree is smaller than the factors are.
    return min(cells + 2 * sum(dense), cells_in(options.seconds) / 10)


def routing(model: Model, options: Options) -> Generator[Progress, None, ExactRoute]:
    """Find a route within the budgets of time and memory, or else refuse."""
    yield Progress(stage="Ruling out states")
    if _has_compact_factors(model) and (route := _as_it_is(model, options)):
        return route
    tightness, trial = _tightness(model), max(_MERGING_SECONDS, _MERGING_SHARE * options.seconds)
    if tightness >= _TIGHT and (route := (yield from _merging(model, options, trial))):
        return route
    candidates = Candidates(model)
    if not candidates.are_possible:
        return ExactRoute(Narrowed(model, IMPOSSIBLE, {}), ())
    smaller = narrowed(model, candidates.kept())
    may_merge = 0 < tightness < _TIGHT
    ordering = relayed(_ordering(smaller, options), lambda _: Progress(stage="Choosing an order"))
    try:
        dense: ExactRoute = yield from ordering
    except LimitError as refusal:
        if may_merge and (route := (yield from _merging(model, options, trial / 2))):
            return route
        if tightness:
            merging = "Purge-and-merge reached no tree in the memory and time that it had."
            raise LimitError(f"{merging} {refusal}") from None
        raise
    if may_merge and dense.estimate and dense.estimate.seconds > _SLOW_SECONDS:
        seconds = min(dense.estimate.seconds / 10, trial / 2)
        return (yield from _merging(model, options, seconds)) or dense
    return dense


def _ordering(smaller: Narrowed, options: Options) -> Generator[None, None, ExactRoute]:
    model, budget = smaller.model, TreeBudget(smaller.model, options)
    sizes = {name: size for name, size in model.sizes.items() if size or name not in model.evidence}
    scopes = [[name for name in factor.scope if name in sizes] for factor in model.factors]
    yield
    hopeless = min(_MOST_GAINED * cells_in(options.seconds) + COSTLY_CELLS, 1e30)
    for best in greedy_orderings(sizes, scopes, hopeless):  # noqa: B007
        yield
    if best.cells > hopeless:
        widest = max([step.clique for step in best.steps], key=len)
        least = budget.estimate(CliqueTree([widest], [], []), sizes, [])
        raise budget.refusal(least, least.seconds, is_least=True)
    moves = min(_MOST_MOVES, _MOVES_PER_SECOND_ALLOWED * options.seconds)
    for best in better_orderings(sizes, scopes, best, moves):  # noqa: B007, B020
        yield
    cutset, order, cost = yield from conditioning(sizes, scopes, best, budget, moves)
    return ExactRoute(smaller, order, cutset, cost)


def _merging(
    model: Model, options: Options, seconds: float
) -> Generator[Progress, None, ExactRoute | None]:
    """None if purge-and-merge has no tree in this time, or no room for its rows."""
    most_rows = min(limits.MAX_ROWS, options.memory // _BYTES_PER_ROW)
    work = rows_in(min(seconds, options.seconds))
    try:
        for step in merging_in_slices(model, most_rows, work):  # noqa: B007
            yield Progress(stage="Purging and merging")
        assert step
        is_possible = step.kind == "tree"
        return _fitting(ExactRoute(step.narrowed, step.graph if is_possible else ()), options)
    except LimitError:
        return None


def _as_it_is(model: Model, options: Options) -> ExactRoute | None:
    """The factors' own scopes, if they make a forest. Then none of them need be made dense."""
    held = {name for factor in model.factors for name in factor.scope}
    scopes = [(f"factor {f.name}", f.scope, (f.name,)) for f in model.factors]
    lone = [(f"variable {name}", (name,), ()) for name in model.sizes if name not in held]
    clusters = [Cluster(*cluster) for cluster in scopes + lone]
    edges, loops = peeled({cluster.name: cluster.scope for cluster in clusters})
    if loops:
        return None
    graph = ClusterGraph("junction-tree", clusters, edges).vouched_for(model.outline)
    every = {name: range(size) for name, size in model.sizes.items() if size}
    return _fitting(ExactRoute(Narrowed(model, model, every), graph), options)


def _fitting(route: ExactRoute, options: Options) -> ExactRoute | None:
    cost = route.problem(route.narrowed, options.memory).cost
    return route if cost.bytes <= options.memory else None


def _has_compact_factors(model: Model) -> bool:
    return not all(isinstance(f, Factor) or f.continuous for f in model.factors)


def _tightness(model: Model) -> float:
    """The bits that the zeros take away, over those that the variables have."""
    if model.continuous:
        return 0.0
    taken = sum(
        len(factors) * (math.log(math.prod(table.shape)) - math.log(rows or 1))
        for table, rows, factors in constraints(model)
    )
    return taken / (sum(map(math.log, model.sizes.values())) or 1)
