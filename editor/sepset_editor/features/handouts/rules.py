"""What an exercise asks of the rest of the editor: to follow edits, or to refuse them and hide."""

from sepset import Document, Model, SepsetError
from sepset.coursework.exercise import (
    Exercise,
    Task,
    exercise_in,
    with_exercise,
)
from sepset_editor.core import trail
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.commands import reaction
from sepset_editor.core.cover import Cover
from sepset_editor.core.run import Position
from sepset_editor.core.session import Session, amendment
from sepset_editor.features.notes import with_renamings
from sepset_editor.widgets.dock import open_dock

from .state import TAB, exercise_of

_UNANSWERED = Cover(
    "It would give the answers away. Finish the exercise first.",
    {
        *("shell", "outline", "drawing", "tables", "templates", "help"),
        *("documents", "examples", "factorisation", "handouts", "links", "notes"),
    },
)


@reaction
def hide_the_answers(session: Session) -> None:
    exercise = exercise_of(session)
    cover = _UNANSWERED if exercise and exercise.stage == "handout" else Cover()
    if cover != session.part(Cover):
        session.keep(cover)
        open_dock(session, TAB)
    if cover.reason and (session.view.stage or not session.board.is_run):
        session.open_tab(session.view.tab or None)
    if cover.reason and session.runner.position(session.view.tab).step:
        session.runner.place(session.view.tab, Position())


@amendment
def keep_in_step(session: Session, edited: Document) -> Document:
    exercise = exercise_in(edited)
    if exercise is None or edited.model is session.model:
        return edited
    change = trail.change_to(edited, session.model)
    if exercise.stage != "setting":
        _require_same_questions(exercise, change)
    followed = exercise._replace(
        tasks=tuple(_followed(task, change) for task in exercise.tasks),
        instructions=with_renamings(session, edited, exercise.instructions),
    )
    kept = followed.within(edited.model)
    pairs = zip(exercise.tasks, followed.tasks, strict=True)
    lost = [trail.Loss("the task", old.title) for old, new in pairs if new not in kept.tasks]
    return edited if kept == exercise else trail.note_losses(with_exercise(edited, kept), lost)


def _followed(task: Task, change: Change) -> Task:
    names = [
        change.variable(name) if task.ask == "marginal" else change.cluster(task.graph, name)
        for name in task.names
    ]
    answer = [change.tab(name) or "" for name in task.answer] if task.ask == "mend" else task.answer
    return Task(task.ask, change.tab(task.graph), tuple(names), tuple(answer))


def _require_same_questions(exercise: Exercise, change: Change) -> None:
    """A handout's answers would no longer be to what was asked."""
    copies = [name for task in exercise.tasks if task.ask == "mend" for name in task.answer]
    fixed = {task.graph for task in exercise.tasks}.union(copies * (exercise.stage == "finished"))

    def given(model: Model) -> object:
        graphs = [graph for graph in model.graphs if graph.name in fixed]
        return model.substance, graphs

    if given(change.before) != given(change.after) or is_gone(*map(change.tab, copies)):
        if exercise.stage == "finished":
            raise SepsetError("A handout stays as it was answered. Open a free copy to change it.")
        mend = f" Mend the graph in the tab “{copies[0]}”." if copies else ""
        raise SepsetError(f"This is part of the question, so it can't be changed.{mend}")
