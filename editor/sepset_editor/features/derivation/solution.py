"""The whole run as a worked solution: each message, and then the beliefs or the traceback."""

from collections.abc import Iterator
from itertools import islice

from sepset import LimitError, Trace
from sepset.explain.belief_update import update_of
from sepset.explain.beliefs import belief_rule
from sepset.explain.derivation import Rule, message_derivation, worked_out
from sepset.explain.notation import Notation
from sepset.explain.traceback import Choice
from sepset.text.formulas import Formula, joined, name
from sepset_editor.core.board import TabBoard
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import Readout, reading_of
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.worksheet import (
    WORKINGS,
    Equation,
    WorkedBlock,
    WorkedMethod,
    WorkedStep,
    remark,
)

from .arrow_labels import rounds_of
from .belief_update import ZERO_OVER_ZERO, divides_by_zero, invariant_blocks
from .beliefs import belief_of, standing_of
from .style import reads_as_update, scale_of
from .traceback import choice_line, choices_of, conclusion

_MOST_SWEEPS = 5
_STANDINGS = {
    "exact": "This belief is exact.",
    "approximate": "This belief is approximate.",
    "partial": "This belief is partial: not all that bears on it has reached it.",
    "observed": "The variable is observed.",
    "contradiction": "It is all zero: a contradiction.",
    "meaningless": "This belief is meaningless, as the model has no distribution.",
}


def _title(session: Session) -> str:
    if reads_as_update(session):
        return "Belief update"
    if session.options.reduction == "sum":
        return "Sum-product"
    return "Max-sum" if scale_of(session) == "log" else "Max-product"


def _steps(session: Session, most: int) -> Iterator[WorkedStep]:
    reading = reading_of(session)
    if reading is None or not reading.started:
        return
    trace, board, scale, end = reading.trace, session.board, scale_of(session), reading.cursor
    in_rounds, as_update = rounds_of(session), reads_as_update(session)
    opening, closing = _written_out(trace, end, most, has_loops=board.has_loops)
    if as_update and not trace.first:
        yield from islice(_initial_beliefs(board, trace, scale), most)

    def step(number: int) -> WorkedStep:
        sent = trace.sent(number)
        section = f"Sweep {sent.sweep:,}" if board.has_loops else "Messages"
        source, target = (
            name(trace.model.title(trace.graph.clusters[end].name))
            for end in (sent.source, sent.target)
        )
        return WorkedStep(
            f"Round {in_rounds[number - 1]:,}" if in_rounds else section,
            remark(f"Message {number:,}: ", [source, "→", target]),
            _refusable(_message(board, trace, number, scale, as_update=as_update)),
            number,
        )

    yield from _left_out(1, opening.start - 1 if opening else 0)
    yield from map(step, sorted(opening, key=lambda n: in_rounds[n - 1]) if in_rounds else opening)
    yield from _left_out(opening.stop if opening else 1, closing.start - 1)
    yield from map(step, closing)
    if as_update:
        blocks = list(invariant_blocks(board, trace, end, scale))
        yield WorkedStep("Invariant", remark("Clusters over sepsets"), blocks, end)
    yield from _answers(session, reading, most)


