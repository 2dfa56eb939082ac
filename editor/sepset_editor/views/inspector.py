"""The inspector: the selected thing, or else the current message, or else the open graph."""

from collections.abc import Iterable, Sequence

import htpy as h
from htpy import Node

from sepset import reshape
from sepset.wording import route
from sepset_editor.commands.arranging import ARRANGEMENTS
from sepset_editor.items import NODE_KINDS, Item
from sepset_editor.session import Session
from sepset_editor.views.controls import (
    button,
    call,
    choice,
    command_button,
    counted,
    hint,
    icon,
    pointing_at,
    row,
    section,
    text_field,
    tick,
)
from sepset_editor.views.slots import filled, fills

_MOST_TICKS = 24
_MOST_STATES = 100


@fills("inspector")
def inspector(session: Session) -> Node:
    item, trace = session.subject, session.trace
    if session.view.stage:
        kind = session.view.stage
    elif session.view.selection:
        kind = item.kind if item else "many"
    else:
        kind = "message" if trace and trace.cursor else "graph"
    # The id keeps one item's scroll position and half-typed text from passing to the next.
    return h.div(id=f"inspecting-{kind}-{hash(item) % 10**8}", class_="inspecting", tabindex="0")[
        _heading(session, item) if item and item.kind in NODE_KINDS else None,
        filled(session, f"inspector.{kind}"),
    ]


def heading(kind: str, title: Node, *actions: Node) -> Node:
    return h.header(".heading")[h.div[h.span(".kind")[kind], title], actions]


def _heading(session: Session, item: Item) -> Node:
    label = f"{item.kind.capitalize()} name"
    name = text_field(label, item.name, call("rename", item.key), class_="field title-field")
    title = session.model.variable(item.name).label if item.kind == "variable" else ""
    return heading(title or item.kind.capitalize(), name, command_button(session, "delete", "icon"))


def chips(items: Iterable[Item]) -> Node:
    """Names that lead to their items."""
    return h.div(".chips")[
        (
            h.button(
                ".chip",
                pointing_at(item),
                type="button",
                data_click=call("pick", item.key),
                data_carry=item.key,
            )[item.name]
            for item in items
        )
    ]


@fills("inspector.variable", 20)
def states(session: Session) -> Node:
    assert session.subject
    variable = session.model.variable(session.subject.name)
    name, count = variable.name, len(variable.states)
    if variable.continuous:
        return None

    def state_row(position: int, state: str) -> Node:
        def mover(label: str, symbol: str, to: int) -> Node:
            return button(
                f"Move {state} {label}",
                call("move-state", name, state, to),
                symbol=symbol,
                look="icon",
                blocked=None if 0 <= to < count else "It can go no further.",
            )

        return h.div(".state-row")[
            text_field(f"State {position + 1}", state, call("rename-state", name, state)),
            mover("up", "chevron-up", position - 1),
            mover("down", "chevron-down", position + 1),
            button(
                f"Remove {state}",
                call("remove-state", name, state),
                symbol="x",
                look="icon",
                blocked="A variable needs at least one state." if count == 1 else None,
            ),
        ]

    return section(
        "States",
        [state_row(*entry) for entry in enumerate(variable.states[:_MOST_STATES])],
        hint(f"And {count - _MOST_STATES:,} more.") if count > _MOST_STATES else None,
        actions=button("Add state", call("add-state", name), symbol="plus", look="quiet"),
    )


@fills("inspector.variable", 60)
def factors_of_variable(session: Session) -> Node:
    assert session.subject
    name = session.subject.name
    names = [factor.name for factor in session.model.factors if name in factor.scope]
    return section(
        "Factors",
        chips(Item("factor", name) for name in names[:_MOST_TICKS])
        if names
        else hint("None yet. Drag from this variable's rim to another variable, or into the open."),
        hint(f"And {len(names) - _MOST_TICKS:,} more.") if len(names) > _MOST_TICKS else None,
    )


def _scope_ticks(session: Session, item: Item, scope: Sequence[str]) -> Node:
    """A tick for every variable of a small model. A large one has its members, and a search."""
    names = list(session.model.variables_by_name)
    many = len(names) > _MOST_TICKS
    ticks = [
        tick(
            name,
            name in scope,
            call("toggle-scope", item.key, name),
            **pointing_at(Item("variable", name)),
        )
        for name in (scope if many else names)
    ]
    adder = text_field(
        "Add a variable by name", "", call("toggle-scope", item.key), placeholder="Add by name"
    )
    return [
        h.div(".chips", role="group", aria_label="Variables")[ticks],
        adder if many else None if names else hint("The model has no variables yet."),
    ]


