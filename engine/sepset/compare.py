"""What each cluster graph costs on one model, and how far its answers are from the exact ones."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sepset.builders import BUILDERS, join_graph, junction_tree
from sepset.checks import check, is_forest
from sepset.errors import ModelError, SepsetError
from sepset.independence import observed
from sepset.model import AnyFactor, ClusterGraph, Factor, GaussianFactor, Model, Normal
from sepset.model.arguments import plain_arguments
from sepset.model.model import observed_values
from sepset.model.narrowing import narrowed
from sepset.model.potentials import Marginal
from sepset.passing.costs import estimate_cost
from sepset.passing.exact.result import RoutedResult
from sepset.passing.options import Options
from sepset.passing.problem import observed_states
from sepset.passing.result import Result
from sepset.passing.slices import relayed
from sepset.passing.solver import Progress, Solver
from sepset.passing.verdict import Verdict
from sepset.text.reprs import brief, tabled
from sepset.text.wording import listed

_ROUNDING = 1e-12
"""Two exact answers may differ by this much."""


class Shape(NamedTuple):
    """The largest cluster and sepset are counted in variables, and `cells` is per sweep."""

    legal: bool
    tree: bool
    largest_cluster: int
    largest_sepset: int
    cells: int


@brief
@dataclass(frozen=True, eq=False)
class Row:
    """One graph, as far as it is known. It ends with a `verdict`, or the reason for a `refusal`.

    `errors` has each unobserved variable's `distance` from exact, once both are known.
    A drawn graph is a `namesake` if a built one has its name. `route` says what was done to the
    model before its tree was made, if anything was.
    """

    name: str
    drawn: bool = False
    shape: Shape | None = None
    verdict: Verdict | None = None
    refusal: str | None = None
    sweeps: int | None = None
    marginals: Mapping[str, Marginal] = field(default_factory=dict)
    errors: Mapping[str, float] = field(default_factory=dict)
    namesake: bool = False
    route: str = ""

    @property
    def label(self) -> str:
        """The name, such that no other row has it."""
        return f"{self.name} (drawn)" if self.namesake else self.name

    @property
    def status(self) -> str:
        """A verdict's status, "refused" or "waiting"."""
        return self.verdict.status if self.verdict else "refused" if self.refusal else "waiting"

    @property
    def largest_error(self) -> float | None:
        return max(self.errors.values(), default=None)

    @property
    def mean_error(self) -> float | None:
        return math.fsum(self.errors.values()) / len(self.errors) if self.errors else None

    @property
    def trouble(self) -> str | None:
        """Why the row has no settled beliefs, once it has ended without them."""
        if self.status in ("exact", "converged"):
            return None
        return self.verdict.describe() if self.verdict else self.refusal

    @property
    def note(self) -> str:
        return self.trouble or self.route

    @property
    def sweeps_text(self) -> str:
        if self.verdict and self.verdict.trend == "unconnected":
            return "–"
        spellings = {"exact": "{:,}", "converged": "{:,}", "not-converged": ">{:,}"}
        return spellings.get(self.status, "–").format(self.sweeps)

    def error_text(self, error: float | None) -> str:
        """One of this row's errors, as a table shows it."""
        if self.status == "exact":
            return "exact"
        if error is None:
            return "–"
        if error in (0, math.inf):
            return "∞" if error else "0"
        return f"{error:.4f}" if 1e-4 <= error < 100 else f"{error:.0e}"


@tabled
@brief
class Comparison(NamedTuple):
    """The table so far, and the name and progress of the graph that is `running`, if one is."""

    rows: tuple[Row, ...]
    running: str | None = None
    progress: Progress | None = None

    @property
    def exact(self) -> Row | None:
        return next((row for row in self.rows if row.status == "exact"), None)

    @property
    def why_no_errors(self) -> str | None:
        """Why there is no exact answer to measure against, as soon as that is known."""
        tree = self.rows[_TREE_ROW]
        if self.exact:
            return None
        if tree.refusal:
            return "The exact answer is out of reach, so the errors are unknown."
        return f"There are no exact beliefs. {tree.verdict.describe()}" if tree.verdict else None