def _written_out(trace: Trace, end: int, most: int, *, has_loops: bool) -> tuple[range, range]:
    """The first messages, and of a long loopy run also the last, which the answer is made from."""
    kept, sweep_ends = range(trace.first + 1, end + 1), trace.sweep_ends
    if not (has_loops and kept and (sweep := trace.sent(end).sweep) > _MOST_SWEEPS):
        return kept[:most], kept[len(kept) :]
    closing = kept[-min(end - sweep_ends[sweep - 2], most // 2) :]
    return range(kept.start, sweep_ends[1] + 1)[: most - len(closing)], closing


def _initial_beliefs(board: TabBoard, trace: Trace, scale: str) -> Iterator[WorkedStep]:
    """Of each cluster that has something to multiply before any message comes."""

    def blocks(rule: Rule) -> Iterator[WorkedBlock]:
        yield from Calculation(worked_out(rule), board.shows_variables, scale).blocks()

    for cluster in board.clusters:
        rule = belief_rule(trace, cluster.name, 0)
        own = tuple(operand for operand in rule.operands if operand.kind != "message")
        if len(own) > 1:
            title = remark("The first belief of cluster ", [name(cluster.name)])
            yield WorkedStep("Start", title, _refusable(blocks(rule._replace(operands=own))), 0)


def _left_out(first: int, last: int) -> Iterator[WorkedStep]:
    if first <= last:
        yield WorkedStep(
            "Left out", remark(f"Messages {first:,} to {last:,} are left out"), [], last
        )


def _refusable(blocks: Iterator[WorkedBlock]) -> list[WorkedBlock]:
    try:
        return list(blocks)
    except LimitError as refusal:
        return [remark(str(refusal))]


def _message(
    board: TabBoard, trace: Trace, number: int, scale: str, *, as_update: bool
) -> Iterator[WorkedBlock]:
    for part in update_of(trace, number) if as_update else [message_derivation(trace, number)]:
        yield from Calculation(part, board.shows_variables, scale).blocks()
        if part.rule.kind == "update" and divides_by_zero(part.rule):
            yield remark(ZERO_OVER_ZERO)


def _answers(session: Session, reading: Readout, most: int) -> Iterator[WorkedStep]:
    trace, board, scale = reading.trace, session.board, scale_of(session)
    found = list(choices_of(trace)) if trace.options.reduction == "max" else []
    choices = [choice for choice in found if isinstance(choice, Choice)]
    if is_traced := bool(found) and len(choices) == len(found):
        index = trace.graph.index
        items = [board.items[index[choice.rule.source]] for choice in choices if not choice.number]
    else:
        items = _asked_about(session, reading)
    for item in items[:most]:
        ends: list[Formula] = joined([[name(end)] for end in item[1:] if end], " – ")
        title = remark("The belief of ", "cluster " * (item.kind == "cluster"), *ends)
        blocks = _refusable(_belief(board, reading, item, scale))
        yield WorkedStep("Beliefs", title, blocks, reading.cursor, is_answer=not is_traced)
    if items[most:]:
        title = remark(f"Another {len(items) - most:,} beliefs are left out")
        yield WorkedStep("Beliefs", title, [], reading.cursor)
    if is_traced:
        notation = Notation(board.shows_variables)
        blocks = [Equation(choice_line(choice, notation, scale)) for choice in choices[:most]]
        blocks.append(conclusion(trace, choices, scale, len(trace.model.sizes)))
        title = remark("From the root, along the backpointers")
        yield WorkedStep("Traceback", title, blocks, reading.cursor, is_answer=True)


def _asked_about(session: Session, reading: Readout) -> list[Item]:
    """The root, in a run that has only got that far. Otherwise all of them."""
    board, root = session.board, session.options.root
    if root and not reading.verdict and reading.trace.final_since(root) <= reading.cursor:
        return [board.items[board.graph.index[root]]]
    variables = [Item("variable", variable) for variable in session.model.sizes]
    if board.shows_variables:
        return variables
    return [*board.items, *board.links_by_item, *variables]


def _belief(board: TabBoard, reading: Readout, item: Item, scale: str) -> Iterator[WorkedBlock]:
    derivation = belief_of(board, reading.trace, item)
    yield from Calculation(derivation, board.shows_variables, scale).blocks()
    maximised = " It is a max-marginal." * (derivation.rule.reduction == "max")
    yield remark(_STANDINGS[standing_of(board, reading, item)] + maximised)


def _seek(session: Session, cursor: int) -> None:
    if session.trace:
        session.trace.seek(cursor)


def _trouble(session: Session) -> str:
    """Of the whole run, if the working stops short of its end."""
    reading = reading_of(session)
    verdict = reading and (reading.verdict or reading.trace.verdict)
    return verdict.describe() if verdict and verdict.status not in ("exact", "converged") else ""


_LEGEND = "Beside an arrow is the number of its message or round, and its values if they fit."

WORKINGS[""] = WorkedMethod(_title, scale_of, _steps, _seek, _LEGEND, _trouble)
