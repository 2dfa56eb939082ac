"""Replaying somebody's log in its own order, to find the first message that is wrong."""

from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from sepset.explain.derivation import message_of
from sepset.explain.drift import GaussianDrift, TableDrift
from sepset.explain.ending import Ending, ending_of
from sepset.explain.inboxes import Inboxes, Routes, Way
from sepset.explain.message_log import Logged
from sepset.explain.mistakes import Marking, first_difference, mark
from sepset.model import ClusterGraph, Gaussian, Model
from sepset.passing.options import Options
from sepset.passing.rule import damped

LoggedWave: TypeAlias = Sequence[tuple[Way, Logged | None]]
"""Messages that all read the same old state, each with its line of the log, if it has one."""


class Interpretation(NamedTuple):
    """A way to read a log. If `flooding`, each sweep reads only the messages of earlier sweeps."""

    waves: Sequence[LoggedWave]
    flooding: bool


READ_AS_FLOODING = "Read as flooding: each sweep uses only earlier sweeps."


class Audit(NamedTuple):
    """The first `agreed` messages are right. The next has the `marking`, or else the log ends.

    `sent` has the waves up to there, with any trivial messages that the log left out.
    """

    agreed: int
    marking: Marking | None
    flooding: bool
    sent: Sequence[Sequence[Way]]
    ending: Ending | None = None

    @property
    def is_explained(self) -> bool:
        return self.marking is None or bool(self.marking.hints)


def auditing(
    model: Model, graph: ClusterGraph, log: Sequence[Logged], options: Options
) -> Generator[None, None, Audit]:
    """Try each way to read the log, and keep what gets furthest. It is meant for `options.root`."""
    routes, failures = Routes(model, graph, options), []
    root = None if options.root is None else graph.index[graph.cluster(options.root).name]
    for interpretation in interpretations(routes, log):
        audit = yield from _replay(inboxes := Inboxes(routes), interpretation)
        if audit.marking is None:
            written = {message.way for message in log}
            ending = yield from ending_of(inboxes, written, root, flooding=audit.flooding)
            return audit._replace(ending=ending)
        failures.append(audit)
    return max(failures, key=lambda audit: (audit.agreed, audit.is_explained))


def interpretations(routes: Routes, log: Sequence[Logged]) -> Iterator[Interpretation]:
    """In turn and as flooding; first with the trivial messages that the log never has put in."""
    lines = [(message.way, message) for message in log]
    sweeps = [lines[start:end] for start, end in pairwise([*_sweep_starts(log), len(log)])]
    plain = [Interpretation([[line] for line in lines], False), Interpretation(sweeps, True)]
    unwritten = routes.ones.keys() - {way for way, _ in lines}
    left_out = set(filter(routes.is_trivial, unwritten))
    for waves, flooding in plain if left_out else ():
        if len(filled := list(_filled_in(routes, waves, left_out))) > len(waves):
            yield Interpretation(filled, flooding)
    yield from plain


def _filled_in(
    routes: Routes, waves: Sequence[LoggedWave], left_out: set[Way]
) -> Iterator[LoggedWave]:
    due = set(left_out)
    for wave in waves:
        inputs = [heard for way, _ in wave for heard in routes.inputs(way)]
        for way in list(routes.leading_to(inputs, due.__contains__)):
            yield [(way, None)]
            if not routes.inputs(way):
                due.remove(way)  # It will never change.
        yield wave


def _sweep_starts(log: Sequence[Logged]) -> list[int]:
    """The places where the sweep's label changes, or else where a message is sent a second time."""
    starts: list[int] = []
    sent: set[Way] = set()
    sweep = None
    for place, message in enumerate(log):
        if message.sweep != sweep or message.way in sent:
            starts.append(place)
            sent, sweep = set(), message.sweep
        sent.add(message.way)
    return starts


def _replay(inboxes: Inboxes, interpretation: Interpretation) -> Generator[None, None, Audit]:
    tables, gaussians = TableDrift(), GaussianDrift()
    sent: list[list[Way]] = []
    number = agreed = 0
    for wave in interpretation.waves:
        sent.append([])
        pending = []
        for way, logged in wave:
            number += 1
            sent[-1].append(way)
            rule = inboxes.rule(way)
            ours = message_of(rule)
            if logged:
                ours, figures = damped(ours, rule.previous.potential, rule.damping), logged.figures
                expected = ours.reordered(logged.scope)
                drift = gaussians if isinstance(expected, Gaussian) else tables
                if first_difference(rule, expected, figures) is not None:
                    if (theirs := drift.excused(rule, expected, figures)) is None:
                        marking = mark(rule, expected, figures, inboxes.held[way[::-1]].potential)
                        return Audit(agreed, marking, interpretation.flooding, sent)
                    ours = theirs.reordered(ours.scope)
                drift.note(number, rule, expected, figures)
                agreed += 1
            pending.append((way, ours, number))
            yield
        for delivery in pending:
            inboxes.deliver(*delivery)
    return Audit(agreed, None, interpretation.flooding, sent)
