"""Variable elimination on the graph alone: the cliques that an order makes, and good orders."""

import heapq
import math
import random
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from sepset.builders.annealing import ProductTree
from sepset.builders.families import maximal_clusters
from sepset.builders.separators import stagings
from sepset.errors import ModelError
from sepset.model import Cluster, Model
from sepset.model.cost import cell_count


class Elimination(NamedTuple):
    """A variable, its neighbours when it went, and the edges that it left among them."""

    variable: str
    neighbours: tuple[str, ...]
    fill: tuple[tuple[str, str], ...]

    @property
    def clique(self) -> tuple[str, ...]:
        return (self.variable, *self.neighbours)


class Heuristic(NamedTuple):
    """A greedy order.

    `score` maps a variable's fill, degree and table bits to a key. The lowest goes next. If
    `weighted`, a fill edge counts as the product of its ends' sizes.
    """

    score: Callable[[int, int, int], tuple[int, int]]
    weighted: bool = False


HEURISTICS: Mapping[str, Heuristic] = {
    "min-fill": Heuristic(lambda fill, degree, bits: (fill, bits)),
    "weighted-min-fill": Heuristic(lambda fill, degree, bits: (fill, bits), weighted=True),
    "min-size": Heuristic(lambda fill, degree, bits: (bits, fill)),
    "min-degree": Heuristic(lambda fill, degree, bits: (degree, fill)),
}


class InteractionGraph:
    """Variables, joined where they share a factor, as elimination changes them.

    Scores are kept up to date edge by edge, so that a hub is not rescored for each spoke.
    Ties go to the variable that is earlier in `sizes`. One with a later stage waits for the others.

    >>> square = InteractionGraph(dict.fromkeys("ABCD", 2), ["AB", "BC", "CD", "DA"])
    >>> square.eliminate(square.best())
    Elimination(variable='A', neighbours=('B', 'D'), fill=(('B', 'D'),))
    """

    def __init__(
        self,
        sizes: Mapping[str, int],
        scopes: Iterable[Collection[str]],
        heuristic: str = "min-fill",
        stages: Mapping[str, int] = {},
    ) -> None:
        if heuristic not in HEURISTICS:
            raise ModelError(f"There is no heuristic {heuristic!r}. Try {', '.join(HEURISTICS)}.")
        self._score, weighted = HEURISTICS[heuristic]
        self._stages = stages
        self._rank = {name: rank for rank, name in enumerate(sizes)}
        self._weight = {name: size or 1 if weighted else 1 for name, size in sizes.items()}
        # Whole thousandths of a bit, as sums of floats would depend on the order of a set.
        self._bits = {name: int(1000 * math.log2(size or 2)) for name, size in sizes.items()}
        self.neighbours: dict[str, set[str]] = {name: set() for name in sizes}
        self._fill = dict.fromkeys(sizes, 0)
        self._around = dict.fromkeys(sizes, 0)
        self._table_bits = dict(self._bits)
        joining = [tuple(scope) for scope in scopes if len(scope) > 1]
        self._start_from(max(joining, key=len, default=()))
        for scope in joining:
            self._connect(scope, set())
        self._entries = {name: self._entry(name) for name in sizes}
        self._queue = sorted(self._entries.values())

    @classmethod
    def of(cls, model: Model, heuristic: str = "min-fill") -> "InteractionGraph":
        return cls(model.sizes, [factor.scope for factor in model.factors], heuristic)

    def best(self) -> str:
        """The variable that the heuristic would eliminate next."""
        queue = self._queue
        while self._entries.get(name := queue[0][-1]) is not queue[0]:
            heapq.heappop(queue)
        return name

    def eliminate(self, variable: str) -> Elimination:
        """Join the variable's neighbours to each other, and remove it."""
        if variable not in self.neighbours:
            raise ModelError(f"There is no variable {variable!r} left to eliminate.")
        changed = self.neighbours[variable].copy()
        others = tuple(sorted(changed, key=self._rank.__getitem__))
        added = tuple(self._connect(others, changed)) if self._fill[variable] else ()
        neighbours, weights, fill, around = self.neighbours, self._weight, self._fill, self._around
        weight, bits, within = weights[variable], self._bits[variable], around[variable]
        for other in others:
            neighbours[other].remove(variable)
            around[other] -= weight
            self._table_bits[other] -= bits
            fill[other] -= weight * (around[other] - within + weights[other])
        del neighbours[variable], self._entries[variable]
        changed.discard(variable)
        for other in changed:
            self._entries[other] = entry = self._entry(other)
            heapq.heappush(self._queue, entry)
        return Elimination(variable, others, added)

    def eliminations(self) -> Iterator[Elimination]:
        """Follow the heuristic until no variable is left."""
        while self.neighbours:
            yield self.eliminate(self.best())

    def _start_from(self, clique: Sequence[str]) -> None:
        """The first clique has no fill to keep count of, which edge by edge takes cubic time."""
        weight = sum([self._weight[name] for name in clique])
        bits = sum([self._bits[name] for name in clique])
        for name in clique:
            self.neighbours[name].update(clique)
            self.neighbours[name].remove(name)
            self._around[name], self._table_bits[name] = weight - self._weight[name], bits

    def _connect(self, names: Sequence[str], changed: set[str]) -> list[tuple[str, str]]:
        """Add the edges that make these a clique, and note whose fill that lowers."""
        neighbours, weight, fill, around = self.neighbours, self._weight, self._fill, self._around
        bits, table_bits, added = self._bits, self._table_bits, []
        for position, one in enumerate(names, 1):
            near = neighbours[one]
            for other in names[position:]:
                if other in near:
                    continue
                far, shared = neighbours[other], 0
                for name in near & far:
                    fill[name] -= weight[one] * weight[other]
                    shared += weight[name]
                    changed.add(name)
                fill[one] += weight[other] * (around[one] - shared)
                fill[other] += weight[one] * (around[other] - shared)
                around[one] += weight[other]
                around[other] += weight[one]
                table_bits[one] += bits[other]
                table_bits[other] += bits[one]
                near.add(other)
                far.add(one)
                added.append((one, other))
        return added

    def _entry(self, name: str) -> tuple[int, int, int, int, str]:
        degree = len(self.neighbours[name])
        first, second = self._score(self._fill[name], degree, self._table_bits[name])
        return self._stages.get(name, 0), first, second, self._rank[name], name


