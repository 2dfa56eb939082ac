"""Run message passing to its end, and read off the answers."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sepset.builders import BUILDERS
from sepset.errors import ModelError
from sepset.model import ClusterGraph, Factor, Model, Table, plain
from sepset.model.model import Evidence
from sepset.model.potentials import Marginal
from sepset.passing.answers import Answers, ExpectedCounts
from sepset.passing.cases import Cases
from sepset.passing.collector import collector_paused
from sepset.passing.decoding import decode
from sepset.passing.kernel.network import Network
from sepset.passing.loop import Run
from sepset.passing.marginals import read_marginals
from sepset.passing.options import Options
from sepset.passing.problem import Problem, on_graph, on_junction_tree, on_named_junction_tree
from sepset.passing.readout import judged
from sepset.passing.result import Result
from sepset.passing.rounding import imprecise_variables
from sepset.passing.slices import finished
from sepset.passing.verdict import Verdict


class Progress(NamedTuple):
    """How far a run has got.

    `residual` is the last finished sweep's. On a tree, one sweep is usually the whole run.
    """

    messages: int
    messages_per_sweep: int
    sweeps: int
    residual: float | None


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

    >>> from sepset import Factor, Variable
    >>> solve(Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 2, 3, 4])]))
    Exact. log10 Z = 1
    A  0: 0.300  1: 0.700
    B  0: 0.400  1: 0.600
    """
    if progress is not None and not callable(progress):
        raise ModelError("progress must be a function, which is called with each Progress.")
    with collector_paused():
        return finished(solving(model, graph, evidence=evidence, **options), progress)


def solving(
    model: Model,
    graph: str | ClusterGraph = "junction-tree",
    *,
    evidence: Evidence | None = None,
    **options: Any,
) -> Generator[Progress, None, Result]:
    """`solve`, a wave at a time, for a caller that has other things to do in between."""
    settings = Options.of(options)
    problem = _problem(plain.instance(model, Model, "The model").observe(evidence), graph, settings)
    problem.require_within(settings.memory)
    run, total = Run(Network(problem, settings.reduction), settings), len(problem.wiring.sources)
    gains: dict[int, float] = {}
    while run.verdict is None:
        yield Progress(
            run.count, total, len(run.residuals), run.residuals[-1] if run.residuals else None
        )
        _, writes = run.step()
        if problem.wiring.is_forest and not (run.verdict and run.verdict.status == "contradiction"):
            for sent, _, _ in writes:
                gains.update(zip(sent.outlet.messages, sent.gains().tolist(), strict=True))
    return _result(run, run.verdict, gains, maximised=settings.reduction == "max")


