"""Learning the tables from the open cases, as one edit."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from sepset import Model, SepsetError
from sepset.formats.case_reading import WeightReader
from sepset.learning import LearningOptions, LearningProgress, Learnt, learning
from sepset.model import AnyFactor, Array, Factor, SparseFactor
from sepset.model.factors import by_table
from sepset.passing.slices import relayed
from sepset.text import read_real
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import command, reaction, telling_errors
from sepset_editor.core.jobs import Steps
from sepset_editor.core.session import Session
from sepset_editor.core.trail import note_losses
from sepset_editor.edits.basics import toggled, with_model
from sepset_editor.edits.templates import template_lost
from sepset_editor.widgets.dock import open_dock

from .data import TAB as DATA_TAB
from .data import Data, cases_of, needs_cases
from .downloads import whole_number

JOB = TAB = "Learning"

_READERS: Mapping[str, Callable[[str], Any]] = {
    "start": str,
    "prior": lambda text: read_real(text or "0"),
    "seed": lambda text: whole_number(text, "The seed"),
    "max_rounds": lambda text: whole_number(text, "The number of rounds"),
}


class LearningChoices(NamedTuple):
    """`kept` names factors, and `weights` heads a column, if any."""

    options: LearningOptions = LearningOptions()
    kept: tuple[str, ...] = ()
    weights: str = ""

    def after(self, change: Change) -> "LearningChoices":
        return self._replace(kept=tuple(map(change.factor, self.kept)))


@dataclass(frozen=True, eq=False)
class Relearnt:
    """A table's numbers on either side of learning, under the name of its first factor."""

    factor: str
    before: Array
    after: Array


class Lesson(NamedTuple):
    """The log-likelihoods so far and, once it is over, what was `learnt`."""

    log_likelihoods: Sequence[float] | None = None
    learnt: Learnt | None = None
    tables: Sequence[Relearnt] = ()

    def after(self, change: Change) -> "Lesson":
        if all(change.factor(table.factor) == table.factor for table in self.tables):
            return self
        return self._replace(
            tables=[replace(t, factor=change.factor(t.factor)) for t in self.tables]
        )


@command("learning-option")
def learning_option(session: Session, name: str, text: str) -> None:
    choices = session.part(LearningChoices)
    if name == "weights":
        choices = choices._replace(weights=text)
    else:
        value = _READERS[name](text.strip())
        choices = choices._replace(options=replace(choices.options, **{name: value}))
    session.keep(choices)


@command("toggle-learning")
def toggle_learning(session: Session, factor: str, _: bool = True) -> None:
    choices = session.part(LearningChoices)
    session.keep(choices._replace(kept=toggled(choices.kept, factor)))


def _written(session: Session) -> object:
    options, kept, weights = choices = session.part(LearningChoices)
    return choices != LearningChoices() and {
        "options": {name: getattr(options, name) for name in _READERS},
        "kept": [name for name in kept if name in session.model.factors_by_name],
        "weights": weights,
    }


def _read(session: Session, value: object) -> None:
    match value:
        case {"options": {**given}, "kept": [*kept], "weights": str(weights)}:
            with suppress(SepsetError):
                known: dict[str, Any] = {name: given[name] for name in _READERS if name in given}
                names = tuple(name for name in kept if isinstance(name, str))
                session.keep(LearningChoices(LearningOptions(**known), names, weights))


REMEMBERED["learning"] = Remembered(_written, _read)


@command("learn", blocked=needs_cases)
def learn(session: Session) -> None:
    model, data, choices = session.model, session.part(Data), session.part(LearningChoices)
    whole, weights = cases_of(session), None
    if choices.weights and choices.weights in data.others:
        weights = WeightReader(data.others, choices.weights)(whole)
    kept = [name for name in choices.kept if name in model.factors_by_name]
    options = vars(replace(choices.options, keep=kept))
    session.keep(Lesson(()))
    open_dock(session, TAB)
    work = learning(model, whole, weights=weights, **options)
    session.jobs.begin(JOB, telling_errors(session, _learning(session, model, data.filename, work)))


def _learning(
    session: Session, model: Model, filename: str, work: Generator[LearningProgress, None, Learnt]
) -> Steps:
    """The evidence may change meanwhile, and the drawing too, but nothing that is learnt from."""

    def report(reached: LearningProgress) -> str:
        if (session.model.variables, session.model.factors) != (model.variables, model.factors):
            raise SepsetError("Learning has stopped, since the model changed.")
        session.keep(Lesson(reached.log_likelihoods))
        return f"Learning. {reached.describe()}"

    learnt = yield from relayed(work, report)
    report(LearningProgress(learnt.cases, learnt.log_likelihoods))
    new = learnt.model.factors_by_name
    old = [f for f, *_ in by_table(model.factors).values() if new[f.name] is not f]
    document = with_model(session.document, factors=learnt.model.factors)
    lost = [loss for factor in old for loss in template_lost(factor)]
    session.edit(note_losses(document, lost), f"Learn the tables from {filename}")
    tables = [Relearnt(f.name, f.table.values, new[f.name].table.values) for f in old]
    session.keep(Lesson(learnt.log_likelihoods, learnt, tables))


def standing_tables(session: Session) -> list[Relearnt]:
    """Those that still have their learnt numbers."""
    factors = session.model.factors_by_name
    return [
        table
        for table in session.part(Lesson).tables
        if (now := factors.get(table.factor)) and _has_numbers(now, table.after)
    ]


def _has_numbers(factor: AnyFactor, values: Array) -> bool:
    if not isinstance(factor, Factor | SparseFactor):
        return False
    return factor.values is values or np.array_equal(factor.values, values)


@reaction
def forget_what_was_cut_short(session: Session) -> None:
    lesson = session.part(Lesson)
    if lesson.log_likelihoods is not None and not lesson.learnt and JOB not in session.jobs:
        close_lesson(session)


@command("close-lesson")
def close_lesson(session: Session) -> None:
    session.jobs.cancel(JOB)
    session.keep(Lesson())
    if session.view.dock == TAB:
        open_dock(session, DATA_TAB)
