"""The document's cluster graphs, each of which is a tab."""

from dataclasses import replace

from sepset import reshape
from sepset.graph import ClusterGraph
from sepset.names import free_name
from sepset_editor.commands.table import command, needs_cluster_graph
from sepset_editor.edits import graphs
from sepset_editor.edits.basics import with_positions
from sepset_editor.session import Session


@command("tab")
def tab(session: Session, name: str | None) -> None:
    if name != session.view.tab or session.view.stage:
        session.open_tab(name)


@command("next-tab", "Next graph", menu="View", order=20, keys=("]",))
def next_tab(session: Session, step: int = 1) -> None:
    tabs = [None, *(graph.name for graph in session.model.graphs)]
    session.open_tab(tabs[(tabs.index(session.view.tab) + step) % len(tabs)])


@command("previous-tab", "Previous graph", menu="View", order=21, keys=("[",))
def previous_tab(session: Session) -> None:
    next_tab(session, -1)


def open_graph(session: Session, graph: ClusterGraph, label: str) -> None:
    """Add a graph under a free name, laid out, and show it."""
    taken = [other.name for other in session.model.graphs]
    graph = replace(graph, name=free_name(graph.name, taken))
    session.edit(graphs.add_graph(session.document, graph), label, tab=graph.name)
    session.fit()


@command("new-graph", "Empty cluster graph", menu="Build", icon="plus")
def new_graph(session: Session) -> None:
    open_graph(session, ClusterGraph("Cluster graph"), "New cluster graph")


@command(
    "duplicate-graph",
    "Duplicate this graph",
    menu="Build",
    order=90,
    icon="copy",
    blocked=needs_cluster_graph,
)
def duplicate_graph(session: Session) -> None:
    graph, clusters = session.board.graph, session.document.positions.clusters
    copy = reshape.duplicate(session.model, graph)
    places = {**clusters, copy.name: clusters.get(graph.name, {})}
    document = with_positions(graphs.add_graph(session.document, copy), clusters=places)
    session.edit(document, "Duplicate graph", tab=copy.name)


@command(
    "delete-graph",
    "Delete this graph",
    menu="Build",
    order=91,
    icon="trash-2",
    blocked=needs_cluster_graph,
)
def delete_graph(session: Session) -> None:
    session.edit(graphs.remove_graph(session.document, session.board.graph.name), "Delete graph")


@command("rename-graph")
def rename_graph(session: Session, old: str, new: str) -> None:
    document = graphs.rename_graph(session.document, old, new)
    session.edit(document, "Rename graph", tab=new.strip() if old == session.view.tab else False)
