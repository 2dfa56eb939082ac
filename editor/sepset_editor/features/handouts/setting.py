"""The teacher's commands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sepset import LimitError, formats
from sepset.coursework.answers import require_askable, scope_asked
from sepset.coursework.exercise import (
    METHODS,
    MOST_TASKS,
    Exercise,
    Task,
    handout,
)
from sepset.explain.inboxes import Routes
from sepset_editor.core.commands import command, needs_drawing, needs_variables
from sepset_editor.core.files import NATIVE_ENDING, download, filename_for
from sepset_editor.core.first_picture import download_page
from sepset_editor.core.session import Session
from sepset_editor.features.documents import open_document
from sepset_editor.widgets.dock import open_dock

from .state import GRADES, TAB, current, exercise_of, needs_stage, put

_needs_setting = needs_stage("setting", "Set an exercise first.")
_FULL = f"An exercise can have {MOST_TASKS} tasks."


def _needs_own_document(session: Session) -> str | None:
    if current(session).stage != "setting":
        return "This is a handout."
    return needs_variables(session) or needs_drawing(session)


@command(
    "set-exercise",
    "Set an exercise",
    menu="Debug",
    order=82,
    icon="clipboard-pen",
    blocked=_needs_own_document,
)
def set_exercise(session: Session) -> None:
    method = METHODS[session.options.reduction == "max"]
    put(session, exercise_of(session) or Exercise(method=method), "Set an exercise")
    open_dock(session, TAB)


@command("remove-exercise", blocked=_needs_setting)
def remove_exercise(session: Session) -> None:
    put(session, None, "Remove the exercise")


@command("set-instructions", blocked=_needs_setting)
def set_instructions(session: Session, text: str) -> None:
    put(session, current(session)._replace(instructions=text), "Edit the instructions")


@command("set-method", blocked=_needs_setting)
def set_method(session: Session, name: str) -> None:
    method = next(method for method in METHODS if method == name)
    put(session, current(session)._replace(method=method), f"Ask for {method}")


class Offer(NamedTuple):
    """What a button adds to the exercise. With no `task`, it is worked out when pressed."""

    label: str
    key: str
    task: Task | None = None


def offers(session: Session) -> Iterator[Offer]:
    """What can be asked about the selection, or else about the open graph."""
    board, item, tab = session.board, session.subject, session.view.tab or None

    def offer(task: Task, label: str = "") -> Offer:
        return Offer(label or task.title, task.title, task)

    if item and board.is_run and (link := board.links_by_item.get(item)):
        ends = tuple(board.graph.clusters[end].name for end in link[:2])
        yield from (offer(Task("message", tab, way)) for way in (ends, ends[::-1]))
        yield offer(Task("belief", tab, ends), "Its belief")
    elif item and board.is_run and item in board.index:
        name = board.graph.clusters[board.index[item]].name
        if not board.has_loops:
            yield Offer(f"The messages to {name}, and its belief", "inward")
        yield offer(Task("belief", tab, (name,)))
    if item and item.kind == "variable" and (board.has_loops or not board.shows_variables):
        yield offer(Task("marginal", tab, (item.name,)), f"Exact marginal of {item.name}")
    if not item and board.is_drawn:
        yield offer(Task("judge", tab), "Judge this graph")
        yield offer(Task("mend", tab), "Mend this graph")
    if not item and (trace := session.trace) and trace.cursor:
        yield Offer("The messages sent so far", "sent")


@command("add-tasks", blocked=_needs_setting)
def add_tasks(session: Session, key: str) -> None:
    offer = next((offer for offer in offers(session) if offer.key == key), None)
    if offer is None:
        return None
    exercise, board = current(session), session.board
    tasks = [offer.task] if offer.task else _inward(session) if key == "inward" else _sent(session)
    grown = exercise._replace(tasks=(*exercise.tasks, *tasks)).within(session.model)
    if grown == exercise:
        return session.tell("The exercise asks for that already.")
    if len(grown.tasks) > MOST_TASKS:
        raise LimitError(_FULL)
    for task in tasks:
        require_askable(session.model, board.graph, task)
    return put(session, grown, "Add to the exercise")


def _inward(session: Session) -> list[Task]:
    """Trivial messages are not worth a mark."""
    assert session.subject
    board, routes = session.board, Routes(session.model, session.board.graph, session.options)
    root = board.index[session.subject]
    ways = [way for way in routes.leading_to(routes.into([root])) if not routes.is_trivial(way)]
    belief = Task("belief", session.view.tab, (board.graph.clusters[root].name,))
    return [*_messages(session, ways), belief]


def _sent(session: Session) -> list[Task]:
    trace = session.trace
    assert trace
    numbers = range(max(trace.first, 1), trace.cursor + 1)
    if len(numbers) > MOST_TASKS:
        raise LimitError(f"{len(numbers):,} have been sent. {_FULL}")
    tasks = _messages(session, [trace.sent(number)[1:3] for number in numbers])
    return [task for task in tasks if scope_asked(session.model, trace.graph, task)]


def _messages(session: Session, ways: Sequence[tuple[int, int]]) -> list[Task]:
    clusters, tab = session.board.graph.clusters, session.view.tab
    return [Task("message", tab, tuple(clusters[end].name for end in way)) for way in ways]


@command("remove-task", blocked=_needs_setting)
def remove_task(session: Session, place: int) -> None:
    exercise = current(session)
    tasks = tuple(task for other, task in enumerate(exercise.tasks) if other != place)
    put(session, exercise._replace(tasks=tasks), "Remove a task")


def _needs_tasks(session: Session) -> str | None:
    """Nobody should be handed what can't be marked."""
    if reason := _needs_setting(session):
        return reason
    if isinstance(trouble := GRADES.answer(session), str):
        return trouble
    return None if current(session).tasks else "Add a task first."


@command("save-handout", "Save the handout", icon="download", blocked=_needs_tasks)
def save_handout(session: Session) -> None:
    download(session, *_handout_file(session, NATIVE_ENDING))


@command("export-handout", "Save the handout as a page", icon="globe", blocked=_needs_tasks)
def export_handout(session: Session) -> None:
    download_page(session, *_handout_file(session, ".html"))


def _handout_file(session: Session, ending: str) -> tuple[str, bytes]:
    document = handout(session.document, current(session))
    return filename_for(document.name, ending), formats.write(document, NATIVE_ENDING)


@command("try-handout", "Try the handout", icon="play", blocked=_needs_tasks)
def try_handout(session: Session) -> None:
    open_document(session, handout(session.document, current(session)))
    session.tell("This is the students' copy. Yours is under File → Recent documents.")
