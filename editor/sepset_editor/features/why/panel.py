"""The Why tab, and the places that offer the question."""

import math

import htpy as h
from htpy import Node

from sepset import Model, Table
from sepset.checks import is_forest
from sepset.explain.causes import Causes, Zeros
from sepset.explain.spread import Hop, Spread
from sepset.text.wording import counted, listed, route
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment, moment_of
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import reading_of
from sepset_editor.widgets.controls import (
    and_more,
    button,
    call,
    closer,
    command_button,
    hint,
    icon,
    leading_to,
    pill,
    rendered,
    row,
    section,
)
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.names import left_to_right
from sepset_editor.widgets.slots import fills, inspects

from .commands import Question, spread_of

_MOST_LISTED = 40
_MOST_OFFERED = 12
_NOTHING_LEFT = "Together these leave nothing."
_UNNOTICED = " This graph's messages say too little to show it, so a junction tree's were traced."


def _is_asked(session: Session) -> bool:
    question = session.part(Question)
    return bool(question.causes or (question.factor and session.board.is_run))


add_dock_tab(DockTab("Why", 55, "circle-help", shown=_is_asked, on_network=True))


@fills("dock.Why")
def answer(session: Session) -> Node:
    question = session.part(Question)
    if question.causes:
        return _causes(session.model, question.title, question.causes, session.board.is_run)
    spread = spread_of(session)
    return section(
        f"Following {session.model.title(question.factor)}",
        _progress(spread) if spread else hint("This graph is not running."),
        actions=closer("close-question"),
    )


@memo
def _causes(model: Model, title: str, causes: Causes, is_run: bool) -> Node:
    def origin(zeros: Zeros) -> Node:
        kind, name, *_ = zeros.operand
        item = Item("factor" if kind == "factor" else "variable", name)
        opening = "The factor " if kind == "factor" else "The evidence on "
        return h.button(leading_to(item))[
            h.span(class_=f"shape {item.kind}"),
            h.span[opening, h.strong[model.title(name)], f" rules out {zeros.describe(model)}."],
        ]

    def passed_on(zeros: Zeros) -> Node:
        sender, number = zeros.operand.name, zeros.operand.number
        way = left_to_right(route([model.title(sender), model.title(zeros.at)]))
        return h.button(type="button", data_click=call("seek", number))[
            h.small[f"{number:,}"],
            h.span[h.strong[way], f" rules out {zeros.describe(model)}."],
        ]

    def entries(label: str, nodes: list[Node], count: int) -> Node:
        listing = h.ul(".reasons", aria_label=label)[(h.li[node] for node in nodes)]
        return [listing, and_more(count - len(nodes))]

    origins, messages = causes.origins, causes.messages
    blamed = entries("Causes", [*map(origin, origins[:_MOST_LISTED])], len(origins))
    way = entries("Messages", [*map(passed_on, messages[-_MOST_LISTED:])], len(messages))
    note = hint(_NOTHING_LEFT, _UNNOTICED * is_run) if causes.at is None else None
    sections = [
        section(title, blamed, note, actions=closer("close-question")),
        section(f"How that reached {model.title(causes.at or '')}", way) if messages else None,
    ]
    return rendered(sections)


def _progress(spread: Spread) -> Node:
    trace = spread.trace
    if spread.count < trace.cursor:
        lost = spread.count + 1 < trace.first
        return hint("The start of this run is no longer kept." if lost else "Catching up…")
    reached = spread.hops_by(trace.cursor)
    others = len({hop.target for hop in spread.hops[:reached]} - {spread.origin})
    total = counted(len(trace.graph.clusters) - 1, "other node")
    accounts = [_return(spread, hop) for hop in spread.returns_by(trace.cursor)]
    if is_forest(trace.graph):
        ahead: Node = hint("This graph has no loops, so it will never come back.")
    else:
        ahead = row(button("Go to its return", call("go-to-return"), symbol="iteration-cw"))
    opening = f"Its information has reached {others:,} of {total}."
    return [h.p[opening if reached else "Step to watch its information spread."], accounts or ahead]


def _return(spread: Spread, hop: Hop) -> Node:
    graph = spread.trace.graph
    names = [graph.clusters[cluster].name for cluster in hop.route]
    if hop.variable is not None:
        label = pill("One variable, all the way round", "danger", "triangle-alert")
        account = (
            f"Every sepset on the way holds {hop.variable}, so what {names[0]} said about it is"
            " counted again. Running intersection forbids this."
        )
    else:
        edges = filter(None, map(graph.edge, names, names[1:]))
        through = list(dict.fromkeys(name for edge in edges for name in edge.sepset))
        label = pill("Feedback through other variables", "caution", "iteration-cw")
        account = (
            f"No variable went all the way round: it came by way of {listed(through)}. Legal"
            " graphs have this too, and it is why their beliefs are approximate."
        )
    moment = button(f"Back at message {hop.number:,}", call("seek", hop.number), look="quiet")
    return h.div(".return")[
        row(label), row(h.strong[left_to_right(route(names))], moment), h.p[account]
    ]


@fills("canvas.top", 40)
def contradiction_note(session: Session) -> Node:
    reading = reading_of(session)
    if not (reading and reading.verdict) or reading.verdict.status != "contradiction":
        return None
    if session.view.stage or session.part(Question).causes:
        return None
    return h.div(".card.note")[
        icon("circle-slash"),
        h.span["The factors and evidence contradict each other."],
        button("Why?", call("why"), look="primary"),
    ]


@inspects("variable", 40)
def impossible_states(session: Session, item: Item) -> Node:
    trace = session.trace
    return _impossible(moment_of(trace, trace.cursor), item.name) if trace else None


@memo
def _impossible(moment: Moment, name: str) -> Node:
    belief = moment.trace.belief(name)
    if not isinstance(belief, Table):
        return None
    pairs = zip(moment.trace.model.variable(name).states, belief.logs.tolist(), strict=True)
    states = [state for state, log in pairs if log == -math.inf][:_MOST_OFFERED]
    buttons = [button(f"Why not {state}?", call("why", name, state)) for state in states]
    return section("Ruled out", row(buttons)) if buttons else None


@fills("inspector.factor", 80)
def follow_offer(session: Session) -> Node:
    if session.trace is None:
        return None
    return h.div(".section")[row(command_button(session, "follow-factor"))]
