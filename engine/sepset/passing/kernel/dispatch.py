"""A wave, compiled: the jobs that compute its messages, and where in the pools they go."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sepset.model import Array
from sepset.passing.kernel.algebra import Arithmetic
from sepset.passing.kernel.batches import Job
from sepset.passing.kernel.contraction import Want
from sepset.passing.kernel.network import Network, batches, edge_by_edge
from sepset.passing.kernel.padding import PaddedJob, Senders, worth_padding
from sepset.passing.kernel.state import Index, State, columns, index_of

_JOINED_CELLS = 8192
_JOINED_ROWS = 256
"""Results up to these sizes are joined, so that a pool's are normalised and written at once."""


class Outlet:
    """Results bound for one pool. Their `chosen` columns are these `messages`, at these `slots`.

    `parts` are positions of a job and its want. `ids` are the messages again, as an index.
    """

    __slots__ = "chosen", "ids", "messages", "parts", "pool", "slots"
    slots: Index
    ids: Index

    def __init__(self, pool: int) -> None:
        self.pool = pool
        self.parts: list[tuple[int, int]] = []
        self.messages: list[int] = []
        self.chosen: Index | None = None


class Computed(NamedTuple):
    """An outlet's new messages, as stored columns and the totals that they were divided by."""

    outlet: Outlet
    values: Array
    totals: Array
    arithmetic: Arithmetic

    def gains(self) -> Array:
        """Without the senders' own constants, which are the network's `log_scales`."""
        return self.arithmetic.log(self.totals)


class Dispatch:
    def __init__(self, network: Network, messages: Sequence[int]) -> None:
        self._jobs: list[Job | PaddedJob] = []
        outlets: dict[object, Outlet] = {}
        joined_cells = _JOINED_CELLS // network.layout.cases
        for job, results in _jobs(network, messages):
            for want, (pool, sent) in enumerate(results):
                part, rows = (len(self._jobs), want), network.pools[pool].cells
                key = pool if rows <= _JOINED_ROWS and rows * len(sent) <= joined_cells else part
                if (outlet := outlets.get(key)) is None:
                    outlet = outlets[key] = Outlet(pool)
                outlet.parts.append(part)
                outlet.messages += sent
            self._jobs.append(job)
        self._outlets, wanted = list(outlets.values()), set(messages)
        for outlet in self._outlets:
            _choose(outlet, wanted)
            outlet.slots = index_of(list(map(network.slot_of.__getitem__, outlet.messages)))
            outlet.ids = index_of(outlet.messages)

    def compute(self, state: State) -> list[Computed]:
        results = [job.compute(state) for job in self._jobs]
        computed = []
        for outlet in self._outlets:
            arithmetic, values = _joined(outlet.parts, results)
            if outlet.chosen is not None:
                values = columns(values, outlet.chosen, state.binding.cases)
            computed.append(Computed(outlet, *arithmetic.normalise(values), arithmetic))
        return computed


def _jobs(
    network: Network, messages: Sequence[int]
) -> Iterator[tuple[Job | PaddedJob, Iterable[tuple[int, list[int]]]]]:
    """Each with its results' pools and messages. Only a job that runs again repays padding."""
    wave = _senders(network, messages)
    if not (network.wiring.can_be_exact or network.layout.pinnable):
        for group in worth_padding(list(wave.values()), network.layout.cases):
            yield (job := PaddedJob(network, group)), job.sent.items()
            for cohort, bundles, _ in group:
                del wave[cohort, bundles]
    for cohort, bundles, sites in wave.values():
        wants = tuple([Want(cohort.bundles[bundle].mask, bundle) for bundle in bundles])
        for batch in batches(sites):
            results = [(cohort.bundles[b].pool, edge_by_edge(batch, b)) for b in bundles]
            yield Job(cohort, [site.member for site in batch], wants), results


def _senders(network: Network, messages: Sequence[int]) -> dict[object, Senders]:
    """By their cohort, and by which of their bundles the wave uses."""
    used: defaultdict[int, set[int]] = defaultdict(set)
    for message in messages:
        used[network.wiring.sources[message]].add(network.bundle_of[message])
    wave: dict[object, Senders] = {}
    for cluster in sorted(used):
        site = network.clusters[cluster]
        if (key := (site.cohort, tuple(sorted(used[cluster])))) not in wave:
            wave[key] = Senders(*key, [])
        wave[key].sites.append(site)
    return wave


def _choose(outlet: Outlet, wanted: set[int]) -> None:
    """A bundle is computed whole, though the wave may send only some of its messages."""
    if not wanted.issuperset(outlet.messages):
        chosen = [column for column, message in enumerate(outlet.messages) if message in wanted]
        outlet.messages = [outlet.messages[column] for column in chosen]
        outlet.chosen = index_of(chosen)


def _joined(
    parts: list[tuple[int, int]], results: list[tuple[Arithmetic, list[Array]]]
) -> tuple[Arithmetic, Array]:
    """Results side by side, in the arithmetic of the widest range among them."""
    job, want = parts[0]
    widest, products = results[job]
    if len(parts) == 1:
        return widest, products[want]
    for job, _ in parts:
        if results[job][0].deepest > widest.deepest:
            widest = results[job][0]
    joined = []
    for job, want in parts:
        arithmetic, products = results[job]
        joined.append(products[want] if arithmetic is widest else widest.load(products[want]))
    return widest, np.concatenate(joined, axis=1)
