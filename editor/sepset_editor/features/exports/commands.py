"""Choosing an export, seeing what it will hold, and downloading it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from sepset import SepsetError
from sepset_editor.core.background import Background
from sepset_editor.core.commands import command, perform, reaction, telling_errors
from sepset_editor.core.files import as_base64, filename_for
from sepset_editor.core.jobs import Steps
from sepset_editor.core.session import Session, lasting
from sepset_editor.core.view import Popup
from sepset_editor.features.debugger import awaits_check, exact_answer

from .catalogue import DRAWING, Detail, Export, exports_of

DIALOG = Popup("dialog", "export")

_SAMPLE_PIECES, _SAMPLE_CHARACTERS = 30, 1500
_PREVIEWED_PARTS = 9
_QUICK_SECONDS = 0.3
_BATCH_SECONDS = 0.15
_MOST_PICTURE_CHARACTERS = 2_000_000


@lasting
class Chosen(NamedTuple):
    subject: str = DRAWING
    format: str = ""


def chosen_export(session: Session) -> Export:
    """In the format last chosen, if it has that. What is no longer on show gives way."""
    (subject, form), exports = session.part(Chosen), exports_of(session).values()
    return max(
        exports, key=lambda e: (e.subject == subject, e.subject == DRAWING, e.format == form)
    )


class Preview(NamedTuple):
    """A `picture` in base64, a `page` of HTML or a `sample` of text, or else a `refusal`."""

    picture: str = ""
    page: str = ""
    sample: str = ""
    losses: tuple[str, ...] = ()
    refusal: str = ""


class _Openings(NamedTuple):
    """How often the dialog has opened. Anything on the canvas may have changed in between."""

    times: int = 0


@command("export", "Export…", menu="File", order=11, keys=("Mod+E",), icon="share")
def export(session: Session, subject: str = "") -> None:
    if subject:
        choose_export(session, subject)
    if not session.run.pending:
        perform(session, "pause")
    session.keep(_Openings(session.part(_Openings).times + 1))
    session.show(popup=DIALOG)


@command("choose-export")
def choose_export(session: Session, subject: str) -> None:
    session.keep(session.part(Chosen)._replace(subject=subject))


@command("export-format")
def export_format(session: Session, form: str) -> None:
    session.keep(Chosen(chosen_export(session).subject, form))


@command("export-detail")
def export_detail(session: Session, detail: str) -> None:
    session.keep(session.part(Detail)._replace(plain=detail == "plain"))


@command("export-tree")
def export_tree(session: Session, lit: bool) -> None:
    session.keep(session.part(Detail)._replace(tree=lit))


def export_filename(session: Session, chosen: Export) -> str:
    name, tab = session.document.name, session.view.tab
    of_this_tab = tab and chosen.group not in ("Model", "Share")
    return filename_for(f"{name}-{tab}" if of_this_tab else name, chosen.ending)


@command("download-export")
def download_export(session: Session, label: str) -> None:
    session.show(popup=None)
    if chosen := exports_of(session).get(label):
        session.jobs.start("export", telling_errors(session, _downloading(session, chosen)))


def _downloading(session: Session, chosen: Export) -> Steps:
    filename, pieces = export_filename(session, chosen), []
    now, written = session.jobs.clock.steady, chosen.write(session)
    patience = now() + _QUICK_SECONDS
    while chosen.group == "Working" and awaits_check(session):
        yield None
    for piece in _batched(session, written) if chosen.group == "Working" else written:
        pieces.append(piece)
        yield f"Writing {filename}" if now() > patience else None
    chosen.deliver(session, filename, _encoded("".join(pieces)))


def _batched(session: Session, pieces: Iterable[str]) -> Iterator[str]:
    """A frame after each part of a solution would cost more than the part does."""
    now, batch = session.jobs.clock.steady, []
    due = now() + _BATCH_SECONDS
    for piece in pieces:
        batch.append(piece)
        if now() > due:
            yield "".join(batch)
            batch, due = [], now() + _BATCH_SECONDS
    yield "".join(batch)


@reaction
def preview_the_choice(session: Session) -> None:
    if session.view.popup == DIALOG:
        PREVIEW.request(session, promptly=False)
    else:
        session.jobs.cancel(PREVIEW.name)


def _preview_inputs(session: Session) -> tuple[object, ...]:
    chosen = chosen_export(session)
    run = None if chosen.group == "Model" else session.run
    exact = (
        exact_answer(session) if chosen.label == "Beliefs" or chosen.group == "Working" else None
    )
    return chosen, session.part(Detail), session.document, run, exact, session.part(_Openings)


def _previewing(session: Session) -> Iterator[Preview | None]:
    try:
        yield from _previews(session, chosen_export(session))
    except SepsetError as refusal:
        yield Preview(refusal=str(refusal))


PREVIEW = Background("export-preview", _preview_inputs, _previewing)


def _previews(session: Session, chosen: Export) -> Iterator[Preview | None]:
    """A model takes two steps: it is written, and then read back to see what was lost."""
    from sepset.formats import losses

    forms = {e.format: e for e in exports_of(session).values() if e.subject == chosen.subject}
    if chosen.group == "Share":
        yield Preview()
    elif "HTML" in forms and chosen.format != "CSV":
        page, parts = "", forms["HTML"].write(session)
        for piece in _batched(session, islice(parts, _PREVIEWED_PARTS)):
            page += piece
            yield None
        yield Preview(page=page)
    elif "SVG" in forms:
        svg = "".join(forms["SVG"].write(session))
        yield Preview(as_base64(_encoded(svg)) if len(svg) <= _MOST_PICTURE_CHARACTERS else "")
    elif chosen.group == "Results":
        sample = "".join(islice(chosen.write(session), _SAMPLE_PIECES))
        yield Preview(sample=sample[:_SAMPLE_CHARACTERS]) if sample else None
    else:
        document, text = session.document, "".join(chosen.write(session))
        yield None
        lost = losses(document, f"model{chosen.ending}", text)
        yield Preview(sample=text[:_SAMPLE_CHARACTERS], losses=tuple(lost))


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
