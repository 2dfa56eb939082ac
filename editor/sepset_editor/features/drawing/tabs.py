"""The document's cluster graphs, each of which is a tab."""

from sepset import ClusterGraph, reshape
from sepset.model.names import free_name
from sepset_editor.core.commands import command, needs_cluster_graph
from sepset_editor.core.session import Session
from sepset_editor.edits import graphs, recipes
from sepset_editor.edits.basics import rekeyed, with_positions, without
from sepset_editor.edits.building import with_recipes
from sepset_editor.edits.texts import add_copies


@command("new-graph", "Empty cluster graph", menu="Build", icon="plus")
def new_graph(session: Session) -> None:
    name = free_name("Cluster graph", [graph.name for graph in session.model.graphs])
    document = graphs.add_graph(session.document, ClusterGraph(name))
    session.edit(document, "New cluster graph", tab=name)
    session.fit()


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
    if graph.name in (built := recipes.entries(document)):
        document = with_recipes(document, {**built, copy.name: built[graph.name]})
    document, _ = add_copies(document, session.texts.values(), copy.name)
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
    name = session.board.graph.name
    document = graphs.remove_graph(session.document, name)
    session.edit(with_recipes(document, without(recipes.entries(document), [name])), "Delete graph")


@command("rename-graph")
def rename_graph(session: Session, old: str, new: str) -> None:
    document = graphs.rename_graph(session.document, old, new)
    document = with_recipes(document, rekeyed(recipes.entries(document), old, new.strip()))
    session.edit(document, "Rename graph")
