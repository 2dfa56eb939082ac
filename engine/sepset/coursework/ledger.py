"""Grading messages and beliefs, with credit for what follows from an earlier slip."""

import math
from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from sepset.explain.beliefs import product_rule
from sepset.explain.derivation import Rule, free_scope, message_of
from sepset.explain.drift import TableDrift
from sepset.explain.ending import Ending, ending_of
from sepset.explain.figures import Figures
from sepset.explain.inboxes import Inboxes, Routes, Way
from sepset.explain.message_log import Logged
from sepset.explain.mistakes import Hint, Marking, compared, first_difference, mark, numbers_of
from sepset.explain.replay import LoggedWave
from sepset.model import Gaussian, Potential, Table
from sepset.passing.rule import damped

Outcome: TypeAlias = Literal["right", "follows", "wrong", "missing"]
Known: TypeAlias = dict[tuple[object, ...], Potential]
"""Right messages by their operands, so that a class's logs share the arithmetic."""

_MOST_KNOWN = 50_000
_TOO_EARLY = Hint("too-early", "It was sent before all of its inputs had arrived.")


class Grade(NamedTuple):
    """An answer that `follows` is not the right one, but is what the student's own numbers give.

    `marking` sets numbers beside the right ones. `mistakes` are named as hints and findings are.
    """

    outcome: Outcome
    marking: Marking | None = None
    mistakes: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def has_credit(self) -> bool:
        return self.outcome in ("right", "follows")


class Ledger:
    """Two accounts of the same messages: the right ones, and the student's as they were written."""

    def __init__(self, routes: Routes, known: Known) -> None:
        self.routes, self._known = routes, known
        self._ours, self._theirs = Inboxes(routes), Inboxes(routes)
        self._bounds, self._count = TableDrift(), 0
        self._slipped: set[Way] = set()
        self._lines: dict[Way, int] = {}

    def send(self, wave: LoggedWave) -> list[Grade]:
        worked = [self._work(way, logged) for way, logged in wave]
        for (way, logged), (grade, ours, theirs, slipped) in zip(wave, worked, strict=True):
            self._count += 1
            self._ours.deliver(way, ours, self._count)
            self._theirs.deliver(way, theirs or ours, self._count)
            self._slipped.add(way) if slipped else self._slipped.discard(way)
            if logged and theirs and grade.marking:
                self._bounds.note(self._count, grade.marking.rule, theirs, logged.figures)
                self._lines[way] = logged.line
        return [grade for grade, *_ in worked]

    def belief(
        self, nodes: Sequence[int], given: Figures | None, kept: Sequence[str] = ()
    ) -> Grade:
        """Of a cluster, perhaps reduced to the `kept` variables, or of the edge between two."""
        routes, first = self.routes, nodes[0]
        if len(nodes) == 2:
            ways, own = [(first, nodes[1]), (nodes[1], first)], []
            scope = routes.scope(ways[0])
        else:
            ways, own = [(k, first) for k in routes.neighbours[first]], routes.own[first]
            scope = free_scope(routes.model, routes.graph.clusters[first].scope)
        rule_of = partial(product_rule, routes.model, routes.options.reduction, scope)
        ours, theirs = (
            rule_of([*own, *(inboxes.held[way] for way in ways)], tuple(kept) or None)
            for inboxes in (self._ours, self._theirs)
        )
        return self._grade(ours, message_of(ours), theirs, ways, given)

    def ending(self, root: int | None, *, flooding: bool) -> Generator[None, None, Ending]:
        """What the written messages achieve, if they are right. It closes the account."""
        return ending_of(self._ours, self._lines, root, flooding=flooding)

    def _work(
        self, way: Way, logged: Logged | None
    ) -> tuple[Grade, Potential, Potential | None, bool]:
        """The grade, the right message, the student's if it is of use, and whether that is off."""
        ours, theirs, inputs = self._ours.rule(way), self._theirs.rule(way), self.routes.inputs(way)
        if logged is None:
            ours, theirs = ours._replace(damping=0.0), theirs._replace(damping=0.0)
            right, slipped = self._right(ours), not self._slipped.isdisjoint(inputs)
            is_ours = _operands(ours) == _operands(theirs)
            grade = self._grade(ours, right, theirs, inputs, None)
            return grade, right, right if is_ours else _sent(theirs), slipped
        right, given = self._right(ours), logged.figures
        expected, reply = right.reordered(logged.scope), self._theirs.held[way[::-1]].potential
        inputs += [way] * bool(ours.damping)
        grade = self._grade(ours, expected, theirs, inputs, given, reply)
        if grade.outcome == "wrong" and self._is_early(theirs, logged, expected):
            grade = _hinted(grade.marking, [_TOO_EARLY])
        written = _as_written(expected, given)
        return grade, right, written, written is not None and grade.outcome != "right"

    def _grade(
        self,
        ours: Rule,
        expected: Potential,
        theirs: Rule,
        inputs: Iterable[Way],
        given: Figures | None,
        reply: Potential | None = None,
    ) -> Grade:
        if given is None or (marking := compared(ours, expected, given)).first is None:
            return plain_grade(ours, expected, given)
        carried = _sent(theirs).reordered(expected.scope)
        slipped = not self._slipped.isdisjoint(inputs)
        if self._follows(theirs, carried, given) or self._follows_reduced(theirs, expected, given):
            # With no slip before it, it differs only by rounding, or in what is ruled out.
            right = Grade("right", Marking(ours, expected, given, None))
            return Grade("follows", marking) if slipped else right
        rule, result = (theirs, carried) if slipped else (ours, expected)
        return _hinted(marking, mark(rule, result, given, reply).hints)

    def _follows(self, rule: Rule, result: Potential, given: Figures) -> bool:
        is_same = first_difference(rule, result, given) is None
        return is_same or self._bounds.follows(rule, result, given)

    def _follows_reduced(self, rule: Rule, like: Potential, given: Figures) -> bool:
        """Our evidence sits in one cluster. A textbook may strike it out of every table first."""
        possible = self.routes.possible
        if not (masks := [possible[name] for name in rule.variables if name in possible]):
            return False
        reduced = rule._replace(operands=(*rule.operands, *masks))
        return self._follows(reduced, _sent(reduced).reordered(like.scope), given)

    def _is_early(self, rule: Rule, logged: Logged, expected: Potential) -> bool:
        """Whether it follows from those of its inputs that stand above it in the log."""
        index, source = self.routes.graph.index, logged.source
        arrived = [
            operand
            for operand in rule.operands
            if operand.kind != "message"
            or self._lines.get((index[operand.name], source), math.inf) < logged.line
        ]
        if not logged.line or len(arrived) == len(rule.operands):
            return False
        early = _sent(rule._replace(operands=tuple(arrived))).reordered(expected.scope)
        return first_difference(rule, early, logged.figures) is None

    def _right(self, rule: Rule) -> Potential:
        key = rule.source, rule.target, rule.damping and rule.previous.potential, *_operands(rule)
        message = self._known.get(key) or _sent(rule)
        if len(self._known) < _MOST_KNOWN:
            self._known[key] = message
        return message


