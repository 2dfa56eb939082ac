"""Run message passing to its end: once, or on one case of evidence after another."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sepset.builders import BUILDERS
from sepset.builders.elimination import COSTLY_CELLS
from sepset.errors import LimitError, ModelError
from sepset.model import AnyFactor, Array, ClusterGraph, Factor, Model, Table, plain
from sepset.model.model import Evidence
from sepset.passing.answers import Answers, ExpectedCounts
from sepset.passing.barren import without_barren
from sepset.passing.cases import Cases
from sepset.passing.collector import collector_paused
from sepset.passing.decimation import RERUN_OPTIONS, decimated
from sepset.passing.exact.parts import following
from sepset.passing.exact.route import cheap_cells, routing
from sepset.passing.kernel.network import Arrangement
from sepset.passing.options import Options
from sepset.passing.plan import RunPlan
from sepset.passing.problem import (
    Problem,
    named_junction_tree,
    observed_states,
    on_graph,
    on_junction_tree,
)
from sepset.passing.result import Result, TargetedResult
from sepset.passing.slices import Outcome, Progress, Step, finished, relayed

__all__ = ["Progress", "Solver", "solve", "solving"]

_PLANS_KEPT = 8
_REUSE_PAYS = 2
"""A tree for many cases may be this many times as costly as one that is solved without ado."""
_FEW_CASES = 4
_ONE, _PINNED, _MANY = Arrangement(), Arrangement(pinnable=True), Arrangement(cases=64)
_PINNING_PAYS = 10_000
"""Cells per cluster. Past this, a case's observed states save more than sharing calls does."""
_MERGED_FOR_TARGETS = 1 << 20
"""A cluster that sends one message is never multiplied out, so a large one only saves calls."""
_MUCH_OBSERVED = 0.1
_PLANNING_CELLS = 20_000
"""Planning for one variable takes about as long as working on this many cells."""
_UNBATCHED_CHUNK = 256


def solve(
    model: Model,
    graph: str | ClusterGraph = "junction-tree",
    *,
    evidence: Evidence | None = None,
    progress: Callable[[Progress], object] | None = None,
    **options: Any,
) -> Result:
    """Every marginal and log Z, or with `reduction="max"` the most probable assignment.

    `graph` is a cluster graph, the name of one in the model, or the name of a builder.
    `evidence` adds to the model's own. The other keywords are those of `Options`.

    >>> from sepset import Variable
    >>> solve(Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 2, 3, 4])]))
    Exact. log10 Z = 1
    A  0: 0.300  1: 0.700
    B  0: 0.400  1: 0.600
    """
    return _drained(solving(model, graph, evidence=evidence, **options), progress)


def solving(
    model: Model,
    graph: str | ClusterGraph = "junction-tree",
    *,
    evidence: Evidence | None = None,
    **options: Any,
) -> Generator[Progress, None, Result]:
    """`solve`, a wave at a time, for a caller that has other things to do in between."""
    return (yield from Solver(model, graph, **options).solving_once(evidence))


