"""Marking many logs or returned handouts against the open document."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import htpy as h
from htpy import Node

from sepset.coursework.exercise import exercise_in
from sepset.passing.slices import relayed
from sepset.text.wording import counted
from sepset_editor.core.commands import command, needs_variables, perform, reaction, telling_errors
from sepset_editor.core.files import File, ask_for_files, download, filename_for, takes_files
from sepset_editor.core.jobs import Steps
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import button, call, closer, column_heads, hint, row, section
from sepset_editor.widgets.dock import DockTab, add_dock_tab, open_dock
from sepset_editor.widgets.paging import page_holding, pager
from sepset_editor.widgets.slots import fills

if TYPE_CHECKING:
    from sepset.coursework.marks import Marked, MarkSheet

_TAB, _PAGE = "Marks", 50
_COUNTS = ("right", "follows", "wrong", "missing")


class Marks(NamedTuple):
    """The `sheet` of these files, which is kept true to its `subject`."""

    files: Sequence[File] = ()
    subject: object = None
    sheet: "MarkSheet | None" = None
    first: int = 0


def _subject(session: Session) -> object:
    """All that the marks depend on. An exercise says for itself which graphs it is about."""
    exercise = exercise_in(session.document)
    if exercise and exercise.tasks:
        return session.model, exercise.tasks, exercise.method
    options = session.options
    return session.model, session.board.graph, options.reduction, options.damping, options.root


@command(
    "mark-files",
    "Mark logs or handouts…",
    menu="Debug",
    order=83,
    icon="list-checks",
    blocked=needs_variables,
)
def mark_files(session: Session) -> None:
    ask_for_files(session, "receive-submissions")


@command("receive-submissions", blocked=needs_variables)
def receive_submissions(session: Session, listing: Sequence[tuple[str, int, bytes | None]]) -> None:
    session.keep(Marks(sorted((File(*entry) for entry in listing), key=lambda file: file.name)))
    open_dock(session, _TAB)


@takes_files
def take_a_class(session: Session, files: Sequence[File]) -> bool:
    """Several logs, or several files of any sort for a document that sets an exercise."""
    exercise = exercise_in(session.document)
    if len(files) < 2:
        return False
    if is_class := (exercise and exercise.stage == "setting") or any(map(_is_log, files)):
        perform(session, "receive-submissions", files)
    return is_class


def _is_log(file: File) -> bool:
    from sepset.explain.message_log import is_log

    return isinstance(file.content, bytes) and is_log(file.content)


@reaction
def keep_marks_true(session: Session) -> None:
    marks = session.part(Marks)
    if marks.files and marks.subject != _subject(session):
        session.keep(marks := marks._replace(subject=_subject(session), sheet=None))
        session.jobs.start("marking", telling_errors(session, _marking(session, marks)))
    elif marks.files and marks.sheet is None and "marking" not in session.jobs:
        close_marks(session)  # It was cancelled.


def _marking(session: Session, marks: Marks) -> Steps:
    from sepset.coursework.marks import Submission, marking

    files = [Submission(file.name, file.read) for file in marks.files]
    work = marking(session.document, files, session.board.graph, session.options)
    sheet = yield from relayed(work, lambda done: f"Marking {done:,} of {len(files):,}")
    if session.part(Marks) is marks:
        session.keep(marks._replace(sheet=sheet))


@command("close-marks")
def close_marks(session: Session) -> None:
    session.keep(Marks())


@command("page-marks")
def page_marks(session: Session, first: int) -> None:
    session.keep(session.part(Marks)._replace(first=first))


@command("download-marks")
def download_marks(session: Session) -> None:
    marks = session.part(Marks)
    if marks.sheet and marks.subject == _subject(session):
        filename = filename_for(f"{session.document.name} marks", ".csv")
        download(session, filename, marks.sheet.as_csv().encode())


add_dock_tab(
    DockTab(
        _TAB,
        62,
        "clipboard-check",
        shown=lambda session: bool(session.part(Marks).files),
        wide=lambda session: True,
        on_network=True,
    )
)


@fills(f"dock.{_TAB}")
def marks_tab(session: Session) -> Node:
    files, _, sheet, first = session.part(Marks)
    title = counted(len(files), "file")
    if sheet is None:
        return section(title, hint("Marking…"), actions=closer("close-marks"))
    page = page_holding(first, _PAGE, len(files))
    headings = ("File", "Score", *map(str.capitalize, _COUNTS))
    save = button("Download the table", call("download-marks"), symbol="download")
    return section(
        title,
        h.table(".mark-sheet")[
            column_heads(headings),
            (_row(sheet.marked[place]) for place in page),
        ],
        pager("files", page, _PAGE, len(files), "page-marks"),
        hint("An answer that follows from an earlier slip scores as if it were right."),
        actions=row(save, closer("close-marks")),
    )


def _row(marked: "Marked") -> Node:
    fields = marked.fields()
    score = f"{fields['score']} of {fields['out of']}" if marked.grades is not None else ""
    notes = " · ".join(str(fields[key]) for key in ("student", "mistakes", "remark") if fields[key])
    return h.tbody(class_={"unmarked": marked.grades is None})[
        h.tr[h.th(scope="row")[marked.file], h.td[score], (h.td[fields[key]] for key in _COUNTS)],
        h.tr[h.td(".notes", colspan=6)[notes]] if notes else None,
    ]
