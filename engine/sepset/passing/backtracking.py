"""A search for any assignment that no zero rules out, led by beliefs."""

import heapq
from collections.abc import Generator, Iterable, Mapping

from sepset.model import Array
from sepset.model.candidates import Candidates, positions_in

_FIRST_FAILURES = 30
"""The search starts afresh after so many dead ends, and then after half as many again."""
_WORK_PER_SLICE = 5000


class Backtracking:
    """Choose a variable's likeliest candidate, follow the zeros, and at a dead end rule it out.

    The variable is the one with the fewest candidates for the dead ends that it has had a part in.
    Of those, it is the one whose belief is surest.
    """

    def __init__(self, candidates: Candidates, beliefs: Mapping[str, Array]) -> None:
        self._candidates = candidates
        self._beliefs = {name: beliefs[name].tolist() for name in candidates.states}
        self._doubts = {name: -max(belief) for name, belief in self._beliefs.items()}
        self._blame = dict.fromkeys(candidates.states, 1)
        self._queue: list[tuple[float, float, str]] = []
        self.is_exhausted = False
        """Whether the search has shown that there is no such assignment."""

    def searching(self, work: int) -> Generator[None, None, dict[str, int] | None]:
        """Each variable's state, if that is found in time. The candidates end as they began."""
        candidates = self._candidates
        start, limit, failures = len(candidates.changes), candidates.work + work, _FIRST_FAILURES
        found = None
        while found is None and not self.is_exhausted and candidates.work < limit:
            found = yield from self._attempt(failures, limit)
            candidates.restore(start)
            failures += failures // 2
        return found

    def likeliest(self, name: str) -> int:
        return max(positions_in(self._candidates.states[name]), key=self._beliefs[name].__getitem__)

    def _attempt(self, failures: int, limit: int) -> Generator[None, None, dict[str, int] | None]:
        candidates, self._queue = self._candidates, []
        self._enqueue(candidates.states)
        choices: list[tuple[int, str, int]] = []
        pause = candidates.work
        while (name := self._next_variable()) is not None:
            if failures <= 0 or candidates.work >= limit:
                return None
            if candidates.work >= pause:
                pause += _WORK_PER_SLICE
                yield
            choices.append((len(candidates.changes), name, state := 1 << self.likeliest(name)))
            is_open = self._narrow(name, state)
            while not is_open:
                if not choices:
                    self.is_exhausted = True
                    return None
                failures -= 1
                for blamed in candidates.blamed:
                    self._blame[blamed] += 1
                count, name, state = choices.pop()
                undone = [changed for changed, _ in candidates.changes[count:]]
                candidates.restore(count)
                self._enqueue([*undone, *candidates.blamed])
                is_open = self._narrow(name, ~state)
        return {name: left.bit_length() - 1 for name, left in candidates.states.items()}

    def _narrow(self, name: str, states: int) -> bool:
        count = len(self._candidates.changes)
        if is_open := self._candidates.narrow(name, states):
            self._enqueue([changed for changed, _ in self._candidates.changes[count:]])
        return is_open

    def _enqueue(self, names: Iterable[str]) -> None:
        for name in names:
            if self._candidates.states[name].bit_count() > 1:
                heapq.heappush(self._queue, self._entry(name))

    def _next_variable(self) -> str | None:
        """Entries that are out of date stay in the queue, and are passed over here."""
        while self._queue:
            *_, name = entry = heapq.heappop(self._queue)
            if self._candidates.states[name].bit_count() > 1 and entry == self._entry(name):
                return name
        return None

    def _entry(self, name: str) -> tuple[float, float, str]:
        left = self._candidates.states[name].bit_count()
        return left / self._blame[name], self._doubts[name], name
