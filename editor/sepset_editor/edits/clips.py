"""Parts of a drawing, cut out as small documents and pasted into any other."""

from collections.abc import Mapping
from dataclasses import replace

from sepset.model import AnyFactor, Cluster, ClusterGraph, Document, Edge, Json, Model, Point
from sepset.model.names import free_name, numbered_name
from sepset.network import child_of
from sepset_editor.core.board import NETWORK, TabBoard
from sepset_editor.core.items import Item, named
from sepset_editor.core.texts import texts_on
from sepset_editor.edits.basics import kept, place, renamed, with_model
from sepset_editor.edits.graphs import add_graph, put_graph
from sepset_editor.edits.renaming import with_variables
from sepset_editor.edits.terms import name_with
from sepset_editor.edits.texts import add_copies
from sepset_editor.layout import complete_cards

_BORROWED = "borrowed"
"""The key under which a clip lists what it needs but does not mean to duplicate."""


def clip(document: Document, board: TabBoard, items: tuple[Item, ...]) -> Document:
    """The items, the factors and edges among them, and whatever those need."""
    model, names = document.model, set(named(items, "cluster"))
    chosen = set(named(items, "variable"))
    clusters = [c for c in board.clusters if c.name in names]
    own = set(named(items, "factor"))
    own |= {f.name for f in model.factors if f.scope and chosen.issuperset(f.scope)}
    if board.tab == NETWORK:
        own |= {f.name for f in model.factors if child_of(f) in chosen}
    assigned = {name for cluster in clusters for name in cluster.factors}
    factors = [f for f in model.factors if f.name in own or f.name in assigned]
    needed = chosen.union(*(f.scope for f in factors), *(c.scope for c in clusters))
    edges = [edge for edge in board.graph.edges if names.issuperset(edge.between)]
    needed.update(*(edge.sepset for edge in edges))
    variables = [variable for variable in model.variables if variable.name in needed]
    evidence = {name: seen for name, seen in model.evidence.items() if name in needed}
    graphs = [ClusterGraph(board.graph.name, clusters, edges)] if clusters else []
    borrowed: Json = {"variables": [*sorted(needed - chosen)], "factors": [*sorted(assigned - own)]}
    part = Model(variables, factors, evidence, graphs)
    positions = document.positions
    if board.tab == NETWORK:
        cards = zip(model.sizes, board.points(positions), strict=True)
        positions = replace(positions, cards=dict(cards))
    clipped = Document(part, "Clip", positions=positions, extras={_BORROWED: borrowed})
    texts = [text for item, text in texts_on(document, board.tab).items() if item in items]
    return add_copies(clipped, texts, _tab_of(clipped))[0]


def _tab_of(clip: Document) -> str | None:
    return clip.model.graphs[0].name if clip.model.graphs else None


def paste(
    document: Document, tab: str | None, clip: Document, offset: Point
) -> tuple[Document, str | None, list[Item]]:
    """The document with a clip in it, the tab on which to see that, and the new items there."""
    model, nodes = clip.model, list[Item]()
    if model.variables or model.factors or model.graphs:
        document, tab, nodes = _paste_nodes(document, tab, clip, offset)
    document, texts = add_copies(document, texts_on(clip, _tab_of(clip)).values(), tab, offset)
    return document, tab, nodes + texts


def _paste_nodes(
    document: Document, tab: str | None, clip: Document, offset: Point
) -> tuple[Document, str | None, list[Item]]:
    before = document.model
    variables = _variable_names(before, clip)
    factors = _factor_names(before, clip, variables)
    new_variables = [v for v in clip.model.variables if variables[v.name] not in before.sizes]
    new_factors = [f for f in clip.model.factors if factors[f.name] not in before.factors_by_name]
    observed = [v.name for v in new_variables if v.name in clip.model.evidence]
    document = with_model(
        document,
        variables=[*before.variables, *(replace(v, name=variables[v.name]) for v in new_variables)],
        factors=[*before.factors, *(_pasted(f, factors[f.name], variables) for f in new_factors)],
        evidence={**before.evidence, **{variables[n]: clip.model.evidence[n] for n in observed}},
    )
    spots = clip.positions
    nodes = {Item("variable", variables[v.name]): spots.variables[v.name] for v in new_variables}
    nodes |= {Item("factor", factors[f.name]): spots.factors[f.name] for f in new_factors}
    if tab == NETWORK and not clip.model.graphs:
        cards = complete_cards(clip.model, spots)
        nodes = {Item("variable", variables[v.name]): cards[v.name] for v in new_variables}
        return place(document, tab, _shifted(nodes, offset)), tab, list(nodes)
    if not clip.model.graphs:
        return place(document, None, _shifted(nodes, offset)), None, list(nodes)
    if not tab:
        tab = free_name(clip.model.graphs[0].name, [graph.name for graph in before.graphs])
        document = add_graph(document, ClusterGraph(tab))
    graph, nodes = _with_clusters(document.model.graph(tab), clip, variables, factors)
    return place(put_graph(document, graph), tab, _shifted(nodes, offset)), tab, list(nodes)


