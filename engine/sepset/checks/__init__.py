"""Family preservation and running intersection, in time linear in the graph and the findings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from sepset.checks.findings import (
    Cycle,
    Disconnected,
    Finding,
    MisplacedFactor,
    MixedCluster,
    RepeatedFactor,
    StraySepset,
    UncoveredFactor,
    UncoveredVariable,
)
from sepset.model import AnyFactor, ClusterGraph, Model
from sepset.model.arguments import plain_arguments
from sepset.model.search import Partition, spanning_trees
from sepset.text.reprs import ShownList

__all__ = [
    "Cycle",
    "Disconnected",
    "Finding",
    "MisplacedFactor",
    "MixedCluster",
    "RepeatedFactor",
    "StraySepset",
    "UncoveredFactor",
    "UncoveredVariable",
    "assign_factors",
    "check",
    "is_forest",
    "is_one_kind",
]

_Link = tuple[int, int]


@plain_arguments
def check(model: Model, graph: ClusterGraph) -> list[Finding]:
    """Every rule that the graph breaks, leaving out what only follows from another finding."""
    model.require_known_names(graph)
    scopes = _scopes(graph)
    findings = [
        *_mixed_clusters(model, graph),
        *_family_preservation(model, graph, scopes),
        *_uncovered_variables(model, graph),
        *_running_intersection(graph, scopes),
    ]
    return ShownList(findings)


def assign_factors(model: Model, graph: ClusterGraph) -> list[list[AnyFactor]]:
    """Each cluster's factors: those it lists, then any unlisted ones that fit it first.

    No factor is returned twice, or for a cluster that does not hold its scope.
    """
    scopes = _scopes(graph)
    assigned: list[list[AnyFactor]] = [[] for _ in scopes]
    waiting = dict(model.factors_by_name)
    for cluster, scope, factors in zip(graph.clusters, scopes, assigned, strict=True):
        for name in cluster.factors:
            if name in waiting and scope.issuperset(waiting[name].scope):
                factors.append(waiting.pop(name))
    listed = {name for cluster in graph.clusters for name in cluster.factors}
    for name, factor in waiting.items():
        if name not in listed and (home := _first_fit(graph, scopes, factor.scope)) is not None:
            assigned[home].append(factor)
    return assigned


def is_forest(graph: ClusterGraph) -> bool:
    """Whether no news can go round a loop. An edge with an empty sepset carries none."""
    parts, index = Partition[int](), graph.index
    return all(parts.join(index[a], index[b]) for (a, b), sepset in graph.edges if sepset)


def is_one_kind(model: Model, scope: Iterable[str]) -> bool:
    """Whether these variables are all discrete or all continuous, as a cluster's must be."""
    return len({model.variable(name).continuous for name in scope}) <= 1


def _scopes(graph: ClusterGraph) -> list[frozenset[str]]:
    return [frozenset(cluster.scope) for cluster in graph.clusters]


def _first_fit(
    graph: ClusterGraph, scopes: list[frozenset[str]], scope: Collection[str]
) -> int | None:
    """Only the rarest variable's holders are tried, so a hub is not searched for each spoke."""
    holders: list[Sequence[int]] = [graph.holders.get(variable, ()) for variable in scope]
    candidates = min(holders, key=len, default=range(len(scopes)))
    return next((i for i in candidates if scopes[i].issuperset(scope)), None)


def _mixed_clusters(model: Model, graph: ClusterGraph) -> Iterator[Finding]:
    if not is_one_kind(model, model.sizes):
        yield from (MixedCluster(c.name) for c in graph.clusters if not is_one_kind(model, c.scope))


def _family_preservation(
    model: Model, graph: ClusterGraph, scopes: list[frozenset[str]]
) -> Iterator[Finding]:
    listings: defaultdict[str, list[int]] = defaultdict(list)
    for position, cluster in enumerate(graph.clusters):
        for name in cluster.factors:
            listings[name].append(position)
    for factor in model.factors:
        homes = listings.get(factor.name, ())
        if len(homes) == 1 and scopes[homes[0]].issuperset(factor.scope):
            continue
        if len(homes) > 1:
            yield RepeatedFactor(factor.name, tuple(graph.clusters[i].name for i in homes))
        if _first_fit(graph, scopes, factor.scope) is None:
            yield UncoveredFactor(factor.name)
        elif len(homes) == 1:
            yield MisplacedFactor(factor.name, graph.clusters[homes[0]].name)


def _uncovered_variables(model: Model, graph: ClusterGraph) -> Iterator[Finding]:
    if missing := model.sizes.keys() - graph.holders.keys():
        # One that is in a factor has been reported through that factor.
        missing.difference_update(*(factor.scope for factor in model.factors))
        yield from (UncoveredVariable(name) for name in model.sizes if name in missing)


def _running_intersection(graph: ClusterGraph, scopes: list[frozenset[str]]) -> Iterator[Finding]:
    """For each variable, the clusters and sepsets that hold it must form one tree."""
    carried: defaultdict[str, list[_Link]] = defaultdict(list)
    stray: defaultdict[str, list[_Link]] = defaultdict(list)
    for between, sepset in graph.edges:
        one, other = link = graph.index[between[0]], graph.index[between[1]]
        for variable in sepset:
            if variable in scopes[one] and variable in scopes[other]:
                carried[variable].append(link)
            else:
                stray[variable].append(link)
                yield StraySepset(variable, between)
    for variable, holders in graph.holders.items():
        links, parts = carried.get(variable, []), Partition[int]()
        joins = sum([parts.join(*link) for link in links])
        if joins < len(holders) - 1:
            # A gap that stray sepsets bridge closes when they are mended, so it is no finding.
            for link in stray.get(variable, ()):
                parts.join(*link)
            yield from _islands(graph, variable, parts)
        if joins < len(links):
            yield from _cycles(graph, variable, links)


def _islands(graph: ClusterGraph, variable: str, parts: Partition[int]) -> Iterator[Finding]:
    groups: defaultdict[int, list[str]] = defaultdict(list)
    for position in graph.holders[variable]:
        groups[parts.find(position)].append(graph.clusters[position].name)
    if len(groups) > 1:
        yield Disconnected(variable, tuple(map(tuple, groups.values())))


def _cycles(graph: ClusterGraph, variable: str, links: list[_Link]) -> Iterator[Finding]:
    """Each link outside a spanning forest closes one independent cycle."""
    neighbours: defaultdict[int, list[int]] = defaultdict(list)
    for one, other in links:
        neighbours[one].append(other)
        neighbours[other].append(one)
    parents: dict[int, int] = {}
    for tree in spanning_trees(graph.holders[variable], neighbours.__getitem__):
        parents.update(tree)
    rank = {position: count for count, position in enumerate(parents)}
    for one, other in links:
        if parents[one] != other and parents[other] != one:
            left, right = [one], [other]
            while left[-1] != right[-1]:
                later = left if rank[left[-1]] > rank[right[-1]] else right
                later.append(parents[later[-1]])
            loop = _from_first(left + right[-2::-1])
            yield Cycle(variable, tuple([graph.clusters[position].name for position in loop]))


def _from_first(loop: list[int]) -> list[int]:
    """The same loop, from its first cluster towards the earlier of that one's neighbours."""
    start = loop.index(min(loop))
    rest = loop[start + 1 :] + loop[:start]
    return [loop[start], *min(rest, rest[::-1])]
