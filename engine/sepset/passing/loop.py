"""The one loop. Solving, playing and stepping differ only in when the caller stops."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sepset.factor import Array
from sepset.options import Options
from sepset.passing.kernel import State, columns
from sepset.passing.network import Dispatch, Network, Outlet
from sepset.passing.schedules import SCHEDULES, Setting, Wave, in_order
from sepset.passing.wiring import Wiring
from sepset.verdict import Verdict, trend_of

_RUNAWAY = 1e100
"""A residual past this is on its way to overflow."""


class Write(NamedTuple):
    """New messages: `values` is (cells, messages), and the others have one entry per message."""

    outlet: Outlet
    values: Array
    gains: Array
    residuals: Array


class Finality:
    """On a forest, a message is final once everything behind its sender has reached it.

    `since` has, for each such message, the number that it was first sent under.
    """

    def __init__(self, wiring: Wiring, since: dict[int, int]) -> None:
        self._wiring, self.since = wiring, since
        self._awaited = [len(messages) for messages in wiring.outgoing]
        for message in since:
            self._awaited[wiring.target(message)] -= 1

    def note(self, messages: Sequence[int], sent_before: int) -> None:
        since, sources, awaited = self.since, self._wiring.sources, self._awaited
        final = [
            (message, number)
            for number, message in enumerate(messages, sent_before + 1)
            if message not in since and awaited[sources[message]] == (message ^ 1 not in since)
        ]
        for message, number in final:
            since[message] = number
            awaited[sources[message ^ 1]] -= 1


class Run:
    """`count` messages have been sent, and each finished sweep has a residual and an end.

    A run that must be exact after one sweep takes residuals only if it is `watched`.
    """

    def __init__(self, network: Network, options: Options, *, watched: bool = False) -> None:
        self.network, self._options = network, options
        problem, forest = network.problem, network.wiring.is_forest
        self._root = None if options.root is None else problem.position(options.root)
        self._order = [problem.message(*pair) for pair in options.order or ()]
        self._schedule = options.schedule
        if self._schedule == "auto":
            self._schedule = "two-pass" if forest else "sequential"
        one_sweep = forest and self._schedule == "two-pass" and not self._order
        self.damping = 0.0 if one_sweep else options.damping
        self.measured = watched or not one_sweep
        self._can_finish = forest and not self.damping
        self._dispatches: WeakKeyDictionary[Wave, list[Dispatch]] = WeakKeyDictionary()
        self.residuals: list[float] = []
        self.sweep_ends: list[int] = []
        self.finality = Finality(network.wiring, {})
        self.resume(network.initial_state(), 0)

    def resume(self, state: State, count: int) -> None:
        """Go back to an earlier state. The schedule starts a sweep afresh from there."""
        self.state, self.count = state, count
        self.sweep_ends = [end for end in self.sweep_ends if end <= count]
        del self.residuals[len(self.sweep_ends) :]
        since = {m: number for m, number in self.finality.since.items() if number <= count}
        self.finality = Finality(self.network.wiring, since)
        self._largest = 0.0
        self._waves = self._scheduled()
        self.verdict = self._finished()

    def step(self) -> tuple[Wave, list[Write]]:
        """Send the schedule's next wave."""
        wave = next(self._waves)
        return wave, self.send(wave)

    @np.errstate(all="ignore")
    def send(self, wave: Wave) -> list[Write]:
        if wave not in self._dispatches:
            self._dispatches[wave] = self.network.dispatches(wave.messages)
        writes = self._compute(self._dispatches[wave], self.damping)
        for outlet, values, _, residuals in writes:
            self.state[outlet.pool][:, outlet.slots] = values
            if self.measured:
                self._largest = max(float(np.maximum.reduce(residuals)), self._largest)
        if self._can_finish:
            self.finality.note(wave.messages, self.count)
        self.verdict = self._contradiction(wave, writes) or self._finished()
        self.count += len(wave.messages)
        if wave.ends_sweep or self.verdict:
            self.residuals.append(self._largest)
            self.sweep_ends.append(self.count)
            self.verdict, self._largest = self.verdict or self._settled(), 0.0
        if self.verdict:
            # The schedule refers back to this run, which would keep large messages alive.
            self._waves = iter(())
        return writes

    def _compute(self, dispatches: list[Dispatch], damping: float) -> list[Write]:
        writes = []
        for job, outlets in dispatches:
            for outlet, (values, gains) in zip(outlets, job.compute(self.state), strict=True):
                if outlet.chosen is not None:
                    values, gains = columns(values, outlet.chosen), gains[outlet.chosen]
                residuals = gains[:0]
                if self.measured:
                    algebra = self.network.pools[outlet.pool].algebra
                    old = columns(self.state[outlet.pool], outlet.slots)
                    residuals = algebra.residuals(values, old)
                    if damping:
                        values = algebra.damp(values, old, damping)
                writes.append(Write(outlet, values, gains, residuals))
        return writes

    @np.errstate(all="ignore")
    def _preview(self, messages: Sequence[int]) -> Array:
        residuals = np.empty(len(self.network.wiring.sources))
        for write in self._compute(self.network.dispatches(messages), 0.0):
            residuals[write.outlet.messages] = write.residuals
        return residuals[list(messages)]

    def _scheduled(self) -> Iterator[Wave]:
        wiring, scopes = self.network.wiring, self.network.problem.scopes
        if self._order:
            yield from cycle(in_order(wiring, self._order, ends_sweep=True))
        singletons = [cluster for cluster, scope in enumerate(scopes) if len(scope) == 1]
        is_final, seed = self.finality.since.__contains__, self._options.seed
        setting = Setting(wiring, singletons, self._root, seed, is_final, self._preview)
        yield from SCHEDULES[self._schedule](setting)

    def _contradiction(self, wave: Wave, writes: list[Write]) -> Verdict | None:
        zeros = {
            outlet.messages[column]
            for outlet, _, gains, _ in writes
            if np.minimum.reduce(gains) == -math.inf
            for column in np.flatnonzero(gains == -math.inf)
        }
        if not zeros:
            return None
        place, message = next(pair for pair in enumerate(wave.messages) if pair[1] in zeros)
        source = self.network.wiring.sources[message]
        return Verdict("contradiction", cluster=source, message=self.count + place + 1)

    def _finished(self) -> Verdict | None:
        if len(self.finality.since) == len(self.network.wiring.sources):
            return Verdict("converged" if self.network.problem.findings else "exact")
        return None if self._largest < _RUNAWAY else Verdict("not-converged", "diverging")

    def _settled(self) -> Verdict | None:
        """The verdict at the end of a sweep. A run that can be exact does not stop short of it."""
        out_of_sweeps = len(self.residuals) >= self._options.max_sweeps
        if self.residuals[-1] <= self._options.tolerance:
            if self._order and len(set(self._order)) < len(self.network.wiring.sources):
                return Verdict("not-converged", "incomplete")
            return Verdict("converged") if out_of_sweeps or not self._can_finish else None
        if out_of_sweeps:
            forest = self.network.wiring.is_forest
            return Verdict("not-converged", "slow" if forest else trend_of(self.residuals))
        return None