class Solver:
    """Plans once, and then answers for any evidence. The arguments are those of `solve`."""

    def __init__(
        self, model: Model, graph: str | ClusterGraph = "junction-tree", **options: Any
    ) -> None:
        self.model, self.graph = plain.instance(model, Model, "The model"), graph
        self.options, self._keywords = Options.of(options), options
        self._targets = [model.variable(name).name for name in self.options.targets or model.sizes]

    def with_model(self, model: Model) -> "Solver":
        """For another model. The plan is kept if only its numbers and evidence differ."""
        return Solver(model, self.graph, **self._keywords)

    def with_tables(self, tables: Mapping[str, ArrayLike]) -> "Solver":
        """With other numbers in the factors of these names, and the same plan."""
        changed = {
            name: Factor(name, old.scope, values, child=old.child, shared=old.shared)
            for name, values in plain.by_name(tables, "The tables").items()
            for old in [self.model.factor(name)]
        }
        factors = [changed.get(factor.name, factor) for factor in self.model.factors]
        return self.with_model(replace(self.model, factors=tuple(factors)))

    def solve(self, evidence: Evidence | None = None) -> Result:
        return finished(self.solving(evidence))

    def solving(self, evidence: Evidence | None = None) -> Generator[Progress, None, Result]:
        return solving(self.model, self.graph, evidence=evidence, **self._keywords)

    def solve_many(self, cases: Any) -> Answers:
        return finished(self.solving_many(cases))

    def solving_many(self, cases: Any) -> Generator[int, None, Answers]:
        """`solve_many` in slices. It yields how many cases are done."""
        coded, results = Cases.of(self.model, cases), []
        for row in range(len(coded)):
            yield row
            results.append(self.solve(coded.evidence(self.model, row)))
        marginals, best = {}, dict[str, Any]()
        for name in self._targets:
            variable = self.model.variable(name)
            none = [math.nan] * (len(variable.states) or 2)
            rows = [result.marginals.get(name, none) for result in results]
            marginals[name] = np.reshape(rows, (-1, len(none)))
            chosen = [result.map[name] if result.map else None for result in results]
            best[name] = (
                np.array(chosen, float)
                if variable.continuous
                else np.array([-1 if state is None else variable.index(state) for state in chosen])
            )
        maximised = self.options.reduction == "max"
        return Answers(
            self.model,
            np.array([result.status for result in results], str),
            marginals,
            None if maximised else np.array([result.log10_z for result in results]),
            best if maximised else None,
            np.array([result.log10_map for result in results]) if maximised else None,
            np.array([result.sweeps for result in results]),
            getattr(cases, "index", None),
        )

    def chunks(self, cases: Any) -> Iterator[Answers]:
        """The answers in order, a chunk at a time, so that they need not all be kept."""
        coded = Cases.of(self.model, cases)
        for start in range(0, len(coded), 256):
            yield self.solve_many(coded[start : start + 256])

    def expected_counts(
        self, cases: Any, weights: ArrayLike | None = None, factors: Iterable[str] | None = None
    ) -> ExpectedCounts:
        """The beliefs of these discrete factors, or of all, summed over weighted cases."""
        return finished(self.counting(cases, weights, factors))

    def counting(
        self, cases: Any, weights: ArrayLike | None = None, factors: Iterable[str] | None = None
    ) -> Generator[int, None, ExpectedCounts]:
        """`expected_counts` in slices. It yields how many cases are done."""
        model, coded = self.model, Cases.of(self.model, cases)
        chosen = model.tables if factors is None else [model.factor(f).table for f in factors]
        tables = {factor.name: np.zeros(factor.values.shape) for factor in chosen}
        totals, statuses = [], []
        for row, weight in enumerate(np.ones(len(coded)) if weights is None else np.array(weights)):
            yield row
            result = self.solve(coded.evidence(model, row))
            totals.append(result.log10_z)
            statuses.append(result.status)
            for factor in chosen if result.marginals else ():
                joint = result.joint(*factor.scope)
                assert isinstance(joint, Table)
                tables[factor.name] += weight * np.exp(joint.logs)
        return ExpectedCounts(tables, np.array(totals), np.array(statuses, str))


def _problem(model: Model, graph: str | ClusterGraph, options: Options) -> Problem:
    if isinstance(graph, ClusterGraph):
        return on_graph(model, graph)
    graph = plain.text(graph, "A graph that is not a ClusterGraph")
    drawn = [drawn.name for drawn in model.graphs]
    if graph in drawn:
        return on_graph(model, model.graph(graph))
    if graph == "junction-tree":
        names_clusters = options.root is not None or options.order is not None
        return (on_named_junction_tree if names_clusters else on_junction_tree)(
            model, options.memory
        )
    if graph not in BUILDERS:
        raise ModelError(f"There is no graph {graph!r}. Try {', '.join([*drawn, *BUILDERS])}.")
    return on_graph(model, BUILDERS[graph].build(model))


def _result(run: Run, verdict: Verdict, gains: Mapping[int, float], *, maximised: bool) -> Result:
    network, state = run.network, run.state
    marginals: dict[str, Marginal] = {}
    total = -math.inf
    if verdict.status != "contradiction":
        has_gains = verdict.status == "exact" and network.wiring.is_forest
        marginals, total = read_marginals(network, state, gains if has_gains else None)
        if not math.isfinite(total):
            verdict = judged(verdict, network, state)
            if verdict.improper and has_gains:
                # Read from the clusters that were judged, each has a marginal or else is named.
                marginals, _ = read_marginals(network, state, None)
            for name in verdict.improper:
                marginals.pop(name, None)
    if verdict.status == "contradiction":
        marginals = {}
    best = decode(network, state) if maximised and marginals and not verdict.improper else None
    if best and best.log10_value == -math.inf:
        verdict = verdict.with_impossible_assignment()
    if verdict.status in ("exact", "converged"):
        model = network.problem.model
        doubted = imprecise_variables(model, marginals, total, maximised=maximised)
        verdict = verdict.with_imprecise(doubted)
    return Result(
        verdict,
        marginals,
        log10_z=None if maximised else total / math.log(10),
        map=best.states if best else None,
        log10_map=best.log10_value if best else total if maximised else None,
        sweeps=len(run.sweep_ends),
        messages=run.count,
        residuals=tuple(run.residuals) if run.measured else (),
        _network=network,
        _state=state,
    )
