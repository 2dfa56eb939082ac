"""The most probable assignments, of all variables or of some with the rest summed out.

Max-product tells each cluster how much any of its options loses against its best. So the value of
a partial assignment's best completion is known exactly, and a search that keeps only the K best
at each cluster ends with the K best of all.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from sepset.errors import LimitError, ModelError, SepsetError
from sepset.model import Array, Model, plain
from sepset.model.model import Evidence
from sepset.model.rows import Places
from sepset.passing.barren import without_barren
from sepset.passing.decoding import Assignment
from sepset.passing.result import Result
from sepset.passing.solver import Progress
from sepset.questions.asking import (
    Asking,
    Budgets,
    at_once,
    memory_of,
    names_in,
    posed,
    solved,
)
from sepset.questions.buckets import eliminated
from sepset.questions.choices import (
    Picked,
    Share,
    decisions_of,
    named_states,
    share_logs,
    shares_of,
)
from sepset.questions.islands import summing_out
from sepset.questions.joints import joint_and_log_z
from sepset.text.reprs import ShownList
from sepset.text.wording import counted, listed

_VARIABLE_BYTES, _ASSIGNMENT_BYTES = 64, 1000
"""What one assignment takes, in the search and in the answer."""


def ranking(
    model: Model,
    count: int = 1,
    *,
    over: Iterable[Hashable] | None = None,
    evidence: Evidence | None = None,
    **budgets: Any,
) -> Asking[list[Assignment]]:
    """The `count` most probable assignments, best first. There are fewer if no more are possible.

    With `over`, they are of those variables only, and the others are summed out. A value is
    unnormalised: less log10 Z, it is the log of the posterior probability.
    """
    model = posed(model, evidence, budgets)
    count = plain.whole_number(count, "The number of assignments")
    if count < 1:
        raise SepsetError(f"The number of assignments must be at least 1, not {count}.")
    names = list(model.sizes) if over is None else names_in(model, over)
    values = model.continuous.difference(model.evidence)
    if count > 1 and (peaked := [name for name in names if name in values]):
        raise ModelError(
            f"A continuous variable has no second best value, so leave {listed(peaked)} out of"
            " the variables to maximise over."
        )
    rest, log_scale, modes = yield from summing_out(without_barren(model, names), names, budgets)
    if count == 1:
        states, log10_value = yield from _best(rest, budgets)
        states, log10_value = {**states, **modes}, log10_value + log_scale / math.log(10)
        return ShownList([Assignment({name: states[name] for name in names}, log10_value)])
    result = yield from solved(rest, reduction="max", **budgets)
    best, logs = yield from _searching(result, count, memory_of(budgets))
    rows = (
        zip(*[named_states(model, name, best[name]).tolist() for name in names], strict=True)
        if names
        else [()]
    )
    return ShownList(
        Assignment(dict(zip(names, row, strict=True)), (log + log_scale) / math.log(10))
        for row, log in zip(rows, logs.tolist(), strict=True)
    )


most_probable = at_once("most_probable", ranking)


def log_posteriors(
    model: Model, found: Sequence[Assignment], **budgets: Any
) -> Asking[list[float]]:
    """The natural log of each assignment's probability, which takes one more run to find Z."""
    _, log_z = yield from joint_and_log_z(
        without_barren(posed(model, None, budgets), ()), (), budgets
    )
    return [one.log10_value * math.log(10) - log_z for one in found]


def changes(best: Assignment, other: Assignment) -> dict[str, str]:
    """The states in which the other differs from the best."""
    return {name: str(state) for name, state in other.states.items() if state != best.states[name]}


def _best(model: Model, budgets: Budgets) -> Asking[Assignment]:
    if small := eliminated(model, (), "max", memory_of(budgets)):
        chosen = small.traced_back()
        states = {
            variable.name: variable.states[chosen[variable.name]] for variable in model.variables
        }
        return Assignment(states, small.left.log_total / math.log(10))
    result = yield from solved(model, reduction="max", **budgets)
    assert result.map is not None and result.log10_map is not None
    return Assignment(result.map, result.log10_map)


