"""The current message, derived: the rule, its inputs, their product, and the result."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset.explain.derivation import Rule
from sepset.explain.notation import Notation, way_of
from sepset_editor.canvas.marks import Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.core.board import TabBoard
from sepset_editor.core.commands import COMMANDS
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment, moment_of
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import direction, ends_of, lit_arrow
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.controls import button, call, flag, heading, hint, rendered
from sepset_editor.widgets.formulas import html_label
from sepset_editor.widgets.pieces import formula_line
from sepset_editor.widgets.slots import fills

from .belief_update import UpdatePart, update_sections
from .commands import Focus, derived, focus_of, nested_line
from .operands import captions_on
from .pages import Pages, about_message, pages_of
from .sections import sheet
from .style import DerivationStyle, reads_as_update, scale_on


@fills("inspector.message")
def derivation(session: Session) -> Node:
    trace, focus = session.trace, focus_of(session)
    assert trace
    moment, style = moment_of(trace, focus.number), session.part(DerivationStyle)
    part = session.part(UpdatePart).name if reads_as_update(session) else ""
    pages = pages_of(session, about_message(focus.number) + part)
    return _derivation(session.board, moment, style, focus, part, pages)


@memo
def _derivation(
    board: TabBoard, moment: Moment, style: DerivationStyle, focus: Focus, part: str, pages: Pages
) -> Node:
    """`part` is that of the belief update, if the message is read as one."""
    work = Calculation(derived(moment), board.shows_variables, scale_on(board, style))
    if part:
        sections = update_sections(board, moment, part, work.scale, pages)
    else:
        nested = _nested(moment, work.notation) if style.nested else None
        sections = sheet(work, pages, captions_on(board, moment.trace.first), nested)
    again = _send_again(board, moment) if focus.read_at else None
    title = _heading(work.rule, style, focus, again, as_update=bool(part))
    return rendered(h.div(".derivation")[title, sections])


def _send_again(board: TabBoard, moment: Moment) -> Node:
    _, source, target, *_ = moment.trace.sent(moment.number)
    action = call("send", direction(board, source, target).key)
    return button("Send again", action, symbol="send", look="icon")


def _heading(
    rule: Rule, style: DerivationStyle, focus: Focus, send_again: Node, *, as_update: bool
) -> Node:
    def tool(name: str, pressed: str | None = None) -> Node:
        entry = COMMANDS[name]
        return button(entry.label, call(name), symbol=entry.icon, look="icon", aria_pressed=pressed)

    kind = "Update" if as_update else "Derivation"
    back = focus.trail and f"Return to message {focus.trail[-1]:,}"
    return heading(
        f"Message {focus.number:,}" if focus.read_at else kind,
        h.h2[html_label(way_of(rule))],
        button(back, call("leave-input"), symbol="corner-up-left", look="icon") if back else None,
        send_again,
        None if as_update else [tool("nest-message", flag(style.nested)), tool("copy-latex")],
        tool("belief-update", flag(as_update)),
        tool("guess") if "guess" in COMMANDS else None,
    )


def _nested(moment: Moment, notation: Notation) -> Node:
    if moment.trace.damping:
        return hint("A damped message mixes in its own past, so it is no nested sum of factors.")
    return h.div("#nested")[formula_line(nested_line(moment, notation))]


@painter(60, passing=True)
def arrow_being_read(session: Session) -> Sequence[Mark]:
    focus, trace = focus_of(session), session.trace
    read = trace.sent(focus.number)[1:3] if trace and focus.read_at else None
    is_lit_already = read == ends_of(session.board, session.view.hover)
    return [lit_arrow(session, *read)] if read and not is_lit_already else ()
