"""The questions that a selection calls for, and the tab that holds the answer to one."""

from collections.abc import Iterator

import htpy as h
from htpy import Node

from sepset import Model, Progress
from sepset.text.wording import listed
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.beliefs import Decimals
from sepset_editor.widgets.controls import (
    button,
    call,
    closer,
    command_button,
    hint,
    pill,
    rendered,
    row,
    section,
)
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.exhibits import Exhibit, Listing, exhibits, export_button
from sepset_editor.widgets.paging import page_holding, pager
from sepset_editor.widgets.slots import fills, inspects

from .asked import INQUIRY, KINDS, TAB, Inquiry, OpenQuestion, selected
from .joint import Joint, why_no_joint
from .replies import Response, unknowns

_PAGE = 32
_PROMPT_VARIABLES, _PATIENCE = 100, 0.04
"""A frame waits so many seconds for a small model's answer, so that the table does not flicker."""


def _offer(session: Session, *kinds: str, title: str = "Ask") -> Node:
    buttons = [command_button(session, f"ask-{kind}", label=KINDS[kind].title) for kind in kinds]
    return section(title, row(buttons))


@inspects("variable", 19)
def about_one(session: Session, item: Item) -> Node:
    model = session.model
    if not (model.factors and unknowns(model, [item.name])):
        return None
    return _offer(session, "advice", *([] if item.name in model.continuous else ["leverage"]))


@fills("inspector.many", 22)
def about_several(session: Session) -> Node:
    return _offer(session, "joint", "explanations") if len(selected(session)) > 1 else None


@fills("inspector.graph", 18)
def about_the_whole(session: Session) -> Node:
    """Evidence calls for an explanation. Without any, the whole model is a selection away."""
    model = session.model
    if not model.evidence or session.board.is_drawn or not (kinds := _fitting(model)):
        return None
    return _offer(session, *kinds, title="Ask about the rest")


@memo
def _fitting(model: Model) -> list[str]:
    left = unknowns(model, ())
    fits = {
        "joint": left and not why_no_joint(model, left),
        "explanations": not model.continuous.issuperset(left),
    }
    return [kind for kind, applies in fits.items() if applies]


def _prepare(session: Session) -> None:
    is_small = len(session.model.variables) <= _PROMPT_VARIABLES
    INQUIRY.request(session, promptly=is_small, patience=_PATIENCE)


def _is_wide(session: Session) -> bool:
    found, _ = INQUIRY.answer(session) or Inquiry()
    return isinstance(found, Joint) and found.is_wide


add_dock_tab(
    DockTab(
        TAB,
        90,
        "message-circle-question",
        tall=True,
        wide=_is_wide,
        shown=lambda session: session.part(OpenQuestion).stands,
        prepare=_prepare,
        on_network=True,
    )
)


@fills(f"dock.{TAB}")
def answer(session: Session) -> Node:
    asked, (found, refusal) = session.part(OpenQuestion), INQUIRY.answer(session) or Inquiry()
    title = KINDS[asked.kind].title
    about = _about(session.model, asked)
    head = h.header(".list-tools.pinned.asked")[
        h.div[h.strong[title], h.small(tabindex="0")[about]],
        [pill("Exact", "good"), export_button(title)] if found else None,
        closer("close-answer"),
    ]
    if found:
        body = _shown(found, asked.first, session.part(Decimals).places)
    elif refusal:
        body = h.p(".objection", role="status")[refusal]
    else:
        body = _waiting(INQUIRY.progress(session))
    return [head, h.div("#answer")[body]]


def _about(model: Model, asked: OpenQuestion) -> str:
    given = f", given {listed([*model.evidence])}" if model.evidence else ""
    return f"For {listed(asked.names) or 'the whole model'}{given}"


@memo
def _shown(found: Response, first: int, decimals: int) -> Node:
    page = page_holding(first, _PAGE, found.rows)
    turning = pager("rows", page, _PAGE, found.rows, "turn-answer")
    return rendered([found.shown(page, decimals), turning])


def _waiting(progress: Progress | None) -> Node:
    return row(
        h.span(".spinner"),
        hint(progress.describe() if progress else "Planning"),
        button("Cancel", call("close-answer"), look="quiet"),
    )


@exhibits
def answer_to_export(session: Session) -> Iterator[Exhibit]:
    asked = session.part(OpenQuestion)
    if found := asked.stands and (INQUIRY.answer(session) or Inquiry()).found:
        about = f"{_about(session.model, asked)}. Exact."
        yield Exhibit(found.title, _listing(found, about, session.part(Decimals).places))


@memo
def _listing(found: Response, about: str, decimals: int) -> Listing:
    head, rows, notes = found.listing(range(found.rows), decimals)
    return Listing(head, rows, [about, *notes])
