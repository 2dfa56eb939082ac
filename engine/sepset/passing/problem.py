"""A model and its evidence, laid onto clusters: everything that a run needs to know."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sepset.builders.elimination import Elimination, cheapest_eliminations, orderings
from sepset.builders.junction_tree import CliqueTree, clique_tree, junction_tree
from sepset.builders.merging import merged_tree, most_merged
from sepset.checks import assign_factors, check
from sepset.checks.findings import Disconnected, Finding
from sepset.errors import LimitError, ModelError
from sepset.model import ClusterGraph, Model, plain
from sepset.model.cost import SMALL, Cost, cell_counts, cost_of
from sepset.model.graph import holders_of
from sepset.model.model import observed_values
from sepset.model.variable import state_weights
from sepset.passing.costs import cost_as_stored, shared_tables
from sepset.passing.storage import DENSE, TableStorage, storage_of
from sepset.passing.terms import Term, factor_term
from sepset.passing.wiring import Wiring
from sepset.text.wording import gigabytes, rounded

_HOPELESS_CELLS = 1e15
_MOST_AXES = 50
_SMALL_CLUSTERS = (
    "For an approximate answer, use a graph of small clusters: bethe, ltrip or join-graph."
)
_ADVICE = {
    "junction-tree": (
        "The default solve, with no root or order, can condition on some variables to fit."
        f" {_SMALL_CLUSTERS}"
    ),
    "join-graph": "Lower its bound, or use bethe or ltrip.",
    "ltrip": "Use bethe, whose messages are smaller, or raise the budget.",
    "bethe": "No graph has smaller clusters, so raise the budget.",
}
"""For a graph that doesn't fit, by its name."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Clusters with their terms, and the edges between them.

    `fixed` variables, with their values or states' positions, are in no scope or sepset. Nor are
    the discrete variables that are `loose`, which no factor or evidence mentions. `order` has the
    other variables, in the order that suits the axes of tables. `names`, `scopes` and `terms` have
    an entry per cluster, and `sepsets` has one per edge. Evidence on a variable of `inlets` comes
    only with each run, and goes to that cluster.
    """

    model: Model
    fixed: Mapping[str, float]
    order: Sequence[str]
    names: Sequence[str]
    scopes: Sequence[Sequence[str]]
    terms: Sequence[Sequence[Term]]
    sepsets: Sequence[Sequence[str]]
    wiring: Wiring
    findings: tuple[Finding, ...] = ()
    loose: frozenset[str] = frozenset()
    inlets: Mapping[str, int] = field(default_factory=dict)
    graph_name: str = "junction-tree"
    is_pinnable: bool = False
    """Pins take slices of tables, so they must all be dense."""

    def fits(self, model: Model) -> bool:
        """Whether a model has this one's outline, and evidence that can take the place of its."""
        own, other = self.model.evidence, model.evidence
        if own.keys() != other.keys() or (own and self.has_islands):
            return False
        moved = [name for name in self.fixed if own.get(name) != other.get(name)]
        are_fixed = all(isinstance(seen[n], str | float) for n in moved for seen in (own, other))
        return are_fixed and model.has_outline_of(self.model)

    @property
    def has_islands(self) -> bool:
        """Each of those gets its own copy of the zeros of the evidence."""
        return any(isinstance(finding, Disconnected) for finding in self.findings)

    def with_model(self, model: Model) -> "Problem":
        """For a model that `fits`.

        A cluster that is no different keeps the very same list of terms.
        """
        was, fixed = self.model, {**self.fixed, **observed_values(model)}
        fixed.update({n: state for n, state in observed_states(model).items() if n in fixed})
        moved = {name for name, seen in model.evidence.items() if seen != was.evidence[name]}
        renewed = {(term.name, True): term for term in _evidence_terms(model, fixed, moved)}
        for factor, old in zip(model.factors, was.factors, strict=True):
            if factor is not old or not moved.isdisjoint(factor.scope):
                renewed[factor.name, False] = factor_term(factor)

        def renewing(terms: Sequence[Term]) -> Sequence[Term]:
            new = [renewed.get((term.name, term.is_evidence)) for term in terms]
            pairs = zip(new, terms, strict=True)
            return (
                [term.given(fixed) if term else old for term, old in pairs] if any(new) else terms
            )

        return replace(self, model=model, fixed=fixed, terms=list(map(renewing, self.terms)))

    def settled(self, model: Model, pins: Mapping[str, int]) -> "Problem":
        """With one run's evidence, which the model has, put in as if known all along."""
        fixed = {**self.fixed, **pins}
        terms = [[term.given(pins) for term in terms] for terms in self.terms]
        for term in _evidence_terms(model, fixed, self.inlets):
            terms[self.inlets[term.name]].append(term)
        scopes, sepsets = ([_free(s, pins) for s in each] for each in (self.scopes, self.sepsets))
        changes = {"terms": terms, "scopes": scopes, "sepsets": sepsets, "inlets": {}}
        return replace(self, model=model, fixed=fixed, loose=self.loose.difference(pins), **changes)  # type: ignore[arg-type]

    @cached_property
    def holders(self) -> Mapping[str, list[int]]:
        return holders_of(self.scopes)

    @cached_property
    def _positions(self) -> Mapping[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @property
    def may_contradict(self) -> bool:
        """Whether a factor has a zero, or some evidence leaves no state at all."""
        tables = [term for terms in self.terms for term in terms if not term.continuous]
        return any(not t.values.any() if t.is_evidence else t.has_zero for t in tables)

    @cached_property
    def storage(self) -> TableStorage:
        if self.is_pinnable:
            return DENSE
        return storage_of(self.model.sizes, self.scopes, self.terms, self.sepsets, self.wiring)

    @cached_property
    def shared_tables(self) -> set[int]:
        return shared_tables(self.terms)

    def position(self, cluster: int | str) -> int:
        """A cluster, given by its name or its position."""
        if isinstance(cluster, int | np.integer):
            position = int(cluster)
        else:
            position = self._positions.get(plain.text(cluster, "A cluster's name"), -1)
        if not 0 <= position < len(self.names):
            raise ModelError(f"The graph has no cluster {cluster!r}.")
        return position

    def message(self, source: int | str, target: int | str) -> int:
        ends = self.position(source), self.position(target)
        if ends not in self.wiring.messages:
            one, other = (self.names[end] for end in ends)
            raise ModelError(f"No edge joins cluster {one!r} to cluster {other!r}.")
        return self.wiring.messages[ends]

    @cached_property
    def cost(self) -> Cost:
        """Under the default schedule."""
        return self.cost_when(two_passes=True)

    def cost_when(self, *, two_passes: bool) -> Cost:
        parts = self.scopes, self.terms, self.sepsets, self.wiring, self.storage
        return cost_as_stored(self.model.sizes, *parts, self.shared_tables, two_passes=two_passes)

    def require_within(self, memory: int, *, two_passes: bool = False) -> None:
        cost = self.cost if two_passes else self.cost_when(two_passes=False)
        if cost.bytes > memory:
            raise _too_wide("about", cost, memory, self.graph_name)
        for cluster, scope in enumerate(self.scopes):
            if len(scope) > _MOST_AXES and scope[0] not in self.model.continuous:
                if cluster in self.storage.listed or cluster in self.storage.checks:
                    continue
                name = self.names[cluster]
                raise LimitError(f"Cluster {name!r} has more than {_MOST_AXES} discrete variables.")


def on_graph(model: Model, graph: ClusterGraph, varying: Iterable[str] = ()) -> Problem:
    """As in a hand calculation: evidence is one more factor, in its variable's first cluster.

    An observed continuous variable has no such factor, so its value is put into all the others.
    """
    findings = () if graph.legal_for == model.outline else tuple(check(model, graph))
    for finding in findings:
        if finding.fatal:
            raise ModelError(finding.describe())
    fixed = observed_values(model)
    terms = [
        [factor_term(f).given(fixed) for f in factors] for factors in assign_factors(model, graph)
    ]
    islands = {f.variable: f.groups for f in findings if isinstance(f, Disconnected)}
    for term in _evidence_terms(model, fixed, model.evidence):
        home = graph.holders[term.name][0]
        terms[home].append(term)
        for group in islands.get(term.name, ()):
            # No message would tell another island which states are impossible.
            if graph.clusters[home].name not in group and not term.values.all():
                terms[graph.index[group[0]]].append(term._replace(values=np.sign(term.values)))
    index = graph.index
    links = [(index[one], index[other]) for (one, other), _ in graph.edges]
    scopes = [_free(cluster.scope, fixed) for cluster in graph.clusters]
    sepsets = [_free(edge.sepset, fixed) for edge in graph.edges]
    empty = {position for position, edge in enumerate(graph.edges) if not edge.sepset}
    wiring = Wiring(len(scopes), links, empty)
    # By size, so that clusters with the same sizes in any order can share a batch.
    order = sorted(model.sizes, key=model.sizes.__getitem__)
    inlets = {name: graph.holders[name][0] for name in varying}
    return Problem(
        model,
        fixed,
        order,
        list(index),
        scopes,
        terms,
        sepsets,
        wiring,
        findings,
        inlets=inlets,
        graph_name=graph.name,
    )


def on_junction_tree(
    model: Model,
    memory: int,
    varying: Collection[str] = (),
    small: int = SMALL,
    *,
    order: Sequence[str] = (),
    most_cells: float = _HOPELESS_CELLS,
) -> Problem:
    """Take the evidence out first, as that can make the tree far smaller.

    The `varying` variables get inlets. Clusters are merged while they are `small`. Without an
    `order` of elimination, one is looked for, unless the first tree has more than `most_cells`.
    """
    fixed = {**observed_values(model), **observed_states(model)}
    terms = [*map(factor_term, model.factors), *_evidence_terms(model, fixed, model.evidence)]
    if 1 in model.sizes.values():
        fixed.update({n: 0 for n, size in model.sizes.items() if size == 1 and n not in varying})
    if fixed:
        terms = [term.given(fixed) for term in terms]
    scopes = [*[term.scope for term in terms], *zip(varying)]
    loose = frozenset(model.sizes).difference(fixed, model.continuous, *scopes)
    sizes = model.sizes
    if fixed or loose:
        sizes = {name: size for name, size in sizes.items() if not (name in fixed or name in loose)}
    order, tree = _tree(sizes, scopes, memory, small, order, most_cells)
    placed: list[list[Term]] = [[] for _ in tree.scopes]
    for term, home in zip(terms, tree.homes, strict=False):
        placed[home].append(term)
    names = [str(position + 1) for position in range(len(placed))]
    wiring = Wiring(len(placed), [(child, parent) for child, parent, _ in tree.links])
    sepsets = [sepset for _, _, sepset in tree.links]
    inlets = dict(zip(varying, tree.homes[len(terms) :], strict=True))
    return Problem(
        model, fixed, order, names, tree.scopes, placed, sepsets, wiring, (), loose, inlets
    )


def named_junction_tree(model: Model, memory: int) -> ClusterGraph:
    """`junction_tree(model)` itself, so that a root or an order can name its clusters."""
    steps = _affordable_steps(model.sizes, [factor.scope for factor in model.factors], memory)
    return junction_tree(model, [step.variable for step in steps])


def _affordable_steps(
    sizes: Mapping[str, int],
    scopes: Sequence[Sequence[str]],
    memory: int,
    most_cells: float = _HOPELESS_CELLS,
) -> list[Elimination]:
    """A good order of elimination. The search gives up as soon as the tree is hopeless."""
    steps = cheapest_eliminations(sizes, scopes, most_cells)
    if len(steps) < len(sizes):
        cost = cost_of(cell_counts([step.clique for step in steps], sizes), [], [], 0)
        raise _too_wide("more than", cost, memory, "junction-tree")
    return steps


def _tree(
    sizes: Mapping[str, int],
    scopes: Sequence[Sequence[str]],
    memory: int,
    small: int,
    order: Sequence[str],
    most_cells: float,
) -> tuple[list[str], CliqueTree]:
    """In the order of elimination, a message to a parent reduces a table's leading axes."""
    # A few larger tables take fewer calls than many small ones, if there is room for them.
    merged = most_merged(sizes, memory, small)
    if len(sizes) < 20 and 0 < math.prod(sizes.values()) <= merged:
        return list(sizes), CliqueTree([tuple(sizes)], [], [0] * len(scopes))
    if order:
        *_, (steps, _) = orderings(sizes, scopes, filter(sizes.__contains__, order))
    else:
        steps = _affordable_steps(sizes, scopes, memory, most_cells)
    tree = merged_tree(clique_tree(steps, scopes), sizes, merged)
    return [step.variable for step in steps], tree


def _too_wide(roughly: str, cost: Cost, memory: int, graph: str) -> LimitError:
    return LimitError(
        f"This graph would need {roughly} {gigabytes(cost.bytes)} of memory, with a table of"
        f" {rounded(cost.largest_table)} cells, and the budget is {gigabytes(memory)}. "
        + _ADVICE.get(graph, f"Split its largest clusters. {_SMALL_CLUSTERS}")
    )


def observed_states(model: Model) -> dict[str, int]:
    variables, evidence = model.variables_by_name, model.evidence.items()
    return {
        name: variables[name].states.index(seen) for name, seen in evidence if type(seen) is str
    }


def _evidence_terms(model: Model, fixed: Mapping[str, float], among: Collection[str]) -> list[Term]:
    return [
        Term(name, (name,), np.array(state_weights(model.variable(name), seen)), is_evidence=True)
        for name, seen in model.evidence.items()
        if name in among and name not in fixed
    ]


def _free(scope: Iterable[str], fixed: Mapping[str, float]) -> tuple[str, ...]:
    return tuple([name for name in scope if name not in fixed] if fixed else scope)
