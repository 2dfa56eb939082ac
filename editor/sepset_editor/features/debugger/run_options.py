"""The transport's two popovers: how the run is done, and where it stops."""

from collections.abc import Callable

import htpy as h
from htpy import Node

from sepset import Options
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import (
    button,
    call,
    choice,
    flag,
    hint,
    icon,
    segments,
    setting,
    text_field,
)
from sepset_editor.widgets.glossary import term
from sepset_editor.widgets.slots import filled, fills

from .breakpoints import Vanishing, breakpoints_of
from .exact import has_zeros
from .motion import Pace

_SCHEDULES = {
    "auto": "Automatic",
    "two-pass": "To the root and back",
    "sequential": "Sequential",
    "flooding": "Flooding",
    "random": "Random order",
    "residual": "Largest change first",
}
_STOPS = {"converged": "When settled", "feasible": "At a possible assignment"}
_PACES = {"0.5": "½", "1": "1", "2": "2", "5": "5", "20": "20"}
_MOST_ROOTS = 200


@fills("transport.end")
def popovers(session: Session) -> Node:
    options, count = session.options, len(breakpoints_of(session))
    return h.div(".transport-end")[
        _popover(session, "Breakpoints", "octagon-pause", str(count or ""), _breakpoints),
        _popover(session, "Run options", "sliders-horizontal", _summary(options), _options),
    ]


def _popover(
    session: Session, title: str, symbol: str, note: str, content: Callable[[Session], Node]
) -> Node:
    is_open = session.view.popup == Popup("menu", title)
    opener = h.button(
        ".button.quiet",
        type="button",
        aria_label=f"{title}: {note}" if note else title,
        aria_haspopup="dialog",
        aria_expanded=flag(is_open),
        title=title,
        data_click=call("menu", title),
    )[icon(symbol), h.span[note] if note else None]
    card = h.div(".menu.popover", role="dialog", aria_label=title, tabindex="-1", data_autofocus="")
    return h.div(".menu-anchor", data_popup="")[
        opener, card[h.h3[term(title)], content(session)] if is_open else None
    ]


def _summary(options: Options) -> str:
    """Sum or max, and whatever else is not as usual."""
    schedule = "given order" if options.order else options.schedule.replace("auto", "")
    damping = f"damping {options.damping:g}" if options.damping else ""
    return ", ".join(filter(None, (options.reduction.capitalize(), schedule, damping)))


def _options(session: Session) -> Node:
    options, trace = session.options, session.trace
    schedules = _SCHEDULES | ({"given": "A given order"} if options.order else {})
    schedule, damping = "given" if options.order else options.schedule, f"{options.damping:g}"
    reductions, pace = {"sum": "Sum", "max": "Max"}, f"{session.part(Pace).messages_per_second:g}"
    notches = {"min": "0", "max": "0.95", "step": "0.05"}
    slider = {"type": "range", "aria-label": "Damping slider", **notches}
    settings = {
        "Reduce by": segments("Reduce by", options.reduction, reductions, "set-reduction"),
        "Schedule": choice("Schedule", schedule, schedules, call("set-schedule")),
        "Root": _root(session, options),
        "Damping": [
            h.input(slider, value=damping, data_input=call("set-damping")),
            text_field("Damping", damping, call("set-damping")),
        ],
        "Stop": _stop(session, options),
        "Play speed": segments("Messages a second", pace, _PACES, "set-pace"),
    }
    return [
        [setting(term(name), f) for name, f in settings.items() if f],
        filled(session, "run-options"),
        hint("Two passes over a tree are exact, so they are not damped.")
        if trace and options.damping and not trace.damping
        else None,
    ]


def _stop(session: Session, options: Options) -> Node:
    """Without zeros every assignment is possible, and a tree is exact at once."""
    model = session.model
    applies = session.board.has_loops and not model.continuous and has_zeros(model)
    if not applies and options.stop == "converged":
        return None
    return choice("Stop", options.stop, _STOPS, call("set-stop"))


def _root(session: Session, options: Options) -> Node:
    index, root = session.board.graph.index, options.root or ""
    if len(index) > _MOST_ROOTS:
        return text_field("Root", root, call("set-root"), placeholder="The middle")
    return choice("Root", root, {"": "The middle", **{n: n for n in index}}, call("set-root"))


def _breakpoints(session: Session) -> Node:
    def switch(entry: Vanishing) -> Node:
        action = call("break-on-zero", entry.every)
        box = h.input(type="checkbox", checked=entry in entries, data_change=action)
        return h.label(".setting")[box, entry.describe()]

    def removable(position: int, words: str) -> Node:
        action = call("remove-breakpoint", position)
        remove = button(f"Remove: {words}", action, symbol="x", look="icon")
        return h.div(".setting.breakpoint")[h.span[words], remove]

    entries = breakpoints_of(session)
    return [
        switch(Vanishing(every=False)),
        switch(Vanishing(every=True)),
        [removable(n, e.describe()) for n, e in enumerate(entries) if not isinstance(e, Vanishing)],
        hint(
            "To stop at a node or an edge, select it and press B. To stop when a belief crosses"
            " a level, select its variable."
        ),
    ]
