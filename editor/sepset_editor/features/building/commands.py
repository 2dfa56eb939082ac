"""The Build menu: cluster graphs made from the model, and made again when it changes."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sepset import ClusterGraph
from sepset.builders import default_bound
from sepset.checks import is_forest
from sepset.model.cost import Cost
from sepset.model.names import free_name
from sepset.passing.costs import estimate_cost
from sepset_editor.core.board import NETWORK, structure_of
from sepset_editor.core.commands import command, needs_cluster_graph, needs_variables, perform
from sepset_editor.core.findings import findings_of
from sepset_editor.core.session import Session, transient
from sepset_editor.edits.building import put_built
from sepset_editor.edits.filling import filled_view, unplaced_tabs
from sepset_editor.edits.recipes import METHODS, BuildRecipe, bounds_of, built, recipe_of

LARGE_CELLS = 20_000_000
"""A sweep of this many cells takes long enough to be worth a word beforehand."""


class Proposal(NamedTuple):
    """A graph that has been built from the open tab, and is not yet in the document."""

    graph: ClusterGraph
    recipe: BuildRecipe
    cost: Cost


@transient
class Costly(NamedTuple):
    """The graph whose cost is being stated."""

    proposal: Proposal | None = None


def build(session: Session, recipe: BuildRecipe, name: str = "", gesture: str = "") -> None:
    """Open a new tab, or replace the graph called `name`. A costly one waits to be accepted."""
    model, method = session.model, METHODS[recipe.method]
    name = name or free_name(method.title, [graph.name for graph in model.graphs])
    session.jobs.doing(f"Building {name}")
    graph = replace(built(model, recipe, session.board.graph), name=name)
    cost = estimate_cost(model, graph)
    proposal = Proposal(graph, recipe, cost)
    if cost.cells > LARGE_CELLS and graph != session.board.graph:
        session.keep(Costly(proposal))
    else:
        _accept(session, proposal, gesture)


def _accept(session: Session, proposal: Proposal, gesture: str = "") -> None:
    name, source = proposal.graph.name, session.view.tab
    document = put_built(session.document, proposal.graph, proposal.recipe, source or "")
    if name in unplaced_tabs(document):
        document = filled_view(document, session.view.viewport, [name])
    label = f"{'Rebuild' if name == source else 'Build'} {name}"
    session.keep(Costly())
    session.edit(document, label, select=(), tab=name, gesture=gesture)
    session.fit()


@command("settle-cost")
def settle_cost(session: Session, accepted: bool) -> None:
    if accepted and (proposal := session.part(Costly).proposal):
        _accept(session, proposal)
    session.keep(Costly())


def _build_new(method: str, session: Session) -> None:
    bound = 0
    if method == "join-graph":
        bound = min(default_bound(session.model), bounds_of(structure_of(session.model))[-1])
    build(session, BuildRecipe(method, bound))


@command("open-junction-tree", "Open the junction tree", blocked=needs_variables)
def open_junction_tree(session: Session, move: str = "") -> None:
    """One that the document has, or else a new one. Then make one of the transport's moves.

    It answers the same question as the run that is left: the sum, or the max.
    """
    model, start, reduction = session.model, session.view.tab, session.options.reduction
    trees = (g for g in model.graphs if is_forest(g) and not findings_of(model, g))
    if tree := next(trees, None):
        session.open_tab(tree.name)
    else:
        _build_new("junction-tree", session)
    if session.view.tab != start:
        if start != NETWORK and session.options.reduction != reduction:
            perform(session, "set-reduction", reduction)
        perform(session, move)


def _needs_clusters(session: Session) -> str | None:
    empty = None if session.board.items else "Draw some clusters first."
    return needs_cluster_graph(session) or empty


for _order, (_method, _label, _icon) in enumerate(
    [
        ("bethe", "Bethe graph", "waypoints"),
        ("bethe-absorbed", "Bethe graph, subsets absorbed", "waypoints"),
        ("ltrip", "LTRIP from the factors", "share-2"),
        ("reconnect", "LTRIP over these clusters", "share-2"),
        ("join-graph", "Join graph", "sliders-horizontal"),
        ("junction-tree", "Junction tree", "network"),
    ],
    10,
):
    _blocked = _needs_clusters if _method == "reconnect" else needs_variables
    command(f"build-{_method}", _label, menu="Build", order=_order, icon=_icon, blocked=_blocked)(
        partial(_build_new, _method)
    )


@command(
    "rebuild",
    "Rebuild this graph",
    menu="Build",
    order=31,
    icon="refresh-cw",
    blocked=lambda session: needs_cluster_graph(session) or needs_variables(session),
)
def rebuild(session: Session) -> None:
    """A graph that was drawn by hand keeps its clusters, and gets its edges from LTRIP."""
    recipe = recipe_of(session.document, session.view.tab) or BuildRecipe()
    build(session, recipe, session.board.graph.name)


@command("set-bound")
def set_bound(session: Session, tab: str, bound: int) -> None:
    if tab == session.view.tab:
        build(session, BuildRecipe("join-graph", bound), tab, gesture=f"bound of {tab}")