def eliminations(model: Model, order: str | Iterable[str] | None = None) -> list[Elimination]:
    """Eliminate every variable: by a heuristic, in a given order, or in the best order found.

    Min-fill finishes an order that leaves variables out.
    """
    if order is None:
        return cheapest_eliminations(model.sizes, [factor.scope for factor in model.factors])
    if isinstance(order, str):
        return list(InteractionGraph.of(model, order).eliminations())
    graph = InteractionGraph.of(model)
    return [*map(graph.eliminate, order), *graph.eliminations()]


COSTLY_CELLS = 25_000_000
"""From here a tree may not fit in a gigabyte, and more than greed is worth its time."""
_CELLS_PER_EFFORT = 10_000
"""Greedy attempts are worth a unit of effort for this many cells of the best tree so far."""
_MOST_ATTEMPTS, _STEPS_PER_SLICE = 60, 100
_CELLS_PER_MOVE = 300
"""Annealing is worth a move for this many cells, and so takes a fraction of the solve's time."""
_FIRST_MOVES_PER_FACTOR = 100
_BUILDER_MOVES = 1_000_000
"""About a second."""
_MOST_ANNEALED_CELLS, _MOST_ANNEALED_VARIABLES = 1e30, 3000


class Ordering(NamedTuple):
    """Eliminations, and the cells of their cliques. One that was given up has steps missing."""

    steps: list[Elimination]
    cells: int

    @property
    def variables(self) -> list[str]:
        return [step.variable for step in self.steps]


def cheapest_eliminations(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]], hopeless: float = math.inf
) -> list[Elimination]:
    """The best order found, in a time in proportion to its tree's cost.

    If the first attempt passes `hopeless` cells, the result stops short at the step that did.
    """
    *_, best = greedy_orderings(sizes, scopes, hopeless)
    if COSTLY_CELLS < best.cells <= hopeless:
        *_, best = better_orderings(sizes, scopes, best, _BUILDER_MOVES)
    return best.steps


def greedy_orderings(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]], hopeless: float = math.inf
) -> Iterator[Ordering]:
    """Try heuristics, then shuffled ties. An attempt is given up once it is `hopeless`.

    It yields between slices, and last the best.
    """
    attempts = _attempts(sizes, scopes)
    for best in _growing(next(attempts).eliminations(), sizes, hopeless):
        yield best
    latest, effort = best, 0
    while best.cells <= hopeless:
        spent = sum([4 + len(step.neighbours) + len(step.fill) for step in latest.steps])
        effort += spent
        worth = min(best.cells, 4 * COSTLY_CELLS) // _CELLS_PER_EFFORT
        if effort + spent > worth or not (graph := next(attempts, None)):
            break
        for latest in _growing(graph.eliminations(), sizes, best.cells):  # noqa: B007
            yield best
        yield (best := min(best, latest, key=_cells))


