"""The current message, derived: the rule, its inputs, their product, and the result."""

import htpy as h
from htpy import Node

from sepset.explain.derivation import Rule
from sepset.explain.terms import working
from sepset_editor.board import Board
from sepset_editor.commands.debugger.deriving import Focus, Manner, derived, focus_of, nested_line
from sepset_editor.commands.table import COMMANDS
from sepset_editor.debugger.run import Moment, moment_of
from sepset_editor.memo import memo
from sepset_editor.session import Session
from sepset_editor.typeset.notation import Notation
from sepset_editor.views.controls import button, call, flag, hint, rendered, section
from sepset_editor.views.drawing.inspector import heading
from sepset_editor.views.explaining.gaussian_working import gaussian_sections
from sepset_editor.views.explaining.operands import operand_cards
from sepset_editor.views.explaining.pieces import formula_line
from sepset_editor.views.explaining.table_working import product_section, result_section
from sepset_editor.views.slots import fills


def scale_on(board: Board, manner: Manner) -> str:
    return manner.scale or ("normalised" if board.has_loops else "unnormalised")


@fills("inspector.message")
def derivation(session: Session) -> Node:
    trace = session.trace
    assert trace
    moment = moment_of(trace, trace.cursor)
    return _derivation(session.board, moment, session.part(Manner), focus_of(session))


@memo
def _derivation(board: Board, moment: Moment, manner: Manner, focus: Focus) -> Node:
    (rule, message), notation = derived(moment), Notation(board.tab is None)
    scale = scale_on(board, manner)
    if rule.is_continuous:
        inputs = [operand.potential for operand in rule.operands]
        numbers = gaussian_sections(rule, message)
    else:
        work = working(rule, message, normalise=scale == "normalised")
        inputs = [*work.tables]
        numbers = [
            product_section(notation, rule, work, focus, scale)
            if len(inputs) + bool(rule.removed) > 1
            else None,
            result_section(rule, message, work, focus, scale),
        ]
    parts = [
        _heading(rule, manner, focus),
        h.div(".section.equations", tabindex="0")[
            formula_line(notation.general(rule), "general"),
            [formula_line(line) for line in notation.named(rule)],
            _nested(moment, notation) if manner.nested else None,
        ],
        section("Incoming", operand_cards(board, rule, inputs, scale, moment.trace.first)),
        numbers,
    ]
    return rendered([h.div(".derivation")[parts]])


def _heading(rule: Rule, manner: Manner, focus: Focus) -> Node:
    def tool(name: str, pressed: str | None = None) -> Node:
        entry = COMMANDS[name]
        return button(entry.label, call(name), symbol=entry.icon, look="icon", aria_pressed=pressed)

    back = focus.trail and f"Return to message {focus.trail[-1]:,}"
    return heading(
        "Derivation",
        h.h2[f"{rule.source} → {rule.target}"],
        button(back, call("leave-input"), symbol="corner-up-left", look="icon") if back else None,
        tool("nest-message", flag(manner.nested)),
        tool("copy-latex"),
        tool("guess"),
    )


def _nested(moment: Moment, notation: Notation) -> Node:
    if moment.trace.damping:
        return hint("A damped message mixes in its own past, so it is no nested sum of factors.")
    return h.div("#nested")[formula_line(nested_line(moment, notation))]
