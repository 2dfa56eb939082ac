"""How the open graph was built, what it costs, and the ways to reshape it."""

import htpy as h
from htpy import Node

from sepset import ClusterGraph
from sepset.model.cost import Cost
from sepset.passing.costs import estimate_cost
from sepset_editor.core.board import Structure, structure_of
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.edits.recipes import METHODS, bounds_of, is_outdated, recipe_of
from sepset_editor.widgets.controls import button, call, command_button, hint, icon, row, section
from sepset_editor.widgets.figures import quantity
from sepset_editor.widgets.slots import fills

from .commands import Costly


@memo
def _cost(structure: Structure, graph: ClusterGraph) -> Cost:
    return estimate_cost(structure.model, graph)


@fills("canvas.top", 15)
def bound_slider(session: Session) -> Node:
    recipe = recipe_of(session.document, session.view.tab)
    if recipe is None or recipe.method != "join-graph":
        return None
    structure, proposal = structure_of(session.model), session.part(Costly).proposal
    bounds, cost = bounds_of(structure), _cost(structure, session.board.graph)
    if proposal and proposal.graph.name == session.view.tab:
        recipe, cost = proposal.recipe, proposal.cost
    return h.div(".card.note.slider")[
        h.label[
            h.span["Bound"],
            h.input(
                type="range",
                aria_label="Most variables in a cluster",
                title="Most variables in a cluster",
                min=bounds[0],
                max=bounds[-1],
                value=recipe.bound,
                data_input=call("set-bound", session.view.tab),
            ),
        ],
        h.strong[recipe.bound],
        h.span(".label")[f"{quantity(cost.cells)} cells a sweep"],
    ]


@fills("canvas.top", 20)
def cost_first(session: Session) -> Node:
    proposal = session.part(Costly).proposal
    if proposal is None:
        return None
    cells, memory = quantity(proposal.cost.cells), quantity(-(-proposal.cost.bytes // 10**6))
    words = f"{proposal.graph.name} would take up to {cells} cells a sweep, and {memory} MB."
    return h.div(".card.note.costly", role="status")[
        icon("gauge"),
        h.span[words],
        button("Open anyway", call("settle-cost", True)),
        button("Leave it", call("settle-cost", False), symbol="x", look="icon"),
    ]


@fills("inspector.graph", 30)
def structure_of_graph(session: Session) -> Node:
    if not session.board.is_drawn or not session.board.items:
        return None
    recipe = recipe_of(session.document, session.view.tab)
    cost = _cost(structure_of(session.model), session.board.graph)
    origin = "Rebuilding keeps these clusters, and connects them by LTRIP."
    if recipe:
        origin = f"Built as {METHODS[recipe.method].summary}."
    if is_outdated(session.document, session.view.tab):
        origin += " The model has changed since."
    return section(
        "Structure",
        h.p[f"{quantity(cost.cells)} cells a sweep, {quantity(cost.largest_table)} in one table."],
        hint(origin),
        row(
            command_button(session, "rebuild", label="Rebuild"),
            command_button(session, "absorb-subsets"),
        ),
    )


@fills("canvas.empty")
def build_instead(session: Session) -> Node:
    if not session.board.is_drawn or not session.model.variables:
        return None
    return command_button(session, "rebuild", label="Build from the factors")
