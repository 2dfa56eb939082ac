"""The inspector during triangulation: the query, the choices, and the last step's numbers."""

import htpy as h
from htpy import Node

from sepset.builders.elimination import HEURISTICS
from sepset.explain.derivation import Operand
from sepset.model.cost import cell_count
from sepset.text.wording import braced, counted, listed
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.derivation import Pages, leading_caption, pages_of, plain_caption, sheet
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.controls import (
    button,
    call,
    choice,
    heading,
    hint,
    icon,
    pill,
    pointing_at,
    rendered,
    row,
    section,
    tick,
)
from sepset_editor.widgets.figures import quantity
from sepset_editor.widgets.pieces import block_html
from sepset_editor.widgets.slots import fills
from sepset_editor.widgets.stepper import STEPPERS, Stepper

from .commands import MOVES, STAGE, Progression, Timeline, progress_of
from .numbers import NUMBERS, Eliminated, evidence_blocks, passage_blocks, scale_of


@fills(f"inspector.{STAGE}")
def triangulation(session: Session) -> Node:
    progress = progress_of(session)
    title = "Eliminate the variables" if progress.joined is None else "Join the cliques"
    leave = button("Leave triangulation", call("leave-triangulation"), symbol="x", look="icon")
    timeline, numbers = session.part(Timeline), NUMBERS.answer(session)
    pages, scale = pages_of(session, f"step {len(progress.order)}"), scale_of(session)
    can_reduce = any(isinstance(seen, str) for seen in session.model.evidence.values())
    return [
        heading("Triangulation", h.h2[title], leave),
        _controls(progress, timeline, can_reduce) if progress.joined is None else None,
        _numbers(progress, numbers, scale, pages)
        if numbers
        else section("Numbers", hint("Working…")),
        _structure(progress),
    ]


def _status(session: Session) -> Node:
    progress = progress_of(session)
    blocked = None if progress.tree else "Eliminate every variable first."
    return [
        h.span(".label.triangulation-progress")[_count_done(progress)],
        button("Open as a tab", call("open-triangulation"), symbol="network", blocked=blocked),
    ]


STEPPERS[STAGE] = Stepper("Triangulation", MOVES, _status)


def _count_done(progress: Progression) -> str:
    if progress.tree and progress.joined is not None:
        return f"{progress.joined:,} of {counted(len(progress.tree.edges), 'edge')} joined"
    done = len(progress.order)
    return f"{done:,} of {done + len(progress.graph.neighbours):,} eliminated"


@fills("canvas.corner")
def legend(session: Session) -> Node:
    if session.view.stage != STAGE or progress_of(session).joined is not None:
        return None
    return _legend(progress_of(session))


@memo
def _legend(progress: Progression) -> Node:
    kinds = {"shared": "Share a factor", "fill": "Fill"}
    if progress.triangulation.moral_edges:
        kinds = {"shared": "Parent and child", "moral": "Moral", "fill": "Fill"}
    keys = (h.span[h.i(class_=kind), words] for kind, words in kinds.items())
    return rendered([h.div(".card.edge-legend")[keys]])


@memo
def _controls(progress: Progression, timeline: Timeline, can_reduce: bool) -> Node:
    state = progress.triangulation
    query = [name for name in state.model.sizes if name in state.query]
    others = {n: n for n in state.model.sizes if n not in state.query and n not in state.known}
    asked = (
        h.button(
            ".chip.asked",
            type="button",
            aria_label=f"Take {name} out of the query",
            data_click=call("set-query", [other for other in query if other != name]),
        )[name, icon("x")]
        for name in query
    )
    add = choice("Query", "", {"": "Add…" if query else "Choose…", **others}, call("add-to-query"))
    first = tick("Evidence first", timeline.reduce_first, call("reduce-first"))
    line = h.div(".chips.query")[
        h.span(".label")["Query"], asked, add, first if can_reduce else None
    ]
    return rendered([h.section(".section")[line], _choices(progress, timeline.heuristic)])


