"""The Exercise tab: the teacher's list of tasks, or the student's answers and their grades."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset import Model, SepsetError
from sepset.checks import is_forest
from sepset.coursework.answers import labels_asked, scope_asked
from sepset.coursework.exercise import (
    ILLEGAL,
    LEGAL,
    METHODS,
    Exercise,
    Task,
    graph_named,
)
from sepset.coursework.ledger import Grade
from sepset.model import Likelihood, Observation, RuledOut
from sepset.text.wording import listed
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.notes import prose
from sepset_editor.widgets.controls import (
    Tone,
    abreast,
    button,
    call,
    command_button,
    hint,
    option,
    pill,
    rendered,
    row,
    section,
    segments,
    text_field,
    tick,
)
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.formulas import html_label
from sepset_editor.widgets.marked import beside_expected
from sepset_editor.widgets.slots import fills

from .setting import offers
from .state import GRADES, TAB, current, exercise_of

_OUTCOMES: dict[str, tuple[str, Tone, str]] = {
    "right": ("Right", "good", "circle-check"),
    "follows": ("Follows from a slip", "caution", "corner-down-right"),
    "wrong": ("Wrong", "danger", "circle-x"),
    "missing": ("Not answered", "plain", "circle-dashed"),
}
_FORMS = {
    "table": "A table may be at any scale.",
    "logs": "Give natural logs, plus any constant.",
    "gaussian": "Give a Gaussian's K and h, as in exp(−½ xᵀKx + hᵀx).",
}
_NO_SECRET = (
    "A handout hides the answers until it is finished. That is no secrecy: it holds the whole"
    " model, from which Sepset can work out everything."
)


def _prepare(session: Session) -> None:
    if current(session).stage != "handout":
        GRADES.request(session)


add_dock_tab(
    DockTab(
        TAB,
        5,
        "pencil-line",
        tall=True,
        shown=lambda session: bool(exercise_of(session)),
        prepare=_prepare,
        on_network=True,
    )
)


@fills(f"dock.{TAB}")
def exercise_tab(session: Session) -> Node:
    """The id starts each stage at its top."""
    exercise = current(session)
    text = "" if exercise.stage == "setting" else exercise.instructions
    return h.div(".exercise", id=f"exercise-{exercise.stage}")[
        h.p(".instructions")[prose(session, text)] if text else None, _stage(session, exercise)
    ]


def _stage(session: Session, exercise: Exercise) -> Node:
    if exercise.stage == "handout":
        return _handout(session.model, exercise)
    answer = GRADES.answer(session)
    trouble = h.p(".marking.danger", role="alert")[answer] if isinstance(answer, str) else None
    grades = () if answer is None or isinstance(answer, str) else answer
    if exercise.stage == "finished":
        return _graded(session, exercise, grades, trouble)
    return _setting(session, exercise, grades, trouble)


def _setting(session: Session, exercise: Exercise, grades: Sequence[Grade], trouble: Node) -> Node:
    def task(place: int) -> Node:
        remove = button("Remove this task", call("remove-task", place), symbol="x", look="icon")
        key = hint(_key(exercise, grades[place])) if grades else None
        return _task(exercise, place, key, aside=remove)

    adders = [
        button(html_label(o.label), call("add-tasks", o.key), symbol="plus")
        for o in offers(session)
    ]
    remove = button("Remove the exercise", call("remove-exercise"), symbol="trash-2", look="icon")
    return [
        section(
            "Ask for",
            row(adders) if adders else None,
            None if session.subject else hint("Select a node or an edge to ask about it."),
            None if session.board.is_run else hint("Messages are asked for on the other tabs."),
            actions=remove,
        ),
        section(
            "Tasks, with their answers",
            segments("Method", exercise.method, {name: name for name in METHODS}, "set-method"),
            trouble,
            h.ol(".tasks")[map(task, range(len(exercise.tasks)))],
            _order_of_sending(session.model, exercise),
        ),
        section(
            "The handout",
            h.textarea(
                ".field",
                aria_label="Instructions",
                placeholder="Instructions for the students",
                data_change=call("set-instructions"),
            )[exercise.instructions],
            row(
                command_button(session, "save-handout", "primary", "Save"),
                command_button(session, "export-handout", label="Save as a page"),
                command_button(session, "try-handout", label="Try it"),
                command_button(session, "mark-files", label="Mark…"),
            ),
            hint(_NO_SECRET, " It has no notes, and only the graphs that you ask about, by name."),
        ),
    ]


def _key(exercise: Exercise, grade: Grade) -> str:
    """The right answer, in a line."""
    if marking := grade.marking:
        cells = marking.cells(range(marking.size), as_logs=exercise.in_logs)
        return ", ".join(cell.expected for cell in cells)
    return " ".join(grade.remarks) or "Any legal graph that keeps the clusters."


@memo
def _handout(model: Model, exercise: Exercise) -> Node:
    tasks = (
        _task(exercise, place, _fields(model, place, task))
        for place, task in enumerate(exercise.tasks)
    )
    return rendered(
        h.div(".section")[
            _method(model, exercise),
            _evidence(model, exercise),
            _order_of_sending(model, exercise),
            h.ol(".tasks")[tasks],
            _signature(exercise),
            row(button("Finish and see the marks", call("finish-exercise"), look="primary")),
            hint("Your answers are kept in this document, and finishing fixes them. ", _NO_SECRET),
        ]
    )


def _method(model: Model, exercise: Exercise) -> Node:
    tasks = [task for task in exercise.tasks if task.is_numeric]
    graphs = {name: graph_named(model, name) for name in {task.graph for task in tasks}}
    names = {name for task in tasks for name in scope_asked(model, graphs[task.graph], task)}
    table = "logs" if exercise.in_logs else "table"
    forms = {_FORMS["gaussian" if name in model.continuous else table] for name in names}
    advice = [f"Use {exercise.method}.", *sorted(forms), "Click a factor to see its numbers."]
    return hint(" ".join(advice)) if tasks else None


def _evidence(model: Model, exercise: Exercise) -> Node:
    """A cluster graph's messages depend on which cluster has it."""
    asked = {task.graph for task in exercise.tasks if task.ask in ("message", "belief")}
    graphs = [graph for graph in model.graphs if graph.name in asked]

    def placed(name: str) -> str:
        homes = [
            f"cluster {graph.clusters[holders[0]].name}" + f" of {graph.name}" * (len(asked) > 1)
            for graph in graphs
            if name not in model.continuous and (holders := graph.holders.get(name))
        ]
        return f", as a factor of {listed(homes)}" if homes else ""

    evidence = [_observed(name, seen) + placed(name) for name, seen in model.evidence.items()]
    return hint(html_label(f"The evidence: {'; '.join(evidence)}.")) if evidence else None


