"""Grading an exercise's answers, or a log that answers no exercise, against one model."""

from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from sepset.checks import is_forest
from sepset.coursework.answers import require_askable, scope_asked, typed_figures
from sepset.coursework.exercise import Exercise, Task, graph_named
from sepset.coursework.graph_tasks import judged, mended
from sepset.coursework.ledger import Grade, Known, Ledger, plain_grade, tally
from sepset.errors import FormatError, ModelError
from sepset.explain.beliefs import product_rule
from sepset.explain.derivation import Operand, free_scope
from sepset.explain.ending import is_close
from sepset.explain.figures import Figures
from sepset.explain.inboxes import Routes, Way
from sepset.explain.message_log import Logged
from sepset.explain.replay import LoggedWave, interpretations
from sepset.model import ClusterGraph, Gaussian, Model, Normal, Potential, Table
from sepset.passing.options import Options
from sepset.passing.slices import relayed
from sepset.passing.solver import solving

Grading: TypeAlias = Generator[None, None, list[Grade]]


class Examiner:
    """It keeps what it works out, as a whole class answers the same questions."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self._options = model, options
        self.graph = cache(lambda name: graph_named(model, name))
        self._routes = cache(lambda graph: Routes(model, graph, options))
        self._known: defaultdict[Routes, Known] = defaultdict(dict)
        self._marginals: dict[str, Potential] = {}

    def grading(
        self, exercise: Exercise, drawn: Iterable[ClusterGraph], log: Sequence[Logged] = ()
    ) -> Grading:
        """A grade for each task. The student has `drawn` graphs, or else wrote a `log`.

        A log is of the graph of the first message that is asked for.
        """
        grades: dict[int, Grade] = {}
        numeric: defaultdict[str | None, dict[int, Task]] = defaultdict(dict)
        copies = {graph.name: graph for graph in drawn}
        for place, task in enumerate(exercise.tasks):
            require_askable(self.model, self.graph(task.graph), task)
            if task.ask == "judge":
                grades[place] = judged(self.model, self.graph(task.graph), task.answer)
            elif task.ask == "mend":
                copy = copies.get("".join(task.answer))
                grades[place] = mended(self.model, self.graph(task.graph), copy)
            else:
                numeric[task.graph][place] = task
        logged = next((task.graph for task in exercise.tasks if task.ask == "message"), None)
        for name, tasks in numeric.items():
            own_log = log if name == logged else ()
            grades |= yield from self._numbers(self.graph(name), tasks, own_log, exercise.in_logs)
        return [grades[place] for place in range(len(exercise.tasks))]

    def grading_log(
        self, graph: ClusterGraph, log: Sequence[Logged]
    ) -> Generator[None, None, tuple[list[Grade], str]]:
        """On a tree, each message that the root needs. With loops, each of the log's own.

        Those can't show that it stopped short, so a right log's verdict comes with them.
        """
        routes, name = self._routes(graph), self._options.root
        root = None if name is None else graph.index[name]
        roots = range(len(graph.clusters)) if root is None else [root]
        needed = [w for w in routes.leading_to(routes.into(roots)) if not routes.is_trivial(w)]
        written = {message.way: message for message in log}
        if is_forest(graph) and not self._options.damping:
            grades = yield from self._final(self._ledger(routes), needed, written)
            asked = {way for way in needed if not _is_flat(grades[way], routes.ones[way])}
            return [g for way, g in grades.items() if way in asked or g.outcome == "wrong"], ""
        ledger, flooding, best = yield from self._kindest_reading(routes, log)
        verdict = ""
        if all(grade.outcome == "right" for grade in best):
            verdict = (yield from ledger.ending(root, flooding=flooding)).describe()[0]
        return best + [Grade("missing") for way in needed if way not in written], verdict

    def _kindest_reading(
        self, routes: Routes, log: Sequence[Logged]
    ) -> Generator[None, None, tuple[Ledger, bool, list[Grade]]]:
        """That with the fewest wrong, and then the most right. Only the one in the lead goes on."""
        readings = [
            (self._ledger(routes), flooding, list[Grade](), iter(waves))
            for waves, flooding in interpretations(routes, log)
        ]
        faults = [(0, 0)] * len(readings)
        while True:
            lead = faults.index(min(faults))
            ledger, flooding, grades, waves = readings[lead]
            if (wave := next(waves, None)) is None:
                return ledger, flooding, grades
            grades += (sent := [g for g in ledger.send(wave) if g.outcome != "missing"])
            (wrong, follows), counts = faults[lead], tally(sent)
            faults[lead] = wrong + counts["wrong"], follows + counts["follows"]
            yield

    def _numbers(
        self, graph: ClusterGraph, tasks: Mapping[int, Task], log: Sequence[Logged], are_logs: bool
    ) -> Generator[None, None, dict[int, Grade]]:
        routes, given, unread = self._routes(graph), dict[int, Figures](), dict[int, str]()
        scopes = {place: scope_asked(self.model, graph, task) for place, task in tasks.items()}
        for place, task in tasks.items():
            try:
                if any(task.answer):
                    typed = typed_figures(self.model, scopes[place], task.answer, are_logs=are_logs)
                    given[place] = typed
            except FormatError as error:
                unread[place] = str(error)
        nodes = {
            place: [graph.index[name] for name in task.names]
            for place, task in tasks.items()
            if task.ask != "marginal"
        }
        ways = {p: (ends[0], ends[1]) for p, ends in nodes.items() if tasks[p].ask == "message"}
        log = log or [Logged(0, "", *ways[p], scopes[p], given[p]) for p in ways if p in given]
        ledger = self._ledger(routes)
        if is_forest(graph):
            has_beliefs = len(ways) < len(tasks)
            wanted = [*ways.values(), *(routes.ones if has_beliefs else ())]
            final = yield from self._final(ledger, wanted, {m.way: m for m in log})
            grades = {place: final[way] for place, way in ways.items()}
        else:
            queues: defaultdict[Way, deque[Logged | None]] = defaultdict(deque)
            for message in log:
                queues[message.way].append(message)
            answered = {p for p in ways if p in given or not given}
            waves = [
                [(way, queues[way].popleft() if queues[way] and place in answered else None)]
                for place, way in ways.items()
            ]
            grades = dict(zip(ways, (yield from _sending(ledger, waves)), strict=True))
        for place, task in tasks.items():
            if task.ask == "belief":
                grades[place] = ledger.belief(nodes[place], given.get(place))
            elif task.ask == "marginal":
                grades[place] = yield from self._marginal(ledger, task.names[0], given.get(place))
        for place, trouble in unread.items():
            grades[place] = Grade("wrong", grades[place].marking, ("unreadable",), (trouble,))
        return grades

    def _ledger(self, routes: Routes) -> Ledger:
        return Ledger(routes, self._known[routes])

    def _final(
        self, ledger: Ledger, wanted: Iterable[Way], written: Mapping[Way, Logged]
    ) -> Generator[None, None, dict[Way, Grade]]:
        """On a tree a message has one right value, in whatever order it was written."""
        ways = list(ledger.routes.leading_to([*wanted, *written]))
        grades = yield from _sending(ledger, [[(way, written.get(way))] for way in ways])
        return dict(zip(ways, grades, strict=True))

    def _marginal(
        self, ledger: Ledger, variable: str, given: Figures | None
    ) -> Generator[None, None, Grade]:
        """The exact one. On a tree it may follow from the student's belief of any cluster."""
        if not self._marginals:
            self._marginals = yield from _exact_marginals(self.model, self._options)
        exact, routes = self._marginals[variable], ledger.routes
        operands = [Operand("factor", "", exact)]
        rule = product_rule(self.model, routes.options.reduction, (variable,), operands)
        grade = plain_grade(rule, exact, given)
        holders = routes.graph.holders[variable] if is_forest(routes.graph) else ()
        if grade.outcome == "wrong" and any(
            ledger.belief([cluster], given, [variable]).outcome == "follows" for cluster in holders
        ):
            return Grade("follows", grade.marking)
        return grade


def _sending(ledger: Ledger, waves: Iterable[LoggedWave]) -> Grading:
    grades = []
    for wave in waves:
        grades += ledger.send(wave)
        yield
    return grades


def _is_flat(grade: Grade, one: Operand) -> bool:
    """Such a message says nothing, so it may be left out."""
    return grade.marking is not None and is_close(grade.marking.expected, one.potential)


def _exact_marginals(model: Model, options: Options) -> Generator[None, None, dict[str, Potential]]:
    result = yield from relayed(solving(model, reduction=options.reduction, memory=options.memory))
    if result.status != "exact":
        raise ModelError(f"The model has no exact marginals. {result.verdict.describe()}")
    with np.errstate(divide="ignore"):
        return {
            name: Gaussian((name,), np.array([[1 / m.variance]]), np.array([m.mean / m.variance]))
            if isinstance(m, Normal)
            else Table((name,), np.log(m))
            for name, m in result.marginals.items()
            if free_scope(model, [name])
        }