@memo
def _numbers(progress: Progression, numbers: Eliminated, scale: str, pages: Pages) -> Node:
    """The answer comes above the step that completed it, so that it is in sight."""
    start, steps, answer, refusal = numbers
    parts: list[Node] = [h.section(".section")[h.p("#story", role="status")[_story(progress)]]]
    if start.known and not progress.order:
        parts.append(section("Evidence", map(block_html, evidence_blocks(start, scale))))
    if answer and progress.joined is None:
        blocks = Calculation(answer, True, scale).blocks(in_brief=True)
        standing = None if numbers.is_contradiction else pill("Exact", "good")
        answered = section("Answer", map(block_html, blocks), actions=standing)
        parts.append(h.div("#eliminated")[answered])
    if steps and len(steps) == len(progress.order) and progress.joined is None:
        parts.append(sheet(Calculation(steps[-1], True, scale), pages, _caption))
    if refusal:
        parts.append(section("Numbers", hint(refusal)))
    return rendered(h.div(".derivation.unfolded")[parts])


def _caption(operand: Operand, symbol: Node) -> Node:
    if operand.kind != "step":
        return plain_caption(symbol, operand.kind)
    action, step = call("seek-triangulation", operand.number), f"step {operand.number}"
    return leading_caption(symbol, step, action, f"Go back to {step}")


@memo
def _structure(progress: Progression) -> Node:
    state = progress.triangulation
    totals = {
        "Fill edges": len(state.fill_edges),
        "Cliques": len(state.cliques),
        "Table cells": state.cells,
    }
    figures = (h.div[h.dt[name], h.dd[quantity(total)]] for name, total in totals.items())
    is_answered = progress.order and progress.answered_at is not None
    return rendered(
        [
            section("The steps as messages", map(block_html, passage_blocks(progress)))
            if is_answered
            else None,
            h.section(".section")[h.dl(".totals")[figures]],
            _cliques(progress),
        ]
    )


def _story(progress: Progression) -> str:
    if progress.finished:
        back = " As a tab, it has the observed variables too." * bool(progress.triangulation.known)
        return f"The junction tree is complete. Its beliefs end exact.{back}"
    if progress.tree and progress.joined:
        between, sepset = progress.tree.edges[progress.joined - 1]
        return f"Cliques {listed(between)} are joined by what they share, {braced(sepset)}."
    if progress.tree and progress.joined == 0:
        return "The cliques become clusters. Step joins them into a tree."
    if progress.tree:
        return "The graph is triangulated. Step turns its cliques into a tree."
    if not progress.order:
        return "Click a variable to eliminate it: its neighbours are joined, and form a clique."
    step = progress.triangulation.steps[-1]
    fill = listed([f"{one}–{other}" for one, other in step.fill])
    added = f"It filled in {fill}." if fill else "It needed no fill."
    return f"Eliminating {step.variable} made the clique {braced(step.clique)}. {added}"


def _choices(progress: Progression, heuristic: str) -> Node:
    if progress.tree:
        return None
    chips = (
        h.button(
            ".chip",
            pointing_at(Item("eliminable", name)),
            type="button",
            aria_label=f"Eliminate {name}",
            aria_current="step" if name == progress.upcoming else None,
            data_click=call("eliminate", name),
        )[name]
        for name in progress.eliminable
    )
    names = {name: name.capitalize() for name in HEURISTICS}
    return section(
        "Eliminate",
        h.div(".chips.eliminable")[chips],
        actions=row(choice("Heuristic", heuristic, names, call("set-heuristic"))),
    )


def _cliques(progress: Progression) -> Node:
    sizes = progress.triangulation.model.sizes
    rows = [
        h.tr[h.td[braced(clique)], h.td[quantity(cell_count([sizes[name] for name in clique]))]]
        for clique in reversed(progress.triangulation.cliques)
    ]
    if not rows:
        return None
    return section("Cliques", h.table(".figures.cliques")[h.tbody[rows]], actions=hint("Cells"))
