"""The one loop. Solving, playing and stepping differ only in when the caller stops."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array
from sepset.passing.itinerary import Itinerary
from sepset.passing.kernel.dispatch import Computed, Dispatch, Outlet
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.semirings import to_logs
from sepset.passing.kernel.state import State, by_case, columns, set_columns
from sepset.passing.schedules import Wave
from sepset.passing.verdict import Verdict, trend_of
from sepset.passing.wiring import Wiring

Feasibility: TypeAlias = Callable[[State], NDArray[np.bool_]]
"""For each case, whether its likeliest states have a product that is not zero."""

_EXACT, _CONVERGED, _FEASIBLE = Verdict("exact"), Verdict("converged"), Verdict("feasible")
_UNMEASURED = np.empty(0)
_RUNAWAY = 1e100
"""A residual past this is on its way to overflow."""
_SLACK = 1000
"""A cell below 1 / _SLACK may hide a change from the residual. It gets this many tolerances."""


class Write(NamedTuple):
    """Messages as they were computed, as they were sent, and how far each cell had moved."""

    computed: Computed
    values: Array
    changes: Array


class Finality:
    """On a forest, a message is final once everything behind its sender has reached it.

    `since` has, for each such message, the number that it was first sent under. Nothing
    waits for an idle message, and it is final as soon as it is sent.
    """

    def __init__(self, wiring: Wiring, since: dict[int, int]) -> None:
        self._wiring, self.since = wiring, since

    @cached_property
    def _awaited(self) -> list[int]:
        awaited = [len(neighbours) for neighbours in self._wiring.informed]
        for message in self.since.keys() - self._wiring.idle:
            awaited[self._wiring.target(message)] -= 1
        return awaited

    def note(self, messages: Sequence[int], sent_before: int) -> None:
        """Take in a wave. None of its messages can have heard another of them."""
        numbered = enumerate(messages, sent_before + 1)
        final = {m: number for number, m in numbered if m not in self.since and self._is_ready(m)}
        for message in final.keys() - self._wiring.idle:
            self._awaited[self._wiring.sources[message ^ 1]] -= 1
        self.since.update(final)

    def _is_ready(self, message: int) -> bool:
        """Whether its sender awaits nothing, but perhaps the reply along the same edge."""
        replies_awaited = 0 if message ^ 1 in self.since else 1
        awaited = self._awaited[self._wiring.sources[message]]
        return awaited == replies_awaited or message in self._wiring.idle


class Run:
    """A run in progress, of one case or of many in step.

    `count` messages have been sent, and each finished sweep has a residual and an end. A run that
    must be exact after one sweep takes residuals only if it is `watched`; it may be given `only`
    some waves to send. `verdicts` has the cases that have ended, and once all have, there is a
    `verdict`. `gains`, if it is set, gets each message's latest, as (messages, cases). Unless it
    `reports_residuals`, it measures a sweep only until that has plainly not converged.
    """

    def __init__(
        self,
        network: Network,
        itinerary: Itinerary,
        state: State,
        *,
        watched: bool = False,
        only: Sequence[Wave] | None = None,
        feasible: Feasibility | None = None,
    ) -> None:
        self.network, self._itinerary, self._options = network, itinerary, itinerary.options
        self.damping, self._can_finish = itinerary.damping, itinerary.can_finish
        self.measured = watched or not itinerary.one_sweep
        self._only, self._feasible = only, feasible
        self.per_sweep = len(network.wiring.sources)
        if only is not None:
            self.per_sweep = sum([len(wave.messages) for wave in only])
        self.gains: Array | None = None
        self.reports_residuals = True
        self.residuals: list[float] = []
        self.sweep_ends: list[int] = []
        self._start(state, 0, {}, 0.0)

    def resume(self, state: State, count: int, largest: float = 0.0) -> None:
        """Go back to an earlier state, in a sweep whose `largest` residual so far was this.

        The schedule starts afresh from there.
        """
        self.sweep_ends = [end for end in self.sweep_ends if end <= count]
        del self.residuals[len(self.sweep_ends) :]
        since = {m: number for m, number in self.finality.since.items() if number <= count}
        self._start(state, count, since, largest)

    def _start(self, state: State, count: int, since: dict[int, int], largest: float) -> None:
        self.count, self.finality = count, Finality(self.network.wiring, since)
        self.carry_on(state, largest)
        self._waves = self._scheduled()
        if finished := self._finished():
            self._end_all(finished)

    def carry_on(self, state: State, largest: float = 0.0, starts: Sequence[int] = ()) -> None:
        """With this state's cases, none of which has ended. Each joined after `starts` sweeps."""
        self.state, self._cases = state, state.binding.cases
        self._starts = starts or [0] * self._cases
        self.verdicts: dict[int, Verdict] = {}
        self.verdict: Verdict | None = None
        if self.measured:
            self._largest = [largest] * self._cases
            self._lagging = np.zeros(self._cases, dtype=bool)

    def step(self) -> tuple[Wave, list[Write]]:
        """Send the schedule's next wave."""
        wave = next(self._waves)
        return wave, self.send(wave)

    @np.errstate(all="ignore")
    def send(self, wave: Wave, *, by_hand: bool = False) -> list[Write]:
        """A verdict ends the schedule and its sweep, but more can be sent by hand."""
        if by_hand:
            self.verdicts, self.verdict = {}, None
        computed = self._itinerary.dispatch(wave).compute(self.state)
        writes = list(map(self._write, computed))
        if self._can_finish and self.measured:
            self.finality.note(wave.messages, self.count)
        for _, _, totals, arithmetic in computed:
            if totals.item(totals.argmin()) == arithmetic.zero:
                self._note_contradictions(wave, computed)
                break
        self.count += len(wave.messages)
        if finished := self._finished():
            self._end_all(finished)
        if wave.ends_sweep or (self.verdict and not by_hand):
            self._end_sweep()
        if self.verdict:
            self.end_schedule()
        elif by_hand:
            self._waves = self._scheduled()
        return writes

    def end_schedule(self) -> None:
        """The schedule refers back to this run, which would keep large messages alive."""
        self._waves = iter(())

    @property
    def _may_converge(self) -> bool:
        """Whether some case has so far moved too little to go on for another sweep."""
        return min(self._largest) <= self._options.tolerance

    def _write(self, computed: Computed) -> Write:
        (pools, depths, _), (outlet, values, _, _), cases = self.state, computed, self._cases
        algebra, changes = self.network.pools[outlet.pool].algebra, _UNMEASURED
        depths[outlet.pool] = depth = max(depths[outlet.pool], algebra.depth(values))
        if self.gains is not None:
            self.gains[outlet.ids] = computed.gains().reshape(-1, cases)
        if self.measured and (self.reports_residuals or self.damping or self._may_converge):
            old = columns(pools[outlet.pool], outlet.slots, cases)
            changes = algebra.changes(values, old, depth)
            self._largest = list(map(max, _largest_by_case(changes, cases), self._largest))
            if not self._can_finish:
                if self._may_converge and not self._lagging.all():
                    self._lagging |= self._lags(outlet, values, old)
                values = algebra.steadied(values, old, changes)
            if self.damping:
                values = algebra.damp(values, old, self.damping)
                depths[outlet.pool] = max(depth, algebra.depth(values))
        set_columns(pools[outlet.pool], outlet.slots, values, cases)
        return Write(computed, values, changes)

    def _lags(self, outlet: Outlet, new: Array, old: Array) -> NDArray[np.bool_] | bool:
        """Whether cells too small to show in a residual are still moving in a way that matters.

        On a forest any such cell does. Around a loop one may fall for ever, so there it matters
        only if it moves the sepset's belief, as it can where the other message is its opposite.
        """
        network, allowed = self.network, _SLACK * self._options.tolerance
        algebra, sizes, _, _ = network.pools[outlet.pool]
        if not sizes or algebra.continuous or self.state.depths[outlet.pool] < math.log2(_SLACK):
            return False
        if network.wiring.can_be_exact:
            moving = np.abs(new - old) > allowed * np.abs(old).clip(0.0, 1.0)
        else:
            slots = np.array([network.slot_of[message ^ 1] for message in outlet.messages])
            replies = columns(self.state.pools[outlet.pool], slots, self._cases)
            moving = np.abs(_sepset_beliefs(new, replies) - _sepset_beliefs(old, replies)) > allowed
        return np.asarray(moving.reshape(-1, self._cases).any(0))

    @np.errstate(all="ignore")
    def _preview(self, messages: Sequence[int]) -> Array:
        residuals = np.empty(len(self.network.wiring.sources))
        for outlet, values, _, _ in Dispatch(self.network, messages).compute(self.state):
            old = columns(self.state.pools[outlet.pool], outlet.slots)
            changes = self.network.pools[outlet.pool].algebra.changes(values, old, math.inf)
            residuals[outlet.messages] = changes.max(axis=0)
        return residuals[list(messages)]

    def _scheduled(self) -> Iterator[Wave]:
        if self._only is not None:
            return iter(self._only)
        return self._itinerary.waves(self.finality.since, self._preview)

    def _end(self, case: int, verdict: Verdict) -> None:
        self.verdicts.setdefault(case, verdict)
        if len(self.verdicts) == self._cases:
            self.verdict = self.verdicts[0]

    def _end_all(self, verdict: Verdict) -> None:
        self.verdicts = dict.fromkeys(range(self._cases), verdict) | self.verdicts
        self.verdict = self.verdicts[0]

    def _note_contradictions(self, wave: Wave, computed: list[Computed]) -> None:
        """A case ends at the first of the wave's messages that is all zero for it."""
        zeros: dict[int, NDArray[np.bool_]] = {}
        for outlet, _, totals, arithmetic in computed:
            is_zero = totals.reshape(-1, self._cases) == arithmetic.zero
            zeros.update({outlet.messages[m]: is_zero[m] for m in np.flatnonzero(is_zero.any(1))})
        going = np.ones(self._cases, dtype=bool)
        going[list(self.verdicts)] = False
        for number, message in enumerate(wave.messages, self.count + 1):
            if message in zeros:
                source = self.network.wiring.sources[message]
                verdict = Verdict("contradiction", cluster=source, message=number)
                for case in np.flatnonzero(zeros[message] & going).tolist():
                    self._end(case, verdict)
                going &= ~zeros[message]

    def _finished(self) -> Verdict | None:
        if (len(self.finality.since) if self.measured else self.count) == self.per_sweep:
            if not self.network.problem.findings:
                return _EXACT
            return _CONVERGED if self.per_sweep else Verdict("not-converged", "unconnected")
        # Only a Gaussian can run away, and those are run a case at a time.
        if self.measured and not self._largest[0] < _RUNAWAY:
            return Verdict("not-converged", "diverging")
        return None

    def _end_sweep(self) -> None:
        self.sweep_ends.append(self.count)
        if not self.measured:
            return
        largest, tolerance = self._largest, self._options.tolerance
        self.residuals.append(max(largest))
        if self._feasible and not self.verdict:
            for case in np.flatnonzero(self._feasible(self.state)).tolist():
                self._end(case, _FEASIBLE)
        latest_spent = len(self.residuals) - self._options.max_sweeps
        are_spent = [start <= latest_spent for start in self._starts]
        for case, residual in enumerate(largest):
            if residual <= tolerance and (verdict := self._settled(case, are_spent[case])):
                self._end(case, verdict)
        if any(are_spent):
            trend = "slow" if self.network.wiring.can_be_exact else trend_of(self.residuals)
            for case in compress(range(self._cases), are_spent):
                self._end(case, Verdict("not-converged", trend))
        self._largest = [0.0] * self._cases
        self._lagging.fill(False)

    def _settled(self, case: int, out_of_sweeps: bool) -> Verdict | None:
        """For a case that has stopped moving. A run that can be exact does not stop short of it."""
        order = self._itinerary.order
        if order and len(set(order)) < self.per_sweep:
            return Verdict("not-converged", "incomplete")
        if self._lagging[case]:
            return Verdict("not-converged", "slow") if out_of_sweeps else None
        return _CONVERGED if out_of_sweeps or not self._can_finish else None


def _largest_by_case(changes: Array, cases: int) -> Iterable[float]:
    if cases == 1:
        return (changes.item(changes.argmax()),)
    largest: list[float] = by_case(np.maximum, changes, cases).tolist()
    return largest


def _sepset_beliefs(messages: Array, replies: Array) -> Array:
    """δ(i→j) · δ(j→i), normalised, for stored columns of tables."""
    logs = to_logs(messages) + to_logs(replies)
    return np.asarray(np.exp(logs - np.logaddexp.reduce(logs)))
