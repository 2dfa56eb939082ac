"""The Export dialog: a list of what can be exported, beside a preview of the chosen one."""

from collections.abc import Sequence
from itertools import groupby

import htpy as h
from htpy import Node

from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.layout.sizes import shown
from sepset_editor.widgets.controls import (
    blank,
    button,
    call,
    dialog,
    hint,
    icon,
    option,
    rendered,
    segments,
    tick,
)
from sepset_editor.widgets.slots import fills

from .catalogue import DRAWING, Detail, Export, exports_of, selected_tree
from .commands import PREVIEW, Preview, chosen_export, export_filename

_DETAILS = {"shown": "With results", "plain": "Graph only"}


@fills("dialog.export")
def export_dialog(session: Session) -> Node:
    chosen, exports = chosen_export(session), list(exports_of(session).values())
    drawing = session.part(Detail), selected_tree(session), session.board.is_drawn
    filename, preview = export_filename(session, chosen), PREVIEW.answer(session)
    return _dialog(exports, chosen, filename, drawing, preview)


@memo
def _dialog(
    exports: Sequence[Export],
    chosen: Export,
    filename: str,
    drawing: tuple[Detail, str, bool],
    preview: Preview | None,
) -> Node:
    download = button(
        "Download",
        call("download-export", chosen.label),
        symbol="download",
        look="primary",
        blocked=preview.refusal if preview else None,
    )
    formats = {e.format: e.format for e in exports if e.subject == chosen.subject}
    is_excerpt = chosen.group == "Working" and preview and preview.page
    details = h.section(aria_label=chosen.subject)[
        h.div(".export-heading")[
            h.div[h.h3[chosen.subject], hint(chosen.about)],
            segments("Format", chosen.format, formats, "export-format") if chosen.format else None,
        ],
        h.div(".export-preview")[_preview(chosen, preview)],
        _drawing_options(*drawing) if chosen.subject == DRAWING else None,
        hint("The preview has the start of it.") if is_excerpt else None,
        _losses(preview) if preview and chosen.group == "Model" else None,
        h.footer[h.span[filename], download],
    ]
    body = h.div(".export")[_subjects(exports, chosen), details]
    return rendered(dialog("Export", body, size="wide"))


def _drawing_options(detail: Detail, variable: str, has_trees: bool) -> Node:
    tree: Node = hint("Select a variable first to highlight its tree.") if has_trees else None
    if variable:
        tree = tick(f"Highlight the tree of {shown(variable)}", detail.tree, call("export-tree"))
    level = "plain" if detail.plain else "shown"
    return h.div(".export-heading")[segments("Detail", level, _DETAILS, "export-detail"), tree]


def _subjects(exports: Sequence[Export], chosen: Export) -> Node:
    def entry(subject: str) -> Node:
        is_chosen = subject == chosen.subject
        return option(subject, is_chosen, call("choose-export", subject), autofocus=is_chosen)

    return h.div(".export-formats.options", data_arrows="")[
        (
            h.div(role="group", aria_label=group)[
                h.h3[group], map(entry, dict.fromkeys(export.subject for export in members))
            ]
            for group, members in groupby(exports, key=lambda export: export.group)
        )
    ]


def _preview(chosen: Export, preview: Preview | None) -> Node:
    if preview is None:
        return h.span(".spinner")
    if preview.refusal:
        return blank("circle-alert", "This can't be exported", preview.refusal, tone="danger")
    if preview.picture:
        return h.img(src=f"data:image/svg+xml;base64,{preview.picture}", alt=chosen.subject)
    if preview.page:
        # A frame that took the focus would keep Escape from the dialog.
        frame = h.iframe(srcdoc=preview.page, title=chosen.subject, inert=True)
        return h.div(".export-page", tabindex="0", role="group", aria_label="Preview")[frame]
    if preview.sample:
        return h.pre(tabindex="0", role="group", aria_label="The file's start")[preview.sample]
    if chosen.group == "Share":
        return blank("app-window", "Nothing to install", "Anyone can open it in a browser.")
    return blank("image", "Too large to preview", "The file holds all of it.")


def _losses(preview: Preview) -> Node:
    lines = [h.li[icon("triangle-alert"), h.span[sentence]] for sentence in preview.losses]
    return h.ul(".export-losses", tabindex="0", aria_label="Not kept")[lines] if lines else None
