"""Whether the work is safe, what opening it turned up, and the recent documents."""

import htpy as h
from htpy import Node

from sepset.text.wording import counted
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import button, call, dialog, hint, icon, pill, rendered
from sepset_editor.widgets.slots import filled, fills

from .keeping import Storage
from .recents import Recent, Recents
from .starting import Cautions

_MOST_CAUTIONS = 20
_SPANS = {"day": 86_400, "hour": 3600, "minute": 60}

_CAUSES = {
    "full": "storage is full",
    "blocked": "storage is blocked",
    "too-large": "too large to store",
    "refused": "storage failed",
}


@fills("status")
def status(session: Session) -> Node:
    storage = session.part(Storage)
    return None if storage.is_guest else _status(storage.failure)


@memo
def _status(failure: str) -> Node:
    if not failure:
        title = "Every edit is kept in this browser. Save downloads a file."
        return rendered([h.span("#kept", role="status", title=title)[icon("check"), "Autosaved"]])
    warning = pill(f"Not saved: {_CAUSES[failure]}", "danger", "triangle-alert")
    download = button("Download", call("save"), symbol="download", look="quiet")
    return rendered([h.span("#kept", role="alert")[warning, download]])


@fills("canvas.bottom", 20)
def cautions(session: Session) -> Node:
    sentences, about_recents = session.part(Cautions)
    if not sentences:
        return None
    unseen = len(sentences) - _MOST_CAUTIONS
    return h.div("#cautions.card.note", role="status")[
        icon("info" if about_recents else "triangle-alert"),
        h.ul(tabindex="0", aria_label="Cautions")[
            (h.li[sentence] for sentence in sentences[:_MOST_CAUTIONS]),
            h.li[f"And {unseen:,} more."] if unseen > 0 else None,
        ],
        button("Recent documents", call("recents"), look="quiet") if about_recents else None,
        filled(session, "cautions"),
        button("Dismiss cautions", call("dismiss-cautions"), symbol="x", look="icon"),
    ]


@fills("dialog.recents")
def recent_documents(session: Session) -> Node:
    return _recent_documents(session.part(Recents), session.part(Storage).is_guest)


@memo
def _recent_documents(recents: Recents, is_guest: bool) -> Node:
    rows = [_row(recent, recents) for recent in recents.documents]
    kept = "only until this editor is closed" if is_guest else "in this browser only"
    where = f"They are kept {kept}. Save a file of any that you can't afford to lose."
    content = [h.ul(".recents")[rows], hint(where)] if rows else hint("There are none yet.")
    return rendered([dialog("Recent documents", content)])


def _row(recent: Recent, recents: Recents) -> Node:
    key, name = recent.key, recent.name
    toggle = call("toggle-recent", key)
    if key in recents.removed:
        put_back = button("Put back", toggle, look="quiet")
        return h.li(".removed")[h.span[h.s[name], h.small["Removed"]], put_back]
    is_open = key == recents.current
    return h.li[
        h.button(type="button", data_click=call("open-recent", key))[
            h.strong[name], h.small[recent.trouble or _facts(recent)]
        ],
        pill("Set aside", "caution") if recent.trouble else None,
        pill("Open", "accent") if is_open else None,
        button(
            f"Download {name}", call("download-recent", key, name), symbol="download", look="icon"
        ),
        button(
            f"Remove {name}",
            toggle,
            symbol="trash-2",
            look="icon",
            blocked="The open document can't be removed." if is_open else None,
        ),
    ]


def _facts(recent: Recent) -> str:
    ages = (
        f"{counted(int(recent.seconds_old // seconds), unit)} ago"
        for unit, seconds in _SPANS.items()
        if recent.seconds_old >= seconds
    )
    state = "Edited" if recent.edited else "Unchanged"
    return f"{state} · {counted(recent.variables, 'variable')} · {next(ages, 'just now')}"
