"""The exact answer, from a junction tree, for the network's bars and the debugger's column."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from sepset import Model, Normal, Progress, Result, SepsetError
from sepset.model.variable import state_weights
from sepset.passing.options import DEFAULT_SECONDS, Reduction
from sepset.passing.terms import factor_term
from sepset_editor.core.background import Background
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.jobs import PROMPT_SECONDS
from sepset_editor.core.memo import memo
from sepset_editor.core.run import PAGE_MEMORY, verdict_at_cursor
from sepset_editor.core.session import Session
from sepset_editor.core.solvers import KeptSolvers

ShownMarginal: TypeAlias = Normal | tuple[float, ...] | None
"""A mean and variance, a probability per state, or None if it can't be normalised."""


class _Effort(NamedTuple):
    """The most that is tried unasked, and for how long a frame waits for a `prompt` small model.

    Planning a junction tree, and one message of it, can't be interrupted.
    """

    variables: int
    memory: int
    seconds: float
    prompt: int
    patience: float


_BESIDE_A_RUN = _Effort(300, 30_000_000, 2, 16, PROMPT_SECONDS / 2)
_FOR_ITS_OWN_SAKE = _Effort(3000, PAGE_MEMORY // 2, 10, 300, 0.2)


class Exact(NamedTuple):
    """A result, or the reason why there is none. With neither, it is still being worked out.

    If it is `on_request`, the command "compute-exact" has it tried in earnest. Then `progress`
    says how that is going.
    """

    result: Result | None = None
    marginals: Mapping[str, ShownMarginal] = {}
    refusal: str = ""
    on_request: bool = False
    progress: str = ""

    @staticmethod
    def marginals_of(result: Result) -> dict[str, ShownMarginal]:
        found = result.marginals.items()
        return {name: m if isinstance(m, Normal) else tuple(m.tolist()) for name, m in found}


class Request(NamedTuple):
    """Whether the user has asked for this model's exact answer, whatever it takes."""

    is_made: bool = False

    def after(self, change: Change) -> "Request":
        return self if change.before is change.after else Request()


def request_exact(session: Session) -> None:
    """Have the answer worked out. Call this before each frame that may show it."""
    if not _awaits_request(session):
        *_, prompt, patience = _effort(session)
        _EXACT.request(session, promptly=len(session.model.variables) <= prompt, patience=patience)


def exact_answer(session: Session) -> Exact:
    """For the model as it now is, under the open tab's sum or max."""
    if _awaits_request(session):
        return _TOO_SLOW
    reached = _EXACT.progress(session)
    is_long = reached and (reached.stage or reached.estimate) and session.part(Request).is_made
    return _EXACT.answer(session) or Exact(
        progress=reached.describe() if reached and is_long else ""
    )


def _effort(session: Session) -> _Effort:
    return _BESIDE_A_RUN if session.board.is_run else _FOR_ITS_OWN_SAKE


def _awaits_request(session: Session) -> bool:
    is_large = len(session.model.variables) > _effort(session).variables
    return is_large and not session.part(Request).is_made


def _settings(session: Session) -> tuple[Reduction, int, float]:
    if session.part(Request).is_made:
        return session.options.reduction, PAGE_MEMORY, DEFAULT_SECONDS
    return session.options.reduction, _effort(session).memory, _effort(session).seconds


def _inputs(session: Session) -> tuple[object, ...]:
    return session.model.substance, _settings(session)


def _work(session: Session) -> Iterator[Exact | Progress]:
    """Not itself a generator, which would read the session only at its first step."""
    return _solving(KeptSolvers.of(session), session.model, *_settings(session))


def _solving(
    kept: KeptSolvers, model: Model, reduction: Reduction, memory: int, seconds: float
) -> Iterator[Exact | Progress]:
    try:
        solver = kept.solver(
            model, "junction-tree", reduction=reduction, memory=memory, seconds=seconds
        )
        result = yield from solver.solving()
    except SepsetError as refusal:
        yield Exact(refusal=str(refusal)) if memory == PAGE_MEMORY else _TOO_SLOW
        return
    if result.verdict.imprecise:
        yield Exact(refusal=f"There is no exact answer. {result.verdict.describe()}")
    else:
        yield Exact(result, Exact.marginals_of(result))


_EXACT = Background[Exact]("exact", _inputs, _work)
_TOO_SLOW = Exact(refusal="The exact answer would take a while.", on_request=True)


@command("compute-exact")
def compute_exact(session: Session) -> None:
    session.keep(Request(is_made=True))


@command("cancel-exact")
def cancel_exact(session: Session) -> None:
    session.keep(Request())
    session.jobs.cancel("exact")


@reaction
def check_against_exact(session: Session) -> None:
    if needs_check(session):
        request_exact(session)


def needs_check(session: Session) -> bool:
    """Messages round a loop can settle on a model that is impossible or improper."""
    verdict = session.trace and verdict_at_cursor(session.trace)
    is_loopy = verdict and verdict.status in ("converged", "not-converged")
    return bool(is_loopy and unproven(session.model))


def awaits_check(session: Session) -> bool:
    """Whether the exact answer is yet to say if the run's verdict stands."""
    exact = exact_answer(session)
    return needs_check(session) and not (exact.result or exact.refusal)


@memo
def unproven(model: Model) -> str:
    """What may be false of this model though messages round a loop have settled on it."""
    doubts = {
        "any assignment is possible": has_zeros(model),
        "the model is proper": any(variable.continuous for variable in model.variables),
    }
    return " or ".join(doubt for doubt, applies in doubts.items() if applies)


@memo
def has_zeros(model: Model) -> bool:
    """Without any, there can be no contradiction."""
    tables = (factor_term(factor) for factor in model.factors if not factor.continuous)
    evidence = ((model.variable(name), seen) for name, seen in model.evidence.items())
    weights = (state_weights(variable, seen) for variable, seen in evidence if variable.states)
    return any(table.has_zero for table in tables) or not all(map(any, weights))