class Solver:
    """Plans once, and then answers for any evidence. The arguments are those of `solve`.

    Each kind of question is planned when it is first asked.

    >>> from sepset import Variable
    >>> solver = Solver(Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 3, 0, 4])]))
    >>> solver.solve({"A": 0}).marginals["B"]
    array([0.25, 0.75])
    >>> solver.solve_many({"A": [1, 1], "B": [None, 0]}).status.tolist()
    ['exact', 'contradiction']
    """

    def __init__(
        self, model: Model, graph: str | ClusterGraph = "junction-tree", **options: Any
    ) -> None:
        self.model, self.options = plain.instance(model, Model, "The model"), Options.of(options)
        self._given, self._graph = graph, _graph(model, graph, self.options)
        for name in self.options.targets or ():
            model.variable(name)
        self._plans: dict[object, RunPlan | None] = {}

    def __getstate__(self) -> dict[str, object]:
        """A copy in another process plans for itself."""
        return {**vars(self), "_plans": {}}

    def with_model(self, model: Model) -> "Solver":
        """For another model. The plans are kept if only its numbers and evidence differ."""
        is_alike = plain.instance(model, Model, "The model").has_outline_of(self.model)
        if not (is_alike and model.graphs == self.model.graphs):
            return Solver(model, self._given, **vars(self.options))
        solver = copy(self)
        solver.model, solver._plans = model, dict(self._plans)
        return solver

    def with_tables(self, tables: Mapping[str, ArrayLike]) -> "Solver":
        """With other numbers in the factors of these names, and in any that share their tables."""
        named = plain.by_name(tables, "The tables").items()
        given = {self.model.factor(name): values for name, values in named}
        shared = {factor.shared: values for factor, values in given.items() if factor.shared}

        def changed(old: AnyFactor) -> AnyFactor:
            if old not in given and old.shared not in shared:
                return old
            values = given[old] if old in given else shared[old.shared or ""]
            return Factor(old.name, old.scope, values, child=old.child, shared=old.shared)

        return self.with_model(replace(self.model, factors=tuple(map(changed, self.model.factors))))

    def solve(
        self,
        evidence: Evidence | None = None,
        *,
        progress: Callable[[Progress], object] | None = None,
    ) -> Result:
        """`evidence` adds to the model's own."""
        return _drained(self.solving(evidence), progress)

    def solving(self, evidence: Evidence | None = None) -> Generator[Progress, None, Result]:
        """`solve`, a wave at a time."""
        model, pinnable = self.model.observe(evidence), self._graph is None
        kinds = set(map(type, model.evidence.values()))
        varying = self._discrete if kinds - {float, str if pinnable else None} else ()
        values = {name: model.evidence[name] for name in model.continuous if name in model.evidence}
        plan = self._plan(model.with_only(values), varying, _PINNED if pinnable else _ONE)
        if plan and not (pinnable and _is_worth_replanning(plan.network.problem, model)):
            return (yield from self._finishing(plan.solving(model), model))
        return (yield from self.solving_once(evidence))

    def solving_once(self, evidence: Evidence | None = None) -> Generator[Progress, None, Result]:
        """With a plan for this evidence alone, whose tree may be far smaller than one for any."""
        model = self.model.observe(evidence)
        return (yield from self._finishing(self._running(self._relevant(model, ())), model))

    def solve_many(self, cases: Any) -> Answers:
        """`cases` is a DataFrame, or a mapping from a variable's name to its column.

        A column holds states, with None, NaN or "" for unobserved, or rows of likelihoods.
        """
        return _drained(self.solving_many(cases), None)

    def solving_many(self, cases: Any) -> Generator[int, None, Answers]:
        """`solve_many` in slices. It yields how many cases are done."""
        coded, chunks, done = Cases.of(self.model, cases), [], 0
        for work in self._chunked(coded):
            chunks.append((yield from relayed(work, partial(_same, done))))
            done += len(chunks[-1])
        return Answers.joined(chunks or [Answers.blank(self.model, self.options, 0)], coded.rest)

    def chunks(self, cases: Any) -> Iterator[Answers]:
        """The answers in order, a chunk at a time, so that they need not all be kept."""
        for work in self._chunked(Cases.of(self.model, cases)):
            yield _drained(work, None)

    def expected_counts(
        self, cases: Any, weights: ArrayLike | None = None, factors: Iterable[str] | None = None
    ) -> ExpectedCounts:
        """The beliefs of these discrete factors, or of all, summed over weighted cases."""
        return _drained(self.counting(cases, weights, factors), None)

    def counting(
        self, cases: Any, weights: ArrayLike | None = None, factors: Iterable[str] | None = None
    ) -> Generator[int, None, ExpectedCounts]:
        """`expected_counts` in slices. It yields how many cases are done."""
        model, coded = self.model, Cases.of(self.model, cases)
        chosen = [factor for factor in model.factors if not factor.continuous]
        if factors is not None:
            chosen = [model.factor(name) for name in plain.one_or_more(factors)]
        shares = (
            np.ones(len(coded)) if weights is None else plain.frozen_numbers(weights, "The weights")
        )
        if shares.shape != (len(coded),):
            raise ModelError(f"There must be a weight for each of the {len(coded):,} cases.")
        if self.options.reduction != "sum":
            raise ModelError('Expected counts are sums, so they need reduction="sum".')
        tables = {factor.name: np.zeros(factor.table.values.shape) for factor in chosen}
        totals, status = np.empty(len(coded)), np.empty(len(coded), "U13")
        solver = self if self.options.targets is None else self._untargeted()
        plan = solver._batch_plan(coded)
        size = plan.chunk if plan else 1
        for start in range(0, len(coded), size):
            rows = slice(start, start + size)
            count = plan.counting if plan else solver._counting_alone
            work = count(model, coded[rows], shares[rows], chosen)
            counts, totals[rows], status[rows] = yield from relayed(work, partial(_same, start))
            for name, table in counts.items():
                tables[name] += table
        return ExpectedCounts(tables, totals, status)

    @cached_property
    def _discrete(self) -> tuple[str, ...]:
        return tuple([name for name, size in self.model.sizes.items() if size])

    def _untargeted(self) -> "Solver":
        solver = copy(self)
        solver.options, solver._plans = replace(self.options, targets=None), self._plans
        return solver

    def _relevant(self, model: Model, varying: Iterable[str]) -> Model:
        if self._graph is not None or not self.options.spares_the_rest(model):
            return model
        return without_barren(model, [*(self.options.targets or ()), *varying])

    def _running(self, model: Model) -> Generator[Progress, None, Result]:
        """On the graph given; or on the first tree found, if that is cheap; or else by a route."""
        try:
            plan = RunPlan(self._problem(model, (), _ONE), self.options)
        except LimitError:
            if self._graph is not None:
                raise
        else:
            return (yield from plan.solving())
        route = yield from routing(model, self.options)
        return (yield from following(route, self.options))

    def _finishing(
        self, run: Generator[Progress, None, Result], model: Model
    ) -> Generator[Progress, None, Result]:
        result = yield from run
        if result.verdict.infeasible and self._decimates:
            again = Solver(
                model, self._graph or self._given, memory=self.options.memory, **RERUN_OPTIONS
            )
            result = yield from decimated(result, again.solving)
        return self._on_targets(result, model)

    @property
    def _decimates(self) -> bool:
        """A decoder that fails to stop at a possible assignment must say so, and not guess one."""
        return self.options.decimate and self.options.stop != "feasible"

    def _problem(
        self, model: Model, varying: Sequence[str], layout: Arrangement, patience: int = 1
    ) -> Problem:
        if self._graph is not None:
            return on_graph(model, self._graph, varying)
        most = patience * cheap_cells(model, self.options)
        inlets = dict.fromkeys(varying)
        is_brief = layout.pinnable and self.options.spares_the_rest(model)
        merged = _MERGED_FOR_TARGETS if is_brief else layout.small
        return on_junction_tree(model, self.options.memory, inlets, merged, most_cells=most)

    def _plan(self, model: Model, varying: tuple[str, ...], layout: Arrangement) -> RunPlan | None:
        """A plan for any evidence on the `varying` variables. None if each case needs its own."""
        key = varying, layout, frozenset(model.evidence), self.options.targets
        known = self._plans.pop(key, False)
        plan = known.with_model(model) if isinstance(known, RunPlan) else None
        if plan is None and known is not None:
            plan = self._new_plan(model, varying, layout)
        self._plans[key] = plan
        if len(self._plans) > _PLANS_KEPT:
            del self._plans[next(iter(self._plans))]
        return plan

    def _new_plan(
        self, model: Model, varying: Sequence[str], layout: Arrangement
    ) -> RunPlan | None:
        try:
            problem = self._problem(model, varying, layout, _REUSE_PAYS)
            problem = replace(problem, is_pinnable=layout.pinnable)
            problem.require_within(self.options.memory, two_passes=self.options.allows_two_passes)
        except LimitError:
            return None
        # Evidence may make a costly tree cheap.
        is_costly = self._graph is None and problem.cost.largest_table > COSTLY_CELLS
        if is_costly or problem.has_islands:
            return None
        return RunPlan(problem, self.options, layout, reused=True)

    def _batch_plan(self, cases: Cases) -> RunPlan | None:
        """None if the cases are better run one at a time."""
        if self.model.continuous or self.options.schedule == "residual" or not len(cases):
            return None
        evidence, varying = self.model.evidence, tuple(cases.columns)
        model = self.model.with_only({n: evidence[n] for n in evidence if n not in cases.columns})
        layout = _MANY if len(cases) >= _FEW_CASES else _ONE
        plan = self._plan(self._relevant(model, varying), varying, layout)
        if (
            plan
            and self._graph is None
            and plan.cells_per_cluster > _PINNING_PAYS
            and cases.observed_share(model) > _MUCH_OBSERVED
        ):
            return None
        return plan

    def _chunked(self, cases: Cases) -> Iterator[Generator[Progress, None, Answers]]:
        plan = self._batch_plan(cases)
        size = plan.chunk if plan else _UNBATCHED_CHUNK
        for start in range(0, len(cases), size):
            yield self._answering(plan, cases[start : start + size] if size < len(cases) else cases)

    def _answering(self, plan: RunPlan | None, cases: Cases) -> Generator[Progress, None, Answers]:
        rows: Iterable[int] = ()
        if plan:
            answers = yield from plan.answering(self.model, cases)
            if (targets := self.options.targets) is not None:
                answers = replace(answers, marginals={n: answers.marginals[n] for n in targets})
            if answers.log10_map is not None and self._decimates:
                is_impossible = (answers.log10_map == -np.inf) & (answers.status != "contradiction")
                rows = np.flatnonzero(is_impossible).tolist()
        else:
            answers, rows = Answers.blank(self.model, self.options, len(cases)), range(len(cases))
        for row in rows:
            yield Progress(0, 0, 0, None)
            answers.put(row, (yield from self.solving(cases.evidence(self.model, row))))
        return answers

    def _counting_alone(
        self, model: Model, case: Cases, weight: Array, factors: Sequence[AnyFactor]
    ) -> Generator[Progress, None, ExpectedCounts]:
        result = yield from self.solving(case.evidence(model, 0))
        factors = factors if result.marginals else ()
        joints = yield from result.joining(*[factor.scope for factor in factors])
        tables = {
            factor.name: weight[0] * np.exp(joint.logs)
            for factor, joint in zip(factors, joints, strict=True)
            if isinstance(joint, Table)
        }
        return ExpectedCounts(tables, np.array([result.log10_z]), np.array([result.status]))

    def _on_targets(self, result: Result, model: Model) -> Result:
        if (targets := self.options.targets) is None:
            return result
        marginals = {name: result.marginals[name] for name in targets if name in result.marginals}
        fields = {name: getattr(result, name) for name in Result.__dataclass_fields__}
        fields.update(marginals=marginals, model=model, _settle=None)
        in_full = partial(_solved_in_full, model, self._given, self.options)
        return TargetedResult(**fields, _solve_in_full=in_full)


