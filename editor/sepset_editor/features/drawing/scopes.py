"""Which variables a factor, a cluster or an edge has, in their inspectors."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset import reshape
from sepset.text.wording import route
from sepset_editor.core.cover import is_covered
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import (
    button,
    call,
    chips,
    choice,
    hint,
    icon,
    pointing_at,
    row,
    section,
    text_field,
    tick,
)
from sepset_editor.widgets.names import left_to_right
from sepset_editor.widgets.slots import inspects

_MOST_TICKS = 24


def _tick(item: Item, variable: str, held: bool, warning: Node = None) -> Node:
    action = call("toggle-scope", item.key, variable)
    return tick([variable, warning], held, action, **pointing_at(Item("variable", variable)))


def _scope_ticks(session: Session, item: Item, scope: Sequence[str]) -> Node:
    """A tick for every variable of a small model. A large one has its members, and a search."""
    names = list(session.model.variables_by_name)
    many = len(names) > _MOST_TICKS
    ticks = [_tick(item, name, name in scope) for name in (scope if many else names)]
    adder = text_field(
        "Add a variable by name", "", call("toggle-scope", item.key), placeholder="Add by name"
    )
    return [
        h.div(".chips", role="group", aria_label="Variables")[ticks],
        adder if many else None if names else hint("The model has no variables yet."),
    ]


@inspects("factor", 60)
def factor_scope(session: Session, item: Item) -> Node:
    factor = session.model.factor(item.name)
    order = [
        [
            button(
                f"Swap {factor.scope[position - 1]} and {name}",
                call("move-in-scope", factor.name, name, position - 1),
                symbol="arrow-left-right",
                look="icon",
            )
            if position
            else None,
            h.span[name],
        ]
        for position, name in enumerate(factor.scope)
    ]
    return section(
        "Variables",
        _scope_ticks(session, item, factor.scope),
        row(h.span(".label")["Order"], order) if len(order) > 1 else None,
    )


@inspects("factor", 70)
def factor_home(session: Session, item: Item) -> Node:
    board, factor = session.board, session.model.factor(item.name)
    if not board.is_drawn:
        return None
    fitting = {c.name: c.name for c in board.clusters if set(factor.scope) <= set(c.scope)}
    home = next((c.name for c in board.clusters if factor.name in c.factors), "")
    if not fitting and is_covered(session):
        return None
    if not fitting:
        return section("Cluster", hint("No cluster of this graph holds all of its variables."))
    return section("Cluster", choice("Cluster", home, fitting, call("assign", factor.name)))


@inspects("cluster", 20)
def cluster_contents(session: Session, item: Item) -> Node:
    cluster = session.board.clusters[session.board.index[item]]
    return [
        section("Variables", _scope_ticks(session, item, cluster.scope)),
        section(
            "Factors",
            chips(session.model, (Item("factor", n) for n in cluster.factors[: 4 * _MOST_TICKS])),
            hint(
                "Drag a factor to another cluster to assign it there."
                if cluster.factors
                else "None, so its potential is 1."
            ),
        ),
    ]


@inspects("edge", 20)
def sepset(session: Session, item: Item) -> Node:
    graph = session.board.graph
    carried = session.board.links_by_item[item].sepset
    one, other = graph.cluster(item.name), graph.cluster(item.other)
    offered = dict.fromkeys([*(name for name in one.scope if name in other.scope), *carried])
    loops = {
        name: loop
        for name in (() if is_covered(session) else offered)
        if name not in carried and (loop := reshape.closes_loop(graph, one.name, other.name, name))
    }
    ticks = [
        _tick(item, name, name in carried, icon("triangle-alert") if name in loops else None)
        for name in offered
    ]
    return section(
        "Sepset",
        h.div(".chips", role="group", aria_label="Sepset")[ticks],
        [
            hint(
                icon("triangle-alert"),
                left_to_right(f"{name} would close the loop {route((*loop, loop[0]))}."),
            )
            for name, loop in loops.items()
        ],
        hint(
            "Messages on this edge are about the ticked variables."
            if offered
            else "These clusters share no variable, so the edge can carry nothing."
        ),
    )


@inspects("link", 20)
def link(session: Session, item: Item) -> Node:
    return section(
        "Ends",
        chips(session.model, [Item("factor", item.name), Item("variable", item.other)]),
        hint(f"Deleting this edge takes {item.other} out of {session.model.title(item.name)}."),
    )