def better_orderings(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]], best: Ordering, moves: float
) -> Iterator[Ordering]:
    """Sweep, separate and then anneal, for at most so many moves. It yields the best so far."""
    yield best
    rank = {name: place for place, name in enumerate(sizes)}
    neighbours = InteractionGraph(sizes, scopes).neighbours
    graph = {name: sorted(near, key=rank.__getitem__) for name, near in neighbours.items()}
    for stages in stagings(graph):
        steps = InteractionGraph(sizes, scopes, "weighted-min-fill", stages).eliminations()
        for found in _growing(steps, sizes, best.cells):  # noqa: B007
            yield best
        yield (best := min(best, found, key=_cells))
    yield from annealed_orderings(sizes, scopes, best, moves)


def annealed_orderings(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]], best: Ordering, moves: float
) -> Iterator[Ordering]:
    """Anneal the hard end of an order, each time for twice as long, while that is worth it."""
    yield best
    if len(best.steps) < len(sizes) or best.cells > _MOST_ANNEALED_CELLS:
        return
    easy, hard, left = _hard_end(sizes, scopes, best.steps)
    hard_cells = sum([_step_cells(step, sizes) for step in best.steps if step.variable in hard])
    if 2 * hard_cells < best.cells:
        return
    length, made, fruitless = _FIRST_MOVES_PER_FACTOR * len(left), 0, 0
    while left and fruitless < 3 and made + length <= min(moves, best.cells / _CELLS_PER_MOVE):
        tree = ProductTree(sizes, left, list(hard))
        for _ in tree.annealing(length, seed=made):
            yield best
        for found in orderings(sizes, scopes, easy + tree.order()):  # noqa: B007
            yield best
        if found.cells < best.cells:
            best, hard, fruitless = found, dict.fromkeys(tree.order()), 0
        else:
            fruitless += 1
        made, length = made + length, 2 * length
        yield best


def orderings(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]], order: Iterable[str]
) -> Iterator[Ordering]:
    """What a given order of all of the variables comes to: so far, and last in all."""
    return _growing(map(InteractionGraph(sizes, scopes).eliminate, order), sizes, math.inf)


def _growing(
    steps: Iterable[Elimination], sizes: Mapping[str, int], most: float
) -> Iterator[Ordering]:
    taken, cells = [], 0
    for step in steps:
        taken.append(step)
        cells += _step_cells(step, sizes)
        if cells > most:
            break
        if not len(taken) % _STEPS_PER_SLICE:
            yield Ordering(taken, cells)
    yield Ordering(taken, cells)


def _step_cells(step: Elimination, sizes: Mapping[str, int]) -> int:
    return cell_count([sizes[step.variable], *map(sizes.__getitem__, step.neighbours)])


def _cells(found: Ordering) -> int:
    return found.cells


def _hard_end(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]], steps: Sequence[Elimination]
) -> tuple[list[str], dict[str, None], list[tuple[str, ...]]]:
    """The variables that go at next to no cost; the others; and the scopes left to those."""
    easy: list[Elimination] = []
    hard: dict[str, None] = {}
    waiting: set[str] = set()
    for place, step in enumerate(steps):
        is_late = len(steps) - place <= _MOST_ANNEALED_VARIABLES and sizes[step.variable] > 0
        if is_late and (len(step.fill) > 1 or step.variable in waiting):
            hard[step.variable] = None
            waiting.update(step.neighbours)
        else:
            easy.append(step)
    left = [
        Cluster("", tuple(scope))
        for scope in [*scopes, *(step.neighbours for step in easy)]
        if scope and all(map(hard.__contains__, scope))
    ]
    maximal = [cluster.scope for cluster in maximal_clusters(left)]
    return [step.variable for step in easy], hard, maximal


def _attempts(
    sizes: Mapping[str, int], scopes: Sequence[Collection[str]]
) -> Iterator[InteractionGraph]:
    uniform = len(set(sizes.values())) == 1
    heuristics = ["min-fill"] if uniform else ["weighted-min-fill", "min-fill", "min-size"]
    for heuristic in heuristics:
        yield InteractionGraph(sizes, scopes, heuristic)
    shuffled, chance = list(sizes.items()), random.Random(0)
    for _, heuristic in zip(range(_MOST_ATTEMPTS), cycle(heuristics[:2])):
        chance.shuffle(shuffled)
        yield InteractionGraph(dict(shuffled), scopes, heuristic)