def _is_worth_replanning(problem: Problem, model: Model) -> bool:
    """Whether much is observed, and yet the large clusters stay large, as a new tree's may not."""
    sizes = model.sizes
    is_much = len(model.evidence) > _MUCH_OBSERVED * len(sizes)
    if not is_much or problem.cost.largest_table <= _MERGED_FOR_TARGETS:
        return False
    pins = observed_states(model)
    large = [
        s for s in problem.scopes if math.prod(map(sizes.__getitem__, s)) > _MERGED_FOR_TARGETS
    ]
    cells = sum([math.prod([sizes[name] for name in s if name not in pins]) for s in large])
    return len(pins) > _MUCH_OBSERVED * len(sizes) and cells > _PLANNING_CELLS * len(sizes)


def _solved_in_full(model: Model, graph: str | ClusterGraph, options: Options) -> Result:
    return solve(model, graph, **{**vars(options), "targets": None})


def _same(done: int, _: Progress) -> int:
    return done


def _drained(
    work: Generator[Step, None, Outcome], progress: Callable[[Step], object] | None
) -> Outcome:
    if progress is not None and not callable(progress):
        raise ModelError("progress must be a function, which is called with each Progress.")
    with collector_paused():
        return finished(work, progress)


def _graph(model: Model, graph: str | ClusterGraph, options: Options) -> ClusterGraph | None:
    """None is the default tree, which is made to suit the evidence."""
    if isinstance(graph, ClusterGraph):
        return graph
    graph = plain.text(graph, "A graph that is not a ClusterGraph")
    drawn = [drawn.name for drawn in model.graphs]
    if graph in drawn:
        return model.graph(graph)
    if graph == "junction-tree":
        names_clusters = options.root is not None or options.order is not None
        return named_junction_tree(model, options.memory) if names_clusters else None
    if graph not in BUILDERS:
        raise ModelError(f"There is no graph {graph!r}. Try {', '.join([*drawn, *BUILDERS])}.")
    built: ClusterGraph = BUILDERS[graph].build(model)
    return built
