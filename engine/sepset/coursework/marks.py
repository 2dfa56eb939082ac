"""Marking many files at once: a row for each, whatever is wrong with it."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple

from sepset.coursework.examiner import Examiner
from sepset.coursework.exercise import Exercise, exercise_in
from sepset.coursework.ledger import Grade, tally
from sepset.errors import FormatError, SepsetError
from sepset.explain.message_log import reading_log
from sepset.formats.decoding import decode
from sepset.formats.native import dumps, loads
from sepset.formats.unpacking import unzipped
from sepset.model import ClusterGraph, Document, Model
from sepset.passing.options import Options
from sepset.passing.slices import relayed
from sepset.text.sheets import MARK_FOR_EXCEL, csv_lines, text_cell

HEADINGS = (
    *("file", "student", "score", "out of", "right", "follows", "wrong", "missing"),
    *("mistakes", "remark"),
)


class Submission(NamedTuple):
    """A log, or a handout that has come back. Reading it may fail."""

    name: str
    read: Callable[[], bytes]


class Marked(NamedTuple):
    """One file's row. A file that could not be marked has only a `remark`."""

    file: str
    student: str = ""
    grades: Sequence[Grade] | None = None
    remark: str = ""

    def fields(self) -> dict[str, str | int | None]:
        """Under `HEADINGS`. What follows from an earlier slip scores as if it were right."""
        row = dict.fromkeys(HEADINGS) | {"file": self.file, "student": self.student}
        if self.grades is None:
            return {**row, "remark": self.remark}
        counts = Counter(mistake for grade in self.grades for mistake in grade.mistakes)
        return {
            **row,
            "score": sum(grade.has_credit for grade in self.grades),
            "out of": len(self.grades),
            **{str(outcome): count for outcome, count in tally(self.grades).items()},
            "mistakes": ", ".join(name + f" ×{n}" * (n > 1) for name, n in counts.most_common()),
            "remark": self.remark,
        }


class MarkSheet(NamedTuple):
    """`tasks` are the titles of an exercise's tasks, each of which has a column."""

    tasks: Sequence[str]
    marked: Sequence[Marked]

    def table(self) -> Iterator[list[str | int | None]]:
        yield [*HEADINGS, *(f"{number}. {title}" for number, title in enumerate(self.tasks, 1))]
        for row in self.marked:
            outcomes = {place: grade.outcome for place, grade in enumerate(row.grades or ())}
            yield [*row.fields().values(), *map(outcomes.get, range(len(self.tasks)))]

    def texts(self) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row] for row in self.table()]

    def as_csv(self) -> str:
        """It can be encoded, even if a file's name could not be decoded."""
        lines = csv_lines(map(text_cell, row) for row in self.texts())
        return MARK_FOR_EXCEL + lines.encode(errors="backslashreplace").decode()


def exercise_set_by(document: Document) -> Exercise | None:
    """None if it asks for nothing."""
    exercise = exercise_in(document)
    exercise = exercise and exercise.within(document.model)
    return exercise if exercise and exercise.tasks else None


def marking(
    document: Document, files: Sequence[Submission], graph: ClusterGraph, options: Options
) -> Generator[int, None, MarkSheet]:
    """Mark against the document's exercise, yielding the count of files done.

    With no exercise, the files are logs of a run on this graph, with these options.
    """
    model, marked = document.model, list[Marked]()
    if exercise := exercise_set_by(document):
        exercise = exercise._replace(tasks=tuple(task.question for task in exercise.tasks))
        options = Options(exercise.reduction, memory=options.memory)
    examiner = Examiner(model, options)
    for file in files:
        try:
            work = _marking(examiner, exercise, graph, file)
            marked.append((yield from relayed(work, lambda _: len(marked))))
        except SepsetError as error:
            marked.append(Marked(file.name, remark=str(error)))
        yield len(marked)
    return MarkSheet([task.title for task in exercise.tasks] if exercise else [], marked)


def _marking(
    examiner: Examiner, exercise: Exercise | None, graph: ClusterGraph, file: Submission
) -> Generator[None, None, Marked]:
    data = file.read()
    if (text := decode(unzipped(data)).text).lstrip().startswith("{"):
        return (yield from _marking_document(examiner, exercise, file.name, loads(text)))
    if exercise is None:
        log = yield from reading_log(data, examiner.model, graph)
        grades, verdict = yield from examiner.grading_log(graph, log)
        return Marked(file.name, grades=grades, remark=verdict)
    graphs = [task.graph for task in exercise.tasks if task.ask == "message"]
    if not graphs:
        raise FormatError("It is not a Sepset document, and the exercise asks for no messages.")
    log = yield from reading_log(data, examiner.model, examiner.graph(graphs[0]))
    return Marked(file.name, grades=(yield from examiner.grading(exercise, (), log)))


def _marking_document(
    examiner: Examiner, exercise: Exercise | None, name: str, document: Document
) -> Generator[None, None, Marked]:
    theirs = exercise_in(document)
    if theirs is None or theirs.stage == "setting":
        raise FormatError("It is not a handout, so it has no answers.")
    if exercise is None:
        raise FormatError("It is a handout. Mark it against the document that set it.")
    if (theirs.method, *(t.question for t in theirs.tasks)) != (exercise.method, *exercise.tasks):
        return Marked(name, theirs.student, remark="It answers another exercise.")
    grades = yield from examiner.grading(theirs, document.model.graphs)
    is_same = _numbers(document.model) == _numbers(examiner.model)
    remark = "" if is_same else "Its model or evidence differs from the one it is marked against."
    return Marked(name, theirs.student, grades, remark)


def _numbers(model: Model) -> str:
    """Factors are equal only to themselves, so their text is compared."""
    return dumps(Document(Model(model.variables, model.factors, model.evidence)))