@fills("inspector.factor", 60)
def factor_scope(session: Session) -> Node:
    assert session.subject
    factor = session.model.factor(session.subject.name)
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
        _scope_ticks(session, session.subject, factor.scope),
        row(h.span(".label")["Order"], order) if len(order) > 1 else None,
    )


@fills("inspector.factor", 70)
def factor_home(session: Session) -> Node:
    assert session.subject
    board, factor = session.board, session.model.factor(session.subject.name)
    if board.tab is None:
        return None
    fitting = {c.name: c.name for c in board.clusters if set(factor.scope) <= set(c.scope)}
    home = next((c.name for c in board.clusters if factor.name in c.factors), "")
    if not fitting:
        return section("Cluster", hint("No cluster of this graph holds all of its variables."))
    return section("Cluster", choice("Cluster", home, fitting, call("assign", factor.name)))


@fills("inspector.cluster", 20)
def cluster_contents(session: Session) -> Node:
    assert session.subject
    cluster = session.board.clusters[session.board.index[session.subject]]
    return [
        section("Variables", _scope_ticks(session, session.subject, cluster.scope)),
        section(
            "Factors",
            chips(Item("factor", name) for name in cluster.factors[: 4 * _MOST_TICKS]),
            hint(
                "Drag a factor to another cluster to assign it there."
                if cluster.factors
                else "None, so its potential is 1."
            ),
        ),
    ]


@fills("inspector.edge", 20)
def sepset(session: Session) -> Node:
    item, graph = session.subject, session.board.graph
    assert item
    carried = session.board.links_by_item[item].sepset
    one, other = graph.cluster(item.name), graph.cluster(item.other)
    offered = dict.fromkeys([*(name for name in one.scope if name in other.scope), *carried])
    loops = {
        name: loop
        for name in offered
        if name not in carried and (loop := reshape.closes_loop(graph, one.name, other.name, name))
    }
    ticks = [
        tick(
            [name, icon("triangle-alert") if name in loops else None],
            name in carried,
            call("toggle-scope", item.key, name),
            **pointing_at(Item("variable", name)),
        )
        for name in offered
    ]
    return [
        heading(
            "Edge", h.h2[f"{one.name} – {other.name}"], command_button(session, "delete", "icon")
        ),
        section(
            "Sepset",
            h.div(".chips", role="group", aria_label="Sepset")[ticks],
            [
                hint(
                    icon("triangle-alert"),
                    f"{name} would close the loop {route((*loop, loop[0]))}.",
                )
                for name, loop in loops.items()
            ],
            hint(
                "Messages on this edge are about the ticked variables."
                if offered
                else "These clusters share no variable, so the edge can carry nothing."
            ),
        ),
    ]


@fills("inspector.link", 20)
def link(session: Session) -> Node:
    item = session.subject
    assert item
    return [
        heading(
            "Edge", h.h2[f"{item.name} – {item.other}"], command_button(session, "delete", "icon")
        ),
        section(
            "Ends",
            chips([Item("factor", item.name), Item("variable", item.other)]),
            hint(f"Deleting this edge takes {item.other} out of {item.name}."),
        ),
    ]


@fills("inspector.many", 20)
def many(session: Session) -> Node:
    selection = session.view.selection
    return [
        heading(
            "Selection",
            h.h2[counted(len(selection), "item")],
            command_button(session, "delete", "icon"),
        ),
        section(
            "Combine",
            row(
                command_button(session, "connect-selection"),
                [
                    button(f"Make a {kind}", call("add", kind), symbol="plus")
                    for kind in ("factor", "cluster")
                    if any(item.kind == "variable" for item in selection)
                ],
                filled(session, "inspector.many.combine"),
            ),
        ),
        section("Arrange", row([command_button(session, name, "icon") for name in ARRANGEMENTS])),
    ]


@fills("inspector.graph", 10)
def graph_heading(session: Session) -> Node:
    model, board = session.model, session.board
    if board.tab is None:
        sizes = (
            f"{counted(len(model.variables), 'variable')}, {counted(len(model.factors), 'factor')}"
        )
        return heading("Factor graph", h.h2[sizes])
    name = text_field(
        "Graph name", board.tab, call("rename-graph", board.tab), class_="field title-field"
    )
    return heading(
        f"{counted(len(board.items), 'cluster')}, {counted(len(board.links), 'edge')}",
        name,
        command_button(session, "duplicate-graph", "icon"),
        command_button(session, "delete-graph", "icon"),
    )


@fills("inspector.graph", 20)
def notes(session: Session) -> Node:
    return section(
        "Notes",
        h.textarea(
            ".field.notes",
            aria_label="Notes",
            placeholder="What is this model about?",
            data_change=call("set-notes"),
        )[session.document.notes],
    )
