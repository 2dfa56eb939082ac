"""Beliefs with no run to step: the exact ones, or else those of loopy propagation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sepset import Model, Result, SepsetError
from sepset.model.variable import is_known
from sepset.passing.slices import relayed
from sepset_editor.core.background import Background
from sepset_editor.core.memo import memo
from sepset_editor.core.run import PAGE_MEMORY
from sepset_editor.core.session import Session
from sepset_editor.core.solvers import KeptSolvers
from sepset_editor.features.debugger import (
    Belief,
    Exact,
    ShownMarginal,
    exact_answer,
    request_exact,
)

LOOPY = {"damping": 0.25, "tolerance": 1e-5, "max_sweeps": 200}


@dataclass(frozen=True, eq=False)
class Answer:
    """A result, or the reason for there being none. With neither, it is still being worked out."""

    result: Result | None = None
    marginals: Mapping[str, ShownMarginal] = field(default_factory=dict)
    refusal: str = ""
    is_exact: bool = True

    def belief(self, model: Model, variable: str) -> Belief | None:
        if self.result is None or self.result.status == "contradiction":
            return None
        is_observed = is_known(model.evidence.get(variable))
        return Belief(
            self.marginals.get(variable),
            "observed" if is_observed else "exact" if self.is_exact else "approximate",
            self.result.verdict.indefinite,
        )


_PENDING = Answer()


def request_answer(session: Session) -> None:
    """Call this before each frame that may show it."""
    request_exact(session)
    if exact_answer(session).refusal:
        _LOOPY.request(session, promptly=False)


def answer_at_once(session: Session) -> Answer:
    exact = exact_answer(session)
    if exact.refusal:
        return _LOOPY.answer(session) or _PENDING
    return _exact(exact.result, exact.marginals) if exact.result else _PENDING


@memo
def _exact(result: Result, marginals: Mapping[str, ShownMarginal]) -> Answer:
    return Answer(result, marginals)


def _propagating(kept: KeptSolvers, model: Model) -> Iterator[Answer | None]:
    try:
        solver = kept.solver(model, "bethe", memory=PAGE_MEMORY, **LOOPY)
        result = yield from relayed(solver.solving())
    except SepsetError as refusal:
        yield Answer(refusal=str(refusal))
    else:
        is_exact = result.status in ("exact", "contradiction")
        yield Answer(result, Exact.marginals_of(result), is_exact=is_exact)


_LOOPY = Background(
    "loopy",
    lambda session: (session.model.substance,),
    lambda session: _propagating(KeptSolvers.of(session), session.model),
)
