"""Variable elimination as a worked solution."""

from collections.abc import Iterator

from sepset.text.formulas import name
from sepset_editor.core.session import Session
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.worksheet import WORKINGS, WorkedMethod, WorkedStep, remark

from .commands import STAGE, progress_of, seek
from .numbers import Eliminated, eliminating, evidence_blocks, passage_blocks, scale_of


def _numbers(session: Session) -> Eliminated:
    return next(filter(None, eliminating(session)))


def _trouble(session: Session) -> str:
    numbers = _numbers(session)
    return numbers.refusal or "Contradiction: no assignment is possible." * numbers.is_contradiction


def _steps(session: Session, most: int) -> Iterator[WorkedStep]:
    start, steps, answer, refusal = numbers = _numbers(session)
    progress, scale = progress_of(session), scale_of(session)
    if start.known:
        yield WorkedStep(
            "Evidence", remark("Reduce the tables"), [*evidence_blocks(start, scale)], 0
        )
    count = len(steps) if progress.answered_at is None else min(progress.answered_at, len(steps))
    for number, step in enumerate(steps[: min(count, most)], 1):
        title = remark(f"Step {number:,}: sum out ", [name(step.rule.source)])
        yield WorkedStep("Elimination", title, [*Calculation(step, True, scale).blocks()], number)
    if count > most:
        title = remark(f"Steps {most + 1:,} to {count:,} are left out")
        yield WorkedStep("Elimination", title, [], count)
    if refusal:
        yield WorkedStep("Elimination", remark("The numbers end here"), [remark(refusal)], count)
    if answer:
        blocks = [*Calculation(answer, True, scale).blocks()]
        blocks += [] if numbers.is_contradiction else [remark("This is exact.")]
        yield WorkedStep("Answer", remark("Multiply what is left"), blocks, count, is_answer=True)
    if progress.order and progress.answered_at is not None:
        title, blocks = remark("The steps as messages"), [*passage_blocks(progress)]
        yield WorkedStep("Clique tree", title, blocks, progress.position)


_LEGEND = (
    "Variables are joined if they share a table. A number is a variable's turn to be eliminated,"
    " and a coloured edge is one that an elimination filled in. Any boxes are the steps' cliques."
)

WORKINGS[STAGE] = WorkedMethod(
    lambda session: "Variable elimination", scale_of, _steps, seek, _LEGEND, _trouble
)
