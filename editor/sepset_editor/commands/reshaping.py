"""Merging, splitting and making clusters, each of which leaves a legal graph legal."""

from collections.abc import Collection

from sepset import reshape
from sepset.graph import ClusterGraph
from sepset_editor.commands.table import command, needs_cluster_graph
from sepset_editor.edits.graphs import put_graph
from sepset_editor.items import Item, named
from sepset_editor.session import Session


def _put(session: Session, graph: ClusterGraph, label: str, cluster: str) -> None:
    item = Item("cluster", cluster)
    session.edit(put_graph(session.document, graph), label, select=[item])
    session.reveal(session.board.nodes_of(item))


def _merge(session: Session, kept: str, others: Collection[str]) -> None:
    graph = session.board.graph
    for gone in others:
        graph = reshape.merge(session.model, graph, kept, gone)
    _put(session, graph, "Merge clusters", kept)


@command("merge-into")
def merge_into(session: Session, source: str, target: str) -> None:
    _merge(session, Item.parse(target).name, [Item.parse(source).name])


@command(
    "merge-clusters",
    "Merge clusters",
    menu="Build",
    order=40,
    icon="merge",
    context=("many", "edge"),
    blocked=lambda s: None if len(_mergeable(s)) > 1 else "Select two or more clusters first.",
)
def merge_clusters(session: Session) -> None:
    kept, *others = _mergeable(session)
    _merge(session, kept, others)


def _mergeable(session: Session) -> list[str]:
    item = session.subject
    if item and item.kind == "edge":
        return [item.name, item.other]
    return named(session.view.selection, "cluster")


def _needs_wide_cluster(session: Session) -> str | None:
    item = session.subject
    if item is None or item.kind != "cluster":
        return "Select one cluster first."
    wide = len(session.board.graph.cluster(item.name).scope) > 1
    return None if wide else "A cluster needs two variables to be split."


@command(
    "split-cluster",
    "Split cluster",
    menu="Build",
    order=41,
    icon="split",
    context=("cluster",),
    blocked=_needs_wide_cluster,
)
def split_cluster(session: Session, variable: str | None = None) -> None:
    assert session.subject
    leaving = None if variable is None else [variable]
    graph = reshape.split(session.model, session.board.graph, session.subject.name, leaving)
    _put(session, graph, "Split cluster", graph.clusters[-1].name)


@command(
    "absorb-subsets",
    "Absorb subsets",
    menu="Build",
    order=42,
    icon="shrink",
    context=("canvas",),
    blocked=needs_cluster_graph,
)
def absorb_subsets(session: Session) -> None:
    graph = reshape.absorb_subsets(session.board.graph)
    if len(graph.clusters) == len(session.board.items):
        session.tell("No cluster lies inside another.")
    else:
        session.edit(put_graph(session.document, graph), "Absorb subsets")
