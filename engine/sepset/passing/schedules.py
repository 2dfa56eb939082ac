"""Schedules. Each yields waves without end: messages that all read the same old state.

A sweep sends every message once. Turns that can't affect each other share a wave, which changes
nothing but the speed.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, cycle
from typing import NamedTuple, TypeAlias

import numpy as np

from sepset.model import Array
from sepset.model.search import path_back, search
from sepset.passing.wiring import Wiring


@dataclass(frozen=True, eq=False)
class Wave:
    messages: Sequence[int]
    ends_sweep: bool = False


class Setting(NamedTuple):
    """What a schedule may know.

    `singletons` are the clusters of one variable. `is_final` says that sending a message again
    could not change it. `preview` gives the residuals that messages would have if sent now.
    Residuals up to `negligible` count as equal, so that none of those messages is passed over.
    """

    wiring: Wiring
    singletons: Sequence[int]
    root: int | None
    seed: int
    is_final: Callable[[int], bool]
    preview: Callable[[Sequence[int]], Array]
    negligible: float


Schedule: TypeAlias = Callable[[Setting], Iterator[Wave]]


def two_pass(setting: Setting) -> Iterator[Wave]:
    """Towards the root, then away from it. A cluster sends once it has heard from behind it."""
    wiring = setting.wiring
    order = [cluster for part in wiring.components for cluster in _from_root(setting, part)]
    waves = one_pass(wiring, order[::-1]) + one_pass(wiring, order)
    return cycle(_sweep([m for m in wave if not setting.is_final(m)] for wave in waves))


def flooding(setting: Setting) -> Iterator[Wave]:
    """Everything at once. On a factor graph: all variables at once, then all factors."""
    wiring, variables = setting.wiring, _variable_nodes(setting)
    waves: list[list[int]] = [[], []]
    for cluster, messages in enumerate(wiring.outgoing):
        waves[cluster not in variables] += messages
    return cycle(_sweep(waves))


def sequential(setting: Setting) -> Iterator[Wave]:
    """Cluster by cluster. On a factor graph, each variable hears from its factors and replies."""
    return cycle(_turns(setting, range(len(setting.wiring.outgoing))))


def shuffled(setting: Setting) -> Iterator[Wave]:
    """Sequential, in a new seeded order each sweep."""
    chance, order = random.Random(setting.seed), list(range(len(setting.wiring.outgoing)))
    while True:
        chance.shuffle(order)
        yield from _turns(setting, order)


_ROUNDING = 1e-14


def residual(setting: Setting) -> Iterator[Wave]:
    """The message that would change most. A large graph sends the top hundredth at once."""
    wiring, total = setting.wiring, len(setting.wiring.sources)
    pending, waited = setting.preview(range(total)), np.ones(total)
    size = max(1, total // 100)
    while True:
        for start in range(0, total, size):
            # Among messages that would not change, the one that has waited longest goes first.
            pending[np.abs(pending) <= max(setting.negligible, _ROUNDING)] = 0.0
            wave = np.lexsort((-waited, -pending))[: min(size, total - start)].tolist()
            yield Wave(wave, ends_sweep=start + size >= total)
            waited += 1
            waited[wave] = 0
            targets = {wiring.target(message) for message in wave}
            stale = sorted({*wave, *(m for target in targets for m in wiring.outgoing[target])})
            pending[stale] = setting.preview(stale)
            pending[[message for message in stale if setting.is_final(message)]] = -1.0


SCHEDULES: Mapping[str, Schedule] = {
    "two-pass": two_pass,
    "flooding": flooding,
    "sequential": sequential,
    "random": shuffled,
    "residual": residual,
}


def in_order(wiring: Wiring, messages: Iterable[int], *, ends_sweep: bool) -> list[Wave]:
    """One message after another. A wave ends before a message that must see its result."""
    waves: list[list[int]] = [[]]
    sent: set[int] = set()
    reached: set[int] = set()
    for message in messages:
        if message in sent or wiring.sources[message] in reached:
            waves.append([])
            sent, reached = set(), set()
        waves[-1].append(message)
        sent.add(message)
        reached.add(wiring.target(message))
    return _sweep(waves) if ends_sweep else [Wave(wave) for wave in waves if wave]


def by_hand(
    wiring: Wiring, messages: Sequence[int], earlier: Iterable[int], *, together: bool
) -> list[Wave]:
    """A sweep ends once every message has been sent, counting the `earlier` ones of that sweep."""
    sent, total = set(earlier), len(wiring.sources)
    if together:
        return [Wave(messages, ends_sweep=len(sent.union(messages)) == total)]
    waves, start = [], 0
    for end, message in enumerate(messages, 1):
        sent.add(message)
        if len(sent) == total:
            waves += in_order(wiring, messages[start:end], ends_sweep=True)
            sent, start = set(), end
    return waves + in_order(wiring, messages[start:], ends_sweep=False)


def _sweep(waves: Iterable[list[int]]) -> list[Wave]:
    kept = [wave for wave in waves if wave]
    return [Wave(wave, position == len(kept)) for position, wave in enumerate(kept, 1)]


def _from_root(setting: Setting, part: dict[int, int]) -> Iterable[int]:
    """A connected part, nearest to its root first. The root is by default its middle."""
    neighbours = setting.wiring.informed.__getitem__
    if setting.root is not None and setting.root in part:
        return search([setting.root], neighbours)
    if len(part) < 3:
        return part
    from_an_end = search([next(reversed(part))], neighbours)
    longest = path_back(from_an_end, next(reversed(from_an_end)))
    return search([longest[len(longest) // 2]], neighbours)


def one_pass(wiring: Wiring, order: Sequence[int]) -> list[list[int]]:
    """Each cluster sends to its neighbours that are later in the order, as early as it can."""
    level, done = [0] * len(order), [False] * len(order)
    waves: list[list[int]] = []
    for cluster in order:
        done[cluster] = True
        if level[cluster] == len(waves):
            waves.append([])
        for message, other in zip(
            wiring.outgoing[cluster], wiring.neighbours[cluster], strict=True
        ):
            if not done[other]:
                waves[level[cluster]].append(message)
                level[other] = max(level[other], level[cluster] + 1)
    return [sorted(wave, key=wiring.sources.__getitem__) for wave in waves]


def _variable_nodes(setting: Setting) -> set[int]:
    """The clusters that act as a factor graph's variables do. No two are neighbours."""
    nodes: set[int] = set()
    for cluster in setting.singletons:
        if nodes.isdisjoint(setting.wiring.neighbours[cluster]):
            nodes.add(cluster)
    return nodes


_CROWD = 32
"""The variables of a cluster with more edges than this don't wait for each other."""


def _turns(setting: Setting, order: Iterable[int]) -> list[Wave]:
    """Colour the clusters so that rivals differ, and give each colour a turn."""
    wiring, variables = setting.wiring, _variable_nodes(setting)
    colours: dict[int, int] = {}
    waves: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for cluster in order:
        rivals, outgoing = wiring.neighbours[cluster], wiring.outgoing[cluster]
        if cluster in variables:
            near = [wiring.neighbours[neighbour] for neighbour in rivals]
            rivals = [rival for others in near if len(others) <= _CROWD for rival in others]
        else:
            outgoing = [message for message in outgoing if wiring.target(message) not in variables]
        if outgoing:
            taken = {colours.get(rival) for rival in rivals}
            colours[cluster] = colour = next(c for c in count() if c not in taken)
            if cluster in variables:
                waves[colour, 0] += [message ^ 1 for message in outgoing]
            waves[colour, 1] += outgoing
    return _sweep(waves[turn] for turn in sorted(waves))