@dataclass
class KeptPlans:
    """One comparison's graphs and solvers, for the next if only numbers and evidence differ."""

    _basis: tuple[Model, object] | None = None
    _graphs: dict[str, ClusterGraph] = field(default_factory=dict)
    _solvers: dict[ClusterGraph | None, Solver] = field(default_factory=dict)

    def turn_to(self, model: Model, options: Options) -> None:
        was, settings = self._basis or (model, None)
        if settings != (options, model.graphs) or not model.has_outline_of(was):
            self._graphs, self._solvers = {}, {}
        self._basis = model, (options, model.graphs)

    def built(
        self, name: str, build: Callable[[Model], ClusterGraph], model: Model
    ) -> ClusterGraph:
        if name not in self._graphs:
            self._graphs[name] = build(model)
        return self._graphs[name]

    def solving(
        self, model: Model, graph: ClusterGraph | None, **options: Any
    ) -> Generator[Progress, None, Result]:
        """A first comparison may be the last, so it plans for its own evidence alone.

        A `graph` of None is the default tree.
        """
        if known := self._solvers.get(graph):
            self._solvers[graph] = solver = known.with_model(model)
            return solver.solving()
        self._solvers[graph] = Solver(model, "junction-tree" if graph is None else graph, **options)
        return self._solvers[graph].solving_once()


_BUILT = ("bethe", "ltrip", "junction-tree")
_TREE_ROW = _BUILT.index("junction-tree")


def compare(
    model: Model,
    exponent: float = 1,
    bounds: Iterable[int] = (),
    **options: Any,
) -> Comparison:
    """Bethe, LTRIP, the junction tree, a join graph per bound, and every drawn graph.

    All run on `sharpened(model, exponent)`. The other keywords are those of `solve`, whose
    junction tree leaves out the observed variables.
    """
    return deque(comparing(model, exponent, bounds, **options), maxlen=1).pop()


@plain_arguments
def comparing(
    model: Model,
    exponent: float = 1,
    bounds: Iterable[int] = (),
    kept: KeptPlans | None = None,
    **options: Any,
) -> Iterator[Comparison]:
    """`compare`, a wave of messages at a time. To cancel, stop asking for more.

    `rows` stays the same object until a row changes.
    """
    settings, kept = Options.of(options), kept or KeptPlans()
    kept.turn_to(model, settings)
    bare = sharpened(replace(model, graphs=()), exponent)
    built = {BUILDERS[key].title: BUILDERS[key].build for key in _BUILT}
    for bound in bounds:
        built[f"Join graph ≤ {bound}"] = partial(join_graph, bound=bound)
    taken = {name.casefold() for name in built}
    drawn = (Row(g.name, drawn=True, namesake=g.name.casefold() in taken) for g in model.graphs)
    rows = (*map(Row, built), *drawn)
    # The exact answer comes first, so that every other row arrives with its errors.
    for position in sorted(range(len(rows)), key=lambda position: position != _TREE_ROW):
        row = rows[position]
        yield Comparison(rows, row.name)
        try:
            if position == _TREE_ROW:
                # A plain solve refuses a hopeless model long before its tree could be built.
                result = yield from relayed(
                    kept.solving(bare, None, memory=settings.memory, seconds=settings.seconds),
                    partial(Comparison, rows, row.name),
                )
                yield Comparison(rows, row.name)
                row = _with_tree_of(result, row)
            else:
                name = row.name
                graph = model.graph(name) if row.drawn else kept.built(name, built[name], bare)
                row = replace(row, shape=_shape(bare, graph))
                rows = (*rows[:position], row, *rows[position + 1 :])
                yield Comparison(rows, row.name)
                result = yield from relayed(
                    kept.solving(bare, graph, **options), partial(Comparison, rows, row.name)
                )
            # A graph of one cluster sends nothing, which is still one look at its table.
            sweeps = max(result.sweeps, 1)
            row = replace(row, verdict=result.verdict, sweeps=sweeps, marginals=result.marginals)
        except SepsetError as refusal:
            row = replace(row, refusal=str(refusal))
        rows = _measured(bare, (*rows[:position], row, *rows[position + 1 :]))
    yield Comparison(rows)


