"""An exercise, and a student's answers to it, as they are kept in a document's extras."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from sepset.builders import bethe
from sepset.checks import is_forest
from sepset.model import ClusterGraph, Document, Json, Model
from sepset.model.names import free_name
from sepset.passing.options import Reduction

Ask: TypeAlias = Literal["message", "belief", "marginal", "judge", "mend"]
Method: TypeAlias = Literal["sum-product", "max-product", "max-sum"]
Stage: TypeAlias = Literal["setting", "handout", "finished"]

METHODS: tuple[Method, ...] = get_args(Method)
MOST_TASKS = 200
LEGAL, ILLEGAL = "legal", "not legal"
_KEY = "exercise"


class Task(NamedTuple):
    """Something asked about a drawn `graph`, or with None about the factor graph.

    | Ask      | `names`                   | `answer`                                      |
    | message  | its sender and recipient  | the numbers, as they were typed               |
    | belief   | a node, or an edge's ends | the same                                      |
    | marginal | a variable                | the same                                      |
    | judge    |                           | `LEGAL`, or `ILLEGAL` and the names at fault  |
    | mend     |                           | the name of the copy that the student mends   |
    """

    ask: Ask
    graph: str | None = None
    names: tuple[str, ...] = ()
    answer: tuple[str, ...] = ()

    @property
    def question(self) -> "Task":
        return self._replace(answer=())

    @property
    def is_numeric(self) -> bool:
        return self.ask not in ("judge", "mend")

    @property
    def title(self) -> str:
        if not self.is_numeric:
            return f"{self.ask.capitalize()} {self.graph}"
        if self.ask == "message":
            return " → ".join(self.names)
        return f"{self.ask.capitalize()} of {' – '.join(self.names)}"

    def fits(self, model: Model, graph: ClusterGraph) -> bool:
        """Whether all that it names is there."""
        match self.ask, self.names:
            case "message" | "belief", (one, other):
                return graph.edge(one, other) is not None
            case "belief", (node,):
                return node in graph.index
            case "marginal", (variable,):
                return variable in model.sizes
        return not (self.is_numeric or self.names or self.graph is None)


class Exercise(NamedTuple):
    """It is the teacher's while `setting`, and then the `student`'s."""

    tasks: tuple[Task, ...] = ()
    instructions: str = ""
    method: Method = "sum-product"
    stage: Stage = "setting"
    student: str = ""

    @property
    def reduction(self) -> Reduction:
        return "sum" if self.method == "sum-product" else "max"

    @property
    def in_logs(self) -> bool:
        return self.method == "max-sum"

    def answered(self, place: int, answer: Iterable[str]) -> "Exercise":
        task = self.tasks[place]._replace(answer=tuple(answer))
        return self._replace(tasks=(*self.tasks[:place], task, *self.tasks[place + 1 :]))

    def within(self, model: Model) -> "Exercise":
        """Without the tasks that name what this model lacks, and without repeats.

        With loops a message changes, so it can be asked for again.
        """
        names = {task.graph for task in self.tasks} & {None, *(g.name for g in model.graphs)}
        graphs = {name: graph_named(model, name) for name in names}
        loopy = {name for name, graph in graphs.items() if not is_forest(graph)}
        tasks: dict[object, Task] = {}
        for place, task in enumerate(self.tasks):
            if task.graph in graphs and task.fits(model, graphs[task.graph]):
                may_recur = task.ask == "message" and task.graph in loopy
                tasks.setdefault(place if may_recur else task.question, task)
        return self._replace(tasks=tuple(tasks.values()))


def graph_named(model: Model, name: str | None) -> ClusterGraph:
    return bethe(model) if name is None else model.graph(name)


def stored_exercise(document: Document) -> Json:
    return document.extras.get(_KEY)


def exercise_in(document: Document) -> Exercise | None:
    return read_exercise(stored_exercise(document))


def read_exercise(stored: Any) -> Exercise | None:
    """None for anything else, as another program may use the same key."""
    match stored:
        case {"tasks": [*entries], "method": method, "stage": stage} if (
            method in METHODS and stage in get_args(Stage)
        ):
            tasks = tuple(filter(None, map(_task, entries[:MOST_TASKS])))
            instructions, student = (str(stored.get(k) or "") for k in ("instructions", "student"))
            return Exercise(tasks, instructions, method, stage, student)
    return None


def _task(entry: Any) -> Task | None:
    if not isinstance(entry, Mapping) or entry.get("ask") not in get_args(Ask):
        return None
    graph, names, answer = entry.get("graph"), entry.get("names", []), entry.get("answer", [])
    if not (isinstance(graph, str | None) and isinstance(names, list) and isinstance(answer, list)):
        return None
    return Task(entry["ask"], graph, tuple(map(str, names)), tuple(map(str, answer)))


def with_exercise(document: Document, exercise: Exercise | None) -> Document:
    extras = {key: value for key, value in document.extras.items() if key != _KEY}
    if exercise is not None:
        tasks = [_written(task._asdict()) for task in exercise.tasks]
        extras[_KEY] = {**_written(exercise._asdict()), "tasks": [*tasks]}
    return replace(document, extras=extras)


def _written(fields: Mapping[str, Any]) -> dict[str, Json]:
    return {k: list(v) if isinstance(v, tuple) else v for k, v in fields.items() if v}


def handout(document: Document, exercise: Exercise) -> Document:
    """The students' copy. Notes, other graphs and the debugger's place could all tell too much."""
    model, tasks = document.model, []
    graphs = {g.name: g for g in model.graphs if any(t.graph == g.name for t in exercise.tasks)}
    places = {name: document.positions.clusters.get(name, {}) for name in graphs}
    for task in (task.question for task in exercise.tasks):
        if task.ask == "mend" and task.graph:
            copy = free_name(f"{task.graph}, mended", graphs)
            graphs[copy], places[copy] = replace(graphs[task.graph], name=copy), places[task.graph]
            task = task._replace(answer=(copy,))
        tasks.append(task)
    first = next((t.answer[0] if t.ask == "mend" else t.graph for t in tasks), None)
    blank = Document(
        Model(model.variables, model.factors, model.evidence, graphs.values()),
        f"{document.name} handout",
        positions=replace(document.positions, clusters=places),
        extras={"view": {"tab": first}},
    )
    return with_exercise(blank, exercise._replace(tasks=tuple(tasks), stage="handout", student=""))