def clip_points(clip: Document, tab: str | None) -> list[Point]:
    """Where the nodes and texts that a paste would show were."""
    return [*_node_points(clip, tab), *(text.at for text in texts_on(clip, _tab_of(clip)).values())]


def _node_points(clip: Document, tab: str | None) -> list[Point]:
    model, spots = clip.model, clip.positions
    if model.graphs:
        return [spots.clusters[model.graphs[0].name][name] for name in model.graphs[0].index]
    own = model.sizes.keys() - _borrowed(clip, "variables")
    if tab == NETWORK:
        return [at for name, at in complete_cards(model, spots).items() if name in own]
    return [
        *(spots.variables[name] for name in own),
        *(spots.factors[f.name] for f in model.factors),
    ]


def _borrowed(clip: Document, kind: str) -> set[str]:
    lists = clip.extras.get(_BORROWED)
    names = lists.get(kind) if isinstance(lists, dict) else None
    return set(map(str, names)) if isinstance(names, list) else set()


def _fresh(name: str, taken: set[str]) -> str:
    """The name if it is free, or else the next of its series: x3 after x2, or A1 after A."""
    fresh = numbered_name(name.rstrip("0123456789"), taken) if name in taken else name
    taken.add(fresh)
    return fresh


def _variable_names(model: Model, clip: Document) -> dict[str, str]:
    taken, borrowed = set(model.sizes), _borrowed(clip, "variables")
    return {
        v.name: v.name
        if v.name in borrowed and model.variables_by_name.get(v.name) == v
        else _fresh(v.name, taken)
        for v in clip.model.variables
    }


def _factor_names(model: Model, clip: Document, variables: Mapping[str, str]) -> dict[str, str]:
    taken, borrowed = set(model.factors_by_name), _borrowed(clip, "factors")

    def is_there(factor: AnyFactor) -> bool:
        there = model.factors_by_name.get(factor.name)
        scope = renamed(factor.scope, variables)
        return factor.name in borrowed and there is not None and there.scope == scope

    return {
        f.name: f.name if is_there(f) else _fresh(name_with(f, variables), taken)
        for f in clip.model.factors
    }


def _pasted(factor: AnyFactor, name: str, variables: Mapping[str, str]) -> AnyFactor:
    factor = replace(with_variables(factor, variables), name=name)
    return replace(factor, shared=None) if factor.shared else factor


def _with_clusters(
    graph: ClusterGraph, clip: Document, variables: Mapping[str, str], factors: Mapping[str, str]
) -> tuple[ClusterGraph, dict[Item, Point]]:
    source, taken, (_, listed) = clip.model.graphs[0], set(graph.index), graph.mentions
    names = {cluster.name: _fresh(cluster.name, taken) for cluster in source.clusters}
    clusters = [
        Cluster(names[name], renamed(scope, variables), kept(renamed(held, factors), listed))
        for name, scope, held in source.clusters
    ]
    edges = [
        Edge((names[a], names[b]), renamed(sepset, variables)) for (a, b), sepset in source.edges
    ]
    spots = clip.positions.clusters[source.name]
    return (
        ClusterGraph(graph.name, [*graph.clusters, *clusters], [*graph.edges, *edges]),
        {Item("cluster", new): spots[old] for old, new in names.items()},
    )


def _shifted(nodes: Mapping[Item, Point], offset: Point) -> dict[Item, Point]:
    return {item: (x + offset[0], y + offset[1]) for item, (x, y) in nodes.items()}
