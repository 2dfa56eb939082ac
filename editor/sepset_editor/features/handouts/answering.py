"""The student's commands. Each answer is an edit, so it is saved with the document."""

from dataclasses import replace

from sepset import FormatError
from sepset.coursework.answers import scope_asked, typed_figures
from sepset.coursework.exercise import (
    ILLEGAL,
    graph_named,
    with_exercise,
)
from sepset_editor.core.board import board_for
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.features.documents import open_document

from .state import current, needs_stage, put

_needs_handout = needs_stage("handout", "The answers can no longer be changed.")
_needs_finished = needs_stage("finished", "Finish the exercise first.")


@command("set-student")
def set_student(session: Session, name: str) -> None:
    put(session, current(session)._replace(student=name.strip()), "Sign the handout")


@command("answer-cell", blocked=_needs_handout)
def answer_cell(session: Session, place: int, cell: int, text: str) -> None:
    answer = [*current(session).tasks[place].answer]
    answer += [""] * (cell + 1 - len(answer))
    answer[cell] = text.strip()
    put(session, current(session).answered(place, answer if any(answer) else ()), "Answer")


@command("answer-verdict", blocked=_needs_handout)
def answer_verdict(session: Session, place: int, verdict: str) -> None:
    if current(session).tasks[place].answer[:1] != (verdict,):
        put(session, current(session).answered(place, [verdict]), "Answer")


@command("blame", blocked=_needs_handout)
def blame(session: Session, place: int, name: str, is_blamed: bool) -> None:
    others = [other for other in current(session).tasks[place].answer[1:] if other != name]
    put(
        session, current(session).answered(place, [ILLEGAL, *others, *[name] * is_blamed]), "Answer"
    )


@command("show-task")
def show_task(session: Session, place: int) -> None:
    """Open the task's graph, and select what it is about."""
    task = current(session).tasks[place]
    copies = (graph.name for graph in session.model.graphs if (graph.name,) == task.answer)
    tab = next(copies, task.graph) if task.ask == "mend" else task.graph
    if tab != session.view.tab:
        session.open_tab(tab)
    if task.ask == "marginal":
        return session.select([Item("variable", task.names[0])])
    board = board_for(session.model, task.graph)
    nodes = [board.graph.index[name] for name in task.names]
    if len(nodes) == 2:
        session.select([board.neighbours[nodes[0]][nodes[1]].item])
    else:
        session.select([board.items[node] for node in nodes])
    return session.reveal(nodes)


@command("finish-exercise", blocked=_needs_handout)
def finish_exercise(session: Session) -> None:
    """A slip of the keys should cost no mark, so what can't be read is refused."""
    exercise, model = current(session), session.model
    for number, task in enumerate(exercise.tasks, 1):
        try:
            if task.is_numeric and task.answer:
                scope = scope_asked(model, graph_named(model, task.graph), task)
                typed_figures(model, scope, task.answer, are_logs=exercise.in_logs)
        except FormatError as error:
            raise FormatError(f"Task {number}, {task.title}. {error}") from None
    put(session, exercise._replace(stage="finished"), "Finish the exercise")


@command("free-copy", blocked=_needs_finished)
def free_copy(session: Session) -> None:
    document = with_exercise(session.document, None)
    open_document(session, replace(document, name=f"{document.name} (copy)"))