def _observed(name: str, seen: Observation) -> str:
    match seen:
        case RuledOut(states):
            return f"{name} is not {listed(states)}"
        case Likelihood(weights):
            return f"{name} has the likelihood ({', '.join(f'{w:.12g}' for w in weights)})"
    return f"{name} = {seen}"


def _order_of_sending(model: Model, exercise: Exercise) -> Node:
    graphs = {task.graph for task in exercise.tasks if task.ask in ("message", "belief")}
    if all(is_forest(graph_named(model, name)) for name in graphs):
        return None
    return hint(
        "The graph has loops. All messages start at 1, and only these are sent, in this order,"
        " each from the latest before it. Beliefs are those at the end."
    )


def _signature(exercise: Exercise) -> Node:
    return text_field("Your name", exercise.student, call("set-student"), placeholder="Your name")


def _task(exercise: Exercise, place: int, *content: Node, aside: Node = None) -> Node:
    task = exercise.tasks[place]
    is_unclear = task.is_numeric and len({other.graph for other in exercise.tasks}) > 1
    where = h.small[task.graph or "Factor graph"] if is_unclear else None
    title = h.button(type="button", data_click=call("show-task", place), title="Show it")
    return h.li(id=f"task-{place + 1}")[
        h.header[title[h.b[f"{place + 1}."], h.span[html_label(task.title)], where], aside], content
    ]


def _fields(model: Model, place: int, task: Task) -> Node:
    if task.ask == "mend":
        copy = "".join(task.answer)
        return hint(f"Make the tab “{copy}” legal. Keep each cluster, and all of its variables.")
    if task.ask == "judge":
        return _verdict_fields(model, place, task)
    try:
        labels = labels_asked(model, scope_asked(model, graph_named(model, task.graph), task))
    except SepsetError as error:
        return hint(str(error))
    typed = dict(enumerate(task.answer))
    return h.div(".guesses")[
        (
            h.label[
                h.span(".label")[html_label(label)],
                text_field(
                    f"{task.title}, {label}", typed.get(cell, ""), call("answer-cell", place, cell)
                ),
            ]
            for cell, label in enumerate(labels)
        )
    ]


def _verdict_fields(model: Model, place: int, task: Task) -> Node:
    verdict, *blamed = task.answer or ("",)
    choices = (
        option(word.capitalize(), word == verdict, call("answer-verdict", place, word))
        for word in (LEGAL, ILLEGAL)
    )
    names = dict.fromkeys([*model.variables_by_name, *model.factors_by_name])
    ticks = (tick(name, name in blamed, call("blame", place, name)) for name in names)
    return [
        abreast(task.title, choices),
        [hint("For which variables or factors does it break a rule?"), h.div(".chips")[ticks]]
        if verdict == ILLEGAL
        else None,
    ]


def _graded(session: Session, exercise: Exercise, grades: Sequence[Grade], trouble: Node) -> Node:
    def task(place: int, grade: Grade) -> Node:
        task, shown = exercise.tasks[place], grade.outcome != "right" and grade.marking
        said = f"You said: {', '.join(task.answer)}." if task.ask == "judge" and task.answer else ""
        return _task(
            exercise,
            place,
            hint(f"You wrote {', '.join(task.answer)}.")
            if task.is_numeric and task.answer
            else None,
            hint(said) if said else None,
            [h.p[remark] for remark in grade.remarks],
            beside_expected(shown, as_logs=exercise.in_logs) if shown else None,
            aside=pill(*_OUTCOMES[grade.outcome]),
        )

    score = sum(grade.has_credit for grade in grades)
    return section(
        f"{score} of {len(grades)}" if grades else "Marks",
        trouble,
        h.ol(".tasks")[(task(*entry) for entry in enumerate(grades))],
        _signature(exercise),
        row(
            command_button(session, "save", "primary", "Save, to hand in"),
            button("Open a free copy", call("free-copy"), title="One that you can change"),
        ),
    )