def plain_grade(rule: Rule, expected: Potential, given: Figures | None) -> Grade:
    if given is None:
        return Grade("missing", Marking(rule, expected, Figures(*np.empty((3, 0))), 0))
    marking = compared(rule, expected, given)
    return Grade("right", marking) if marking.first is None else _hinted(marking, ())


def tally(grades: Iterable[Grade]) -> Mapping[Outcome, int]:
    outcomes = [grade.outcome for grade in grades]
    return {
        outcome: outcomes.count(outcome) for outcome in ("right", "follows", "wrong", "missing")
    }


def _hinted(marking: Marking | None, hints: Sequence[Hint]) -> Grade:
    kinds = tuple(dict.fromkeys(hint.kind for hint in hints)) or ("unexplained",)
    return Grade("wrong", marking, kinds, tuple(hint.text for hint in hints))


def _operands(rule: Rule) -> list[Potential]:
    return [operand.potential for operand in rule.operands]


def _sent(rule: Rule) -> Potential:
    return damped(message_of(rule), rule.previous.potential, rule.damping)


def _as_written(like: Potential, given: Figures) -> Potential | None:
    """None if nothing could follow from such numbers."""
    values, width = given.values, len(like.scope)
    if len(values) != len(numbers_of(like)) or not len(values):
        return None
    if isinstance(like, Table):
        table = Table(like.scope, values.reshape(like.logs.shape))
        return table if np.isfinite(values.max()) else None
    precision = values[:-width].reshape(width, width)
    gaussian = Gaussian(like.scope, precision / 2 + precision.T / 2, values[-width:])
    return gaussian if np.isfinite(values).all() else None