def _searching(result: Result, count: int, memory: int) -> Asking[tuple[Picked, Array]]:
    """The best assignments, and their logs."""
    most = memory // (_VARIABLE_BYTES * len(result.model.sizes) + _ASSIGNMENT_BYTES)
    count, peaks = min(count, most + 1), sorted(share_logs(result), reverse=True)
    best, logs, worst = Picked(), np.zeros(0), peaks[min(count, len(peaks)) - 1]
    for share in shares_of(result):
        if share.log < worst or share.log == -math.inf:
            continue
        found, losses = yield from _searching_tree(share, count, most)
        logs = np.concatenate([logs, share.log - losses])
        kept = np.argsort(-logs, kind="stable")[:count]
        _require_room(len(kept), most)
        best = {n: np.append(best.get(n, new[:0]), new)[kept] for n, new in found.items()}
        logs = logs[kept]
        worst = max(worst, logs[-1]) if len(logs) == count else worst
    return best, logs


def _searching_tree(share: Share, count: int, most: int) -> Asking[tuple[Picked, Array]]:
    """A share's best assignments, and what the log of each loses against its peak."""
    tree, losses, trail = (yield from share.solving()), np.zeros(1), _Trail()
    for decision in decisions_of(tree, "max"):
        yield Progress(stage=f"Ranked the states of {counted(len(trail.turns), 'variable')}")
        logs, row_of = decision.rows({n: trail.of(n) for n in decision.given}, len(losses))
        parents, options, losses = _best_extensions(losses, logs, row_of, count)
        _require_room(len(losses), most)
        trail.extend(parents, decision.states(options))
    return share.widened(tree, trail.traced(), len(losses)), losses


def _require_room(count: int, most: int) -> None:
    if count > most:
        raise LimitError(f"The memory budget has room for {counted(most, 'assignment')}.")


@np.errstate(invalid="ignore")
def _best_extensions(
    losses: Array, logs: Array, row_of: Places, count: int
) -> tuple[Places, Places, Array]:
    """The best ways to make one more choice: each one's assignment, its option, and its loss.

    An assignment tries twice as many of its options, best first, while the last of them is kept.
    """
    extra = logs.max(1, keepdims=True) - logs
    depth = min(count, extra.shape[1])
    ranked, tried = _least(extra, depth), np.full(len(losses), min(depth, 4))
    while True:
        ends, parents = tried.cumsum(), np.arange(len(losses)).repeat(tried)
        options = ranked[row_of[parents], np.arange(len(parents)) - (ends - tried)[parents]]
        totals = losses[parents] + extra[row_of[parents], options]
        kept = totals.argsort(kind="stable")[:count]
        worst = totals[kept[-1]] if len(kept) == count else math.inf
        promising = (totals[ends - 1] < worst) & (tried < depth)
        if not promising.any():
            kept = kept[totals[kept] < math.inf]
            return parents[kept], options[kept], totals[kept]
        tried[promising] = np.minimum(2 * tried[promising], depth)


def _least(rows: Array, count: int) -> Places:
    """The columns of each row's `count` least cells, in order."""
    if count == 1:
        return np.asarray(rows.argmin(1, keepdims=True))
    if rows.shape[1] <= 8 * count:
        return rows.argsort(kind="stable")
    columns = np.sort(rows.argpartition(count)[:, :count])
    return np.take_along_axis(columns, _least(np.take_along_axis(rows, columns, 1), count), 1)


class _Trail:
    """Partial assignments, as the states chosen at each turn and pointers to the turn before.

    A variable's states are brought up to date only when they are read. The pointers that did so
    are joined into one, so that a hub's many spokes don't each go all the way back.
    """

    def __init__(self) -> None:
        self.turns: dict[str, tuple[int, Places]] = {}
        self._onward: list[tuple[int, Places]] = []
        """For each turn but the last: a later one, and where its assignments then stood."""

    def extend(self, parents: Places, states: Picked) -> None:
        turn = len(self._onward) + 1
        self._onward.append((turn, parents))
        self.turns.update({name: (turn, positions) for name, positions in states.items()})

    def of(self, name: str) -> Places:
        turn, positions = self.turns[name]
        last, path = len(self._onward), []
        while turn < last:
            path.append(turn)
            turn = self._onward[turn][0]
        if not path:
            return positions
        stood = self._onward[path.pop()][1]
        for turn in reversed(path):
            stood = self._onward[turn][1][stood]
            self._onward[turn] = last, stood
        return positions[stood]

    def traced(self) -> Picked:
        return {name: self.of(name) for name in self.turns}
