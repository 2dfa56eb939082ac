"""What every run on one network has in common: its waves, and those waves compiled."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import cycle
from weakref import WeakKeyDictionary

import numpy as np

from sepset.model import Array
from sepset.passing.kernel.dispatch import Dispatch
from sepset.passing.kernel.network import Network
from sepset.passing.options import Options
from sepset.passing.schedules import SCHEDULES, Setting, Wave, in_order

_ALWAYS_THE_SAME = ("two-pass", "flooding", "sequential")


class Itinerary:
    """The options, as they apply to this graph. Two passes over a forest take `one_sweep`.

    Its waves are compiled once. Unless it is `reused`, one sweep keeps none of them.
    """

    def __init__(self, network: Network, options: Options, *, reused: bool = False) -> None:
        self._network, self.options = network, options
        problem, forest = network.problem, network.wiring.can_be_exact
        self._root = None if options.root is None else problem.position(options.root)
        self.order = [problem.message(*pair) for pair in options.order or ()]
        self.schedule: str = options.schedule
        if self.schedule == "auto":
            # A parity check sends all of its messages for the price of one, if they go together.
            loopy = "flooding" if network.storage.checks else "sequential"
            self.schedule = "two-pass" if forest else loopy
        self.one_sweep = forest and self.schedule == "two-pass" and not self.order
        self.damping = 0.0 if self.one_sweep else options.damping
        self.can_finish = forest and not self.damping
        self.repeats = not forest and bool(self.order or self.schedule in _ALWAYS_THE_SAME)
        """Whether every sweep is like the first, so that a case may join a run after any."""
        self._dispatches: WeakKeyDictionary[Wave, Dispatch] | None = (
            WeakKeyDictionary() if reused or not self.one_sweep else None
        )

    def dispatch(self, wave: Wave) -> Dispatch:
        if self._dispatches is None:
            return Dispatch(self._network, wave.messages)
        if (dispatch := self._dispatches.get(wave)) is None:
            dispatch = self._dispatches[wave] = Dispatch(self._network, wave.messages)
        return dispatch

    def waves(
        self, final: dict[int, int], preview: Callable[[Sequence[int]], Array]
    ) -> Iterator[Wave]:
        """Without end, for a run whose messages in `final` can't change again."""
        if not final and (self.order or self.schedule in _ALWAYS_THE_SAME):
            yield from cycle(self._sweep)
        yield from self._scheduled(final.__contains__, preview)

    @cached_property
    def _sweep(self) -> list[Wave]:
        waves = self._scheduled(frozenset[int]().__contains__, np.zeros_like)
        sweep = [next(waves)]
        while not sweep[-1].ends_sweep:
            sweep.append(next(waves))
        return sweep

    def _scheduled(
        self, is_final: Callable[[int], bool], preview: Callable[[Sequence[int]], Array]
    ) -> Iterator[Wave]:
        wiring, scopes, options = self._network.wiring, self._network.problem.scopes, self.options
        if self.order:
            return cycle(in_order(wiring, self.order, ends_sweep=True))
        singletons = [cluster for cluster, scope in enumerate(scopes) if len(scope) == 1]
        negligible = options.tolerance if self.damping else 0.0
        return SCHEDULES[self.schedule](
            Setting(wiring, singletons, self._root, options.seed, is_final, preview, negligible)
        )
