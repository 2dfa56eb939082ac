"""The open document's exercise, and its grades."""

from collections.abc import Iterator, Sequence

from sepset import Model, Options, SepsetError
from sepset.coursework.exercise import Exercise, read_exercise, stored_exercise, with_exercise
from sepset.coursework.ledger import Grade
from sepset.model import Json
from sepset_editor.core.background import Background
from sepset_editor.core.commands import Blocker
from sepset_editor.core.memo import memo
from sepset_editor.core.run import PAGE_MEMORY
from sepset_editor.core.session import Session

TAB = "Exercise"


def exercise_of(session: Session) -> Exercise | None:
    stored = stored_exercise(session.document)
    return None if stored is None else _read(stored, session.model)


@memo
def _read(stored: Json, model: Model) -> Exercise | None:
    exercise = read_exercise(stored)
    return exercise and exercise.within(model)


def current(session: Session) -> Exercise:
    return exercise_of(session) or Exercise()


def put(session: Session, exercise: Exercise | None, label: str) -> None:
    if exercise != exercise_of(session):
        session.edit(with_exercise(session.document, exercise), label)


def needs_stage(stage: str, otherwise: str) -> Blocker:
    return lambda session: (
        None if getattr(exercise_of(session), "stage", "") == stage else otherwise
    )


def _grading(session: Session) -> Iterator[Sequence[Grade] | str | None]:
    """The grades, or else why there are none."""
    from sepset.coursework.examiner import Examiner

    model, exercise = session.model, current(session)
    examiner = Examiner(model, Options(exercise.reduction, memory=PAGE_MEMORY))
    try:
        yield (yield from examiner.grading(exercise, model.graphs))
    except SepsetError as refusal:
        yield str(refusal)


GRADES = Background("grades", lambda session: (session.model, exercise_of(session)), _grading)
