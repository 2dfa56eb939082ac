"""The numbers of variable elimination: the evidence put in, each step, and the answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sepset import Model, SepsetError
from sepset.explain.derivation import Derivation, Operand, as_table
from sepset.explain.elimination import Passage, VariableElimination
from sepset.explain.notation import Notation, assigned, step_symbol
from sepset.text.formulas import Formula, Words, joined, name
from sepset.text.wording import braced
from sepset_editor.core.background import Background
from sepset_editor.core.commands import reaction
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.derivation import DerivationStyle
from sepset_editor.widgets.arithmetic import side_by_side, table_grid
from sepset_editor.widgets.worksheet import NumberGrid, WorkedBlock, remark

from .commands import STAGE, Progression, Timeline, passages_of, progress_of

_MOST_REDUCED, _MOST_STATED = 12, 8


class Eliminated(NamedTuple):
    """The tables at the start, and the steps up to the cursor, unless a `refusal` cut them short.

    There is an `answer` once only the query is left, or was.
    """

    start: VariableElimination
    steps: Sequence[Derivation]
    answer: Derivation | None = None
    refusal: str = ""

    @property
    def is_contradiction(self) -> bool:
        return self.answer is not None and as_table(self.answer.result).is_zero


def scale_of(session: Session) -> str:
    """Normalising the steps' tables would lose Z."""
    return "log" if session.part(DerivationStyle).scale == "log" else "unnormalised"


@memo
def _states(model: Model, reduce_first: bool) -> list[VariableElimination]:
    """After each step of the last order followed, of which the next mostly shares the start."""
    return [VariableElimination.of(model, reduce_first=reduce_first)]


def _inputs(session: Session) -> tuple[object, ...]:
    progress = progress_of(session)
    return session.model, session.part(Timeline).reduce_first, progress.order, progress.answered_at


def eliminating(session: Session) -> Iterator[Eliminated | None]:
    """Yields None after each step, and the outcome last."""
    progress, states = (
        progress_of(session),
        _states(session.model, session.part(Timeline).reduce_first),
    )
    done, answer, refusal = 0, None, ""
    try:
        for variable in progress.order:
            if [state.steps[-1].rule.source for state in states[done + 1 : done + 2]] != [variable]:
                del states[done + 1 :]
                states.append(states[done].eliminate(variable))
                yield None
            done += 1
        if progress.answered_at is not None:
            answer = states[progress.answered_at].answer()
    except SepsetError as error:
        refusal = str(error)
    yield Eliminated(states[0], states[done].steps, answer, refusal)


NUMBERS = Background("elimination", _inputs, eliminating)


@reaction
def work_the_numbers(session: Session) -> None:
    if session.view.stage == STAGE:
        NUMBERS.request(session)
    else:
        session.jobs.cancel(NUMBERS.name)


def evidence_blocks(start: VariableElimination, scale: str) -> Iterator[WorkedBlock]:
    """The tables that the evidence has made smaller."""
    model, notation = start.model, Notation(factor_graph=True)

    def caption(table: Operand) -> Formula:
        is_logged = scale == "log" and model.continuous.isdisjoint(table.potential.scope)
        return [*["ln"] * is_logged, notation.operand(model, table, "")]

    stated = assigned(start.known)
    stated = [*stated[:_MOST_STATED], *["…"] * (len(stated) > _MOST_STATED)]
    yield remark("The evidence ", *joined(stated, ", "), " is put into the tables that hold it.")
    changed = [
        table
        for table in start.tables
        if table.kind == "factor" and table.potential.scope != model.factor(table.name).scope
    ]
    yield from side_by_side(
        [
            (caption(table), table_grid(model, table.potential, scale))
            for table in changed[:_MOST_REDUCED]
        ]
    )
    if changed[_MOST_REDUCED:]:
        yield remark(f"And {len(changed) - _MOST_REDUCED:,} more.")


def passage_blocks(progress: Progression) -> Iterator[WorkedBlock]:
    """How the steps so far are the messages of a clique tree."""
    notation = Notation(factor_graph=False)

    def in_the_tree(passage: Passage) -> Formula:
        if passage.target is None:
            return Words(f"inside {passage.source}")
        return notation.message(name(passage.source), name(passage.target))

    def clique(scope: Sequence[str] | None) -> Formula:
        if scope is None or len(scope) > _MOST_STATED:
            return Words(braced(scope) if scope else "the end")
        return ["{", *joined(map(name, scope)), "}"]

    yield remark(
        "Each step's table is a message, from its clique to the one that multiplies it in. The"
        " junction tree merges a clique into another that holds it, and keeps the other messages."
    )
    yield NumberGrid(
        [Words("Step"), Words("From"), Words("To"), Words("In the tree")],
        [
            [step_symbol(number), clique(p.clique), clique(p.onward), in_the_tree(p)]
            for number, p in enumerate(passages_of(progress), 1)
        ],
        role="passages",
    )
