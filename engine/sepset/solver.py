"""Run message passing to its end, and read off the answers."""

import gc
import math
from collections.abc import Callable, Generator, Mapping
from typing import NamedTuple, Unpack

import numpy as np

from sepset.builders import BUILDERS
from sepset.cost import SMALL, cell_count
from sepset.errors import ModelError
from sepset.graph import ClusterGraph
from sepset.model import Model
from sepset.options import OptionKeywords, Options
from sepset.passing.decoding import decode
from sepset.passing.loop import Run
from sepset.passing.network import Network, Site
from sepset.passing.problem import Problem, on_graph, on_junction_tree
from sepset.passing.readout import Question, Survey, judged, log_ratio, log_z
from sepset.potentials import Normal
from sepset.result import Marginal, Result
from sepset.variable import Observation
from sepset.verdict import Verdict


class Progress(NamedTuple):
    """`residual` is the last finished sweep's. On a tree, one sweep is usually the whole run."""

    messages: int
    messages_per_sweep: int
    sweeps: int
    residual: float | None


def solve(
    model: Model,
    graph: str | ClusterGraph = "junction-tree",
    *,
    evidence: Mapping[str, Observation] | None = None,
    progress: Callable[[Progress], object] | None = None,
    **options: Unpack[OptionKeywords],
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
    slices = solving(model, graph, evidence=evidence, **options)
    # A large model makes millions of small objects and no cycles, so collecting is all waste.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _drained(slices, progress)
    finally:
        if collecting:
            gc.enable()


def solving(
    model: Model,
    graph: str | ClusterGraph = "junction-tree",
    *,
    evidence: Mapping[str, Observation] | None = None,
    **options: Unpack[OptionKeywords],
) -> Generator[Progress, None, Result]:
    """`solve`, a wave at a time, for a caller that has other things to do in between."""
    settings = Options(**options)
    problem = _problem(model.observe(evidence) if evidence else model, graph, settings)
    problem.require_within(settings.memory)
    run, total = Run(Network(problem, settings.reduction), settings), len(problem.wiring.sources)
    gains: dict[int, float] = {}
    while run.verdict is None:
        yield Progress(
            run.count, total, len(run.residuals), run.residuals[-1] if run.residuals else None
        )
        _, writes = run.step()
        if problem.wiring.is_forest:
            with np.errstate(divide="ignore"):
                for sent, _, _ in writes:
                    gains.update(zip(sent.outlet.messages, sent.gains().tolist(), strict=True))
    return _result(run, run.verdict, gains, maximised=settings.reduction == "max")


def _drained(
    slices: Generator[Progress, None, Result], progress: Callable[[Progress], object] | None
) -> Result:
    while True:
        try:
            reached = next(slices)
        except StopIteration as end:
            result: Result = end.value
            return result
        if progress is not None:
            progress(reached)


def _problem(model: Model, graph: str | ClusterGraph, options: Options) -> Problem:
    if isinstance(graph, ClusterGraph):
        return on_graph(model, graph)
    drawn = [drawn.name for drawn in model.graphs]
    if graph in drawn:
        return on_graph(model, model.graph(graph))
    if graph == "junction-tree" and options.root is None and options.order is None:
        return on_junction_tree(model, options.memory)
    if graph not in BUILDERS:
        raise ModelError(f"There is no graph {graph!r}. Try {', '.join([*drawn, *BUILDERS])}.")
    return on_graph(model, BUILDERS[graph](model))


def _result(run: Run, verdict: Verdict, gains: Mapping[int, float], *, maximised: bool) -> Result:
    network, state = run.network, run.state
    marginals: dict[str, Marginal] = {}
    total = -math.inf
    if verdict.status != "contradiction":
        marginals, total = _read(run, gains if verdict.status == "exact" else None)
        if not math.isfinite(total):
            verdict = judged(verdict, network, state)
    if verdict.status == "contradiction":
        marginals = {}
    best = decode(network, state) if maximised and marginals and not verdict.improper else None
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


def _read(run: Run, gains: Mapping[int, float] | None) -> tuple[dict[str, Marginal], float]:
    """The marginals and log Z. With the `gains` of an exact run, both come far more cheaply."""
    network, problem = run.network, run.network.problem
    roots: list[Site] = []
    if gains is None:
        sites = {name: network.clusters[at[0]] for name, at in problem.holders.items()}
        inward = [log_z(network, run.state)]
    else:
        sites = _cheapest_sites(network)
        roots, inward = _roots(network, gains)
    questions = _questions(sites)
    answers = Survey(questions + [(root, ()) for root in roots]).answers(run.state)
    found: dict[str, Marginal | None] = {}
    for (site, names), (column, _) in zip(questions, answers, strict=False):
        sizes = tuple([problem.model.sizes[name] for name in names])
        found.update(zip(names, site.kind.algebra.marginals(sizes, column), strict=True))
    for name, value in problem.fixed.items():
        size = problem.model.sizes[name]
        found[name] = _certain(size, int(value)) if size else Normal(float(value), 0.0)
    marginals = {n: marginal for n in problem.model.sizes if (marginal := found[n]) is not None}
    return marginals, log_ratio(inward + [gain for _, gain in answers[len(questions) :]])


def _certain(size: int, state: int) -> Marginal:
    marginal = np.zeros(size)
    marginal[state] = 1.0
    return marginal


def _questions(sites: Mapping[str, Site]) -> list[Question]:
    """A small joint table gives its variables' marginals faster than a question for each."""
    questions: list[Question] = []
    for site in {id(site): site for site in sites.values()}.values():
        held = zip(site.scope, site.kind.sizes, strict=True)
        asked = {name: size for name, size in held if sites[name] is site}
        if 0 < math.prod(asked.values()) <= 16 * SMALL:
            questions.append((site, list(asked)))
        else:
            questions += [(site, [name]) for name in asked]
    return questions


def _cheapest_sites(network: Network) -> dict[str, Site]:
    """On a calibrated tree, any cluster or sepset that holds a variable gives its marginal."""
    clusters, sources = network.clusters, network.wiring.sources
    cells = [max(cell_count(site.kind.sizes), SMALL) for site in clusters]
    ends = enumerate(zip(sources[::2], sources[1::2], strict=True))
    edges = [edge for edge, (one, other) in ends if min(cells[one], cells[other]) > SMALL]
    sites = clusters + network.sepset_sites(edges)
    cells += [max(cell_count(site.kind.sizes), SMALL) for site in sites[len(clusters) :]]
    dearest_first = sorted(range(len(sites)), key=cells.__getitem__, reverse=True)
    return {name: sites[position] for position in dearest_first for name in sites[position].scope}


def _roots(network: Network, gains: Mapping[int, float]) -> tuple[list[Site], list[float]]:
    """On a tree, Z is the total at any one sepset, times the gains of all messages towards it."""
    wiring = network.wiring
    lone, edges, inward = [], [], []
    for part in wiring.components:
        root = next(iter(part))
        inward += [gains[wiring.messages[link]] for link in part.items() if link[0] != root]
        if wiring.outgoing[root]:
            edges.append(wiring.outgoing[root][0] >> 1)
            inward.append(gains[wiring.outgoing[root][0]])
        else:
            lone.append(network.clusters[root])
    return lone + network.sepset_sites(edges), inward
