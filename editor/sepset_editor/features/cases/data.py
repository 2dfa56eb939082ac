"""The open file of cases, and its rows as evidence."""

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sepset import Model, ModelError, SepsetError, Variable
from sepset.formats.case_reading import CaseChunk, reading_cases
from sepset.model import Observation
from sepset.passing.cases import UNOBSERVED, CaseColumn, Cases
from sepset.text import read_real
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import command, needs_variables, perform, telling_errors
from sepset_editor.core.files import File, ask_for_file, takes_files
from sepset_editor.core.jobs import Steps
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.edits.basics import with_model, without
from sepset_editor.widgets.dock import open_dock

TAB = "Data"

_SHEETS = (".csv", ".tsv", ".tab", ".cas", ".xls", ".xlsx", ".ods")
_TEXTS = (".txt", ".dat")


class ColumnNames(NamedTuple):
    """What a column's variable and its states are now called."""

    variable: str
    states: Sequence[str]

    def after(self, change: Change) -> "ColumnNames":
        name = self.variable
        return ColumnNames(change.variable(name), [change.state(name, s) for s in self.states])


class Data(NamedTuple):
    """The `whole` of a file as it was read, with the `names` of its columns, and the `row` reached.

    It is kept out of the document, so that no saved or shared model gives anyone's records away.
    """

    filename: str = ""
    whole: CaseChunk | None = None
    names: Sequence[ColumnNames] = ()
    others: Sequence[str] = ()
    remarks: Sequence[str] = ()
    row: int = -1

    def after(self, change: Change) -> "Data":
        if change.before.variables == change.after.variables:
            return self
        return self._replace(names=[names.after(change) for names in self.names])


def needs_cases(session: Session) -> str | None:
    return None if session.part(Data).whole else "Drop a CSV file of cases on the page first."


def cases_of(session: Session) -> CaseChunk:
    """In the terms of the model as it now is. A deleted variable's column lies unused."""
    data = session.part(Data)
    assert data.whole
    return _fitted(data.whole, data.names, session.model.variables)


@memo
def _fitted(whole: CaseChunk, names: Sequence[ColumnNames], now: Sequence[Variable]) -> CaseChunk:
    variables = {variable.name: variable for variable in now}
    columns = {
        name: _recoded(column, states, variables[name], whole.lines)
        for (name, states), column in zip(names, whole.cases.columns.values(), strict=True)
        if name in variables and variables[name].continuous != bool(states)
    }
    return whole._replace(cases=Cases(len(whole.cases), columns))


def _recoded(
    column: CaseColumn, states: Sequence[str], variable: Variable, lines: Sequence[int]
) -> CaseColumn:
    if tuple(states) == variable.states:
        return column
    places, gone = {state: place for place, state in enumerate(variable.states)}, UNOBSERVED - 1
    recoded = np.array([*(places.get(state, gone) for state in states), UNOBSERVED])[column]
    if recoded.min() == gone:
        line = lines[int(recoded.argmin())]
        raise ModelError(f"Line {line:,} of the cases has a state that “{variable.name}” has lost.")
    return recoded


def other_evidence(session: Session) -> dict[str, Observation]:
    """What is observed of the variables that have no column. It holds for every case."""
    return without(session.model.evidence, cases_of(session).cases.columns)


def evidence_of(session: Session, row: int) -> dict[str, Observation]:
    return other_evidence(session) | cases_of(session).cases.evidence(session.model, row)


@command("open-cases", "Open cases…", menu="File", order=2, icon="sheet", blocked=needs_variables)
def open_cases(session: Session) -> None:
    ask_for_file(session, "receive-cases", ",".join([*_SHEETS[:4], *_TEXTS, ".gz"]))


@takes_files
def take_cases(session: Session, files: Sequence[File]) -> bool:
    """A model that comes with its cases is opened first."""
    sheets = [file for file in files if _has_cases(file, session.model)]
    if len(sheets) > 1:
        raise SepsetError("Open one file of cases at a time.")
    if sheets and (rest := [file for file in files if file not in sheets]):
        before = session.document
        perform(session, "receive-files", None, rest)
        if session.document is before:
            return True
    for sheet in sheets:
        perform(session, "receive-cases", sheet.name, sheet.read())
    return bool(sheets)


def _has_cases(file: File, model: Model) -> bool:
    """A text file may as well be a model, so it has to begin like cases."""
    if file.plain_name.endswith(_TEXTS):
        with suppress(SepsetError), reading_cases(io.BytesIO(file.read()), "", model, len) as cases:
            return bool(next(iter(cases)))
    return file.plain_name.endswith(_SHEETS)


@command("receive-cases")
def receive_cases(session: Session, filename: str, data: bytes) -> None:
    if not session.model.variables:
        raise SepsetError(
            f"{filename} is no model. If it has cases, open or draw their model first."
        )
    session.jobs.begin("cases", telling_errors(session, _reading(session, filename, data)))


def _reading(session: Session, filename: str, data: bytes) -> Steps:
    model, chunks, remarks = session.model, list[CaseChunk](), list[str]()
    with reading_cases(io.BytesIO(data), filename, model, remarks.append) as file:
        for chunk in file:
            chunks.append(chunk)
            yield f"Reading {filename}: line {chunk.lines[-1]:,}"
    if session.model.variables != model.variables:
        return session.tell(f"The variables changed while {filename} was read. Open it again.")
    names = [ColumnNames(name, model.variable(name).states) for name in file.variables]
    session.keep(Data(filename, CaseChunk.joined(chunks), names, file.others, remarks))
    return open_dock(session, TAB)


@command("close-cases")
def close_cases(session: Session) -> None:
    session.keep(Data())


@command("step-case", blocked=needs_cases)
def step_case(session: Session, by: int) -> None:
    _observe(session, session.part(Data).row + by)


@command("go-to-case", blocked=needs_cases)
def go_to_case(session: Session, text: str) -> None:
    if text.strip():
        _observe(session, round(read_real(text, ".")) - 1)


def _observe(session: Session, row: int) -> None:
    """A run of steps is one edit to undo."""
    row = max(min(row, len(cases_of(session).cases) - 1), 0)
    session.keep(session.part(Data)._replace(row=row))
    if (evidence := evidence_of(session, row)) != session.model.evidence:
        document = with_model(session.document, evidence=evidence)
        session.edit(document, f"Evidence of case {row + 1:,}", gesture="cases")