def distance(belief: Marginal | None, exact: Marginal) -> float:
    """The largest error in a state's probability. It is infinite for an improper belief.

    For a continuous variable it is the larger of the errors in the mean and in the standard
    deviation, in exact standard deviations. Mere rounding is no error.

    >>> distance(np.array([0.25, 0.75]), np.array([0.5, 0.5]))
    0.25
    >>> distance(Normal(1, 1), Normal(0, 16))
    0.75
    """
    if belief is None:
        return math.inf
    if isinstance(belief, Normal) and isinstance(exact, Normal):
        spread = math.sqrt(exact.variance)
        gap = max(abs(belief.mean - exact.mean), abs(math.sqrt(belief.variance) - spread))
        error = gap / spread if gap else 0.0
    else:
        error = float(np.abs(np.subtract(belief, exact)).max())
    return error if error > _ROUNDING else 0.0


def _with_tree_of(result: Result, row: Row) -> Row:
    """The tree that gave the answer. With a cutset, a sweep goes over it once for each part."""
    if not isinstance(result, RoutedResult):
        rest = _unobserved(result.model)
        return replace(row, shape=_shape(rest, junction_tree(rest)))
    tree = result.tree
    cluster, sepset = (max(map(len, each), default=0) for each in (tree.scopes, tree.sepsets))
    shape = Shape(True, True, cluster, sepset, tree.cost.cells * len(result.part_logs))
    stages = result.route.stages
    route = f"Its size is that of the tree left after {listed(stages)}." if stages else ""
    return replace(row, shape=shape, route=route)


def _unobserved(model: Model) -> Model:
    """The scopes that an exact solve is left with. The Gaussians' numbers mean nothing."""
    fixed = observed_values(model).keys()
    states = {name: [at] for name, at in observed_states(model).items()}
    model = narrowed(replace(model, evidence={}), states).model

    def shrunk(factor: AnyFactor) -> AnyFactor:
        if fixed.isdisjoint(factor.scope):
            return factor
        if scope := [name for name in factor.scope if name not in fixed]:
            return GaussianFactor(factor.name, scope, np.eye(len(scope)), np.zeros(len(scope)))
        return Factor(factor.name, (), 1.0)

    return Model([v for v in model.variables if v.name not in fixed], map(shrunk, model.factors))


def _shape(model: Model, graph: ClusterGraph) -> Shape:
    return Shape(
        legal=not check(model, graph),
        tree=is_forest(graph),
        largest_cluster=max((len(cluster.scope) for cluster in graph.clusters), default=0),
        largest_sepset=max((len(edge.sepset) for edge in graph.edges), default=0),
        cells=estimate_cost(model, graph).cells,
    )


def _measured(model: Model, rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """Observed variables are left out, as they would flatter the mean."""
    if (exact := Comparison(rows).exact) is None:
        return rows
    known = observed(model)
    truths = {name: truth for name, truth in exact.marginals.items() if name not in known}
    return tuple(
        replace(row, errors={n: distance(row.marginals.get(n), t) for n, t in truths.items()})
        if row.marginals and not row.errors
        else row
        for row in rows
    )


def sharpened(model: Model, exponent: float) -> Model:
    """p ∝ ∏ f^exponent: sharper above 1, flatter below. Zeros and evidence stay as they are.

    Factors are also rescaled, to stay within a double, which changes Z but no marginal.
    """
    if not 0 <= exponent < math.inf:
        raise ModelError(f"The exponent must be 0 or more, not {exponent:g}.")
    if exponent == 1:
        return model
    return replace(model, factors=tuple(factor.power(exponent) for factor in model.factors))
