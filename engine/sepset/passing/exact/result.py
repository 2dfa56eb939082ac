"""What a result that came by a route says of clusters and joints, in the whole model's terms."""

import math
from collections.abc import Callable, Generator, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from sepset.errors import LimitError, ModelError
from sepset.model import Potential, SparseTable, Table
from sepset.model.arguments import plain_arguments
from sepset.model.narrowing import Narrowed
from sepset.model.rows import state_type
from sepset.passing.exact.route import ExactRoute
from sepset.passing.options import Options
from sepset.passing.problem import Problem
from sepset.passing.result import MIXED_JOINT, Result
from sepset.passing.slices import Progress, finished, relayed
from sepset.text.reprs import ShownDict
from sepset.text.wording import listed

_BYTES_PER_CELL = 32
"""Of a belief that is added up over parts: the sum, a part's share, and their working copies."""


@dataclass(frozen=True, eq=False, repr=False)
class RoutedResult(Result):
    """`part_logs` are the log of each part's Z, or of its peak.

    Its clusters are those of the `route`'s tree, which has no variable that was decided or
    conditioned on. With a cutset, each question about them solves the parts again.
    """

    route: ExactRoute
    part_logs: Sequence[float]
    _options: Options
    _only_part: Result | None

    def solving_part(self, part: Narrowed) -> Generator[Progress, None, Result]:
        """One of the route's parts, with its messages. With a cutset, they have not been kept."""
        return self._only_part or (yield from self.route.solving(part, self._options))

    @cached_property
    def tree(self) -> Problem:
        """The first part's, whose clusters and edges every part has."""
        return self.route.problem(next(self.route.parts()), self._options.memory)

    @cached_property
    def clusters(self) -> Mapping[str, tuple[str, ...]]:
        return ShownDict(zip(self.tree.names, map(tuple, self.tree.scopes), strict=True))

    @plain_arguments
    def cluster_belief(self, cluster: str) -> Potential:
        scope = self.tree.scopes[self.tree.position(cluster)]
        [belief] = finished(self._gathering([scope], lambda part, _: part.cluster_belief(cluster)))
        return self._labelled(belief)

    @plain_arguments
    def sepset_belief(self, one: str, other: str) -> Potential:
        scope = self.tree.sepsets[self.tree.message(one, other) >> 1]
        work = self._gathering([scope], lambda part, _: part.sepset_belief(one, other))
        return self._labelled(finished(work)[0])

    def joint(self, *variables: Hashable) -> Potential:
        return finished(self.joining(variables))[0]

    def joining(self, *scopes: Sequence[Hashable]) -> Generator[Progress, None, list[Potential]]:
        def joint(part: Result, names: Sequence[str]) -> Potential:
            return part.joint(*filter(part.model.sizes.__contains__, names))

        beliefs = yield from self._gathering([*map(self._joint_names, scopes)], joint)
        return [*map(self._labelled, beliefs)]

    def calibration(self) -> dict[tuple[str, str], float]:
        """Each edge at its worst, in any part that is possible. The others stopped short."""
        worst: dict[tuple[str, str], float] = {}
        for part, log in zip(self.route.parts(), self.part_logs, strict=True):
            if log > -math.inf:
                gaps = finished(self.solving_part(part)).calibration()
                worst = {edge: max(gap, worst.get(edge, 0.0)) for edge, gap in gaps.items()}
        return ShownDict(worst)

    def _gathering(
        self, scopes: Sequence[Sequence[str]], ask: Callable[[Result, Sequence[str]], Potential]
    ) -> Generator[Progress, None, list[Potential]]:
        """Each scope's belief, from what the parts say when asked about it."""
        route = self.route
        if self.status == "contradiction":
            return [*map(self._impossible, scopes)]
        if self._only_part:
            return [self._widened(ask(self._only_part, scope), scope) for scope in scopes]
        if math.inf in self.part_logs:
            raise ModelError(f"{self.verdict.describe()} So conditioning gives no beliefs.")
        mixtures = [_Mixture(route.narrowed, scope, self._options) for scope in scopes]
        peak = max(self.part_logs)
        for done, (choice, log) in enumerate(zip(route.choices(), self.part_logs, strict=True)):
            if log > -math.inf and scopes:
                work = self.solving_part(route.part(choice))
                part = yield from relayed(work, partial(route.reported, done))
                for mixture, scope in zip(mixtures, scopes, strict=True):
                    mixture.add(choice, ask(part, scope), log - peak)
                del part
        return [*map(self._widened, [mixture.belief() for mixture in mixtures], scopes)]

    def _widened(self, belief: Potential, scope: Sequence[str]) -> Potential:
        discrete = [name for name in scope if self.model.sizes[name]]
        if isinstance(belief, Table):
            return self.route.narrowed.widened_table(belief, discrete)
        if discrete:
            raise ModelError(MIXED_JOINT)
        return belief

    def _impossible(self, scope: Sequence[str]) -> Table:
        if not all(sizes := tuple([self.model.sizes[name] for name in scope])):
            raise ModelError(self.verdict.describe())
        return SparseTable(tuple(scope), sizes, np.empty((0, len(sizes)), state_type(sizes)))


class _Mixture:
    """p(x) ∝ Σ Z(c) p(x | c) over the parts c, on the narrowed model's states."""

    def __init__(self, narrowed: Narrowed, names: Sequence[str], options: Options) -> None:
        sizes, self._reduction = narrowed.model.sizes, options.reduction
        scope = tuple([name for name in names if sizes.get(name)])
        if _BYTES_PER_CELL * math.prod(shape := [sizes[name] for name in scope]) > options.memory:
            raise LimitError(f"A table over {listed(scope)} would not fit in the memory budget.")
        self._sum = Table(scope, np.full(shape, -math.inf))
        self._gaussian: Potential | None = None

    def add(self, choice: Mapping[str, int], belief: Potential, log: float) -> None:
        if not isinstance(belief, Table):
            self._gaussian = belief  # Every part says the same.
            return
        scope = self._sum.scope
        cells = self._sum.logs[(*[choice.get(name, slice(None)) for name in scope], ...)]
        share = belief.reordered([name for name in scope if name not in choice]).logs
        if self._reduction == "max":
            np.maximum(cells, share + (log - share.max()), out=cells)
        else:
            np.logaddexp(cells, share + (log - Table((), share).log_total), out=cells)

    def belief(self) -> Potential:
        return self._gaussian or self._sum.normalised()
