"""Small cohorts that differ only in their variables' sizes, computed as one job.

Their tables and messages are padded with zeros, which add nothing to a sum or a maximum.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sepset.model import Array
from sepset.passing.kernel.algebra import Arithmetic, Frame, Operands, Sizes
from sepset.passing.kernel.batches import Job
from sepset.passing.kernel.cohorts import Binding, Bundle, Cohort, Member
from sepset.passing.kernel.contraction import Want
from sepset.passing.kernel.network import Network, Site, edge_by_edge
from sepset.passing.kernel.state import State, columns, index_of

_JOB_CELLS = 6000
"""A job of its own costs about as much as this much padding."""
_FEWEST_COHORTS = 3


class Senders(NamedTuple):
    """Members of one cohort, which all send along the same bundles."""

    cohort: Cohort
    bundles: tuple[int, ...]
    sites: list[Site]


def worth_padding(wave: Sequence[Senders], cases: int) -> list[list[Senders]]:
    """The groups of them whose padding costs less than the jobs that it saves."""
    alike: defaultdict[object, list[list[Senders]]] = defaultdict(lambda: [[]])
    for senders in sorted(filter(_is_factor_node, wave), key=_longest_axis):
        groups = alike[len(senders.cohort.sizes), senders.bundles]
        if cases * _waste([*groups[-1], senders]) > _JOB_CELLS * len(groups[-1]):
            groups.append([])
        groups[-1].append(senders)
    return [group for groups in alike.values() for group in groups if len(group) >= _FEWEST_COHORTS]


class PaddedJob:
    """Like a `Job`, but it has a result for each pool. `sent` has their messages, by pool."""

    def __init__(self, network: Network, group: Sequence[Senders]) -> None:
        self._group, self._sizes, used = group, _padded_sizes(group), group[0].bundles
        self._wants = tuple([Want(1 << bundle, bundle) for bundle in used])
        self._members = list(range(sum([len(senders.sites) for senders in group])))
        self._compiled: tuple[Mapping[Cohort, Cohort], Job] | None = None
        # The job's own pool has what it hears, in a block for each of the network's pools.
        heard = [
            (senders.cohort.bundles[bundle].pool, slot)
            for bundle in range(len(self._sizes))
            for senders in group
            for site in senders.sites
            for slot in senders.cohort.bundles[bundle].incoming[site.member]
        ]
        slots: defaultdict[int, list[int]] = defaultdict(list)
        for pool, slot in sorted(heard):
            slots[pool].append(slot)
        self._reads = [(pool, index_of(read)) for pool, read in slots.items()]
        places = {column: place for place, column in enumerate(sorted(heard))}
        self._heard = list(np.array([places[c] for c in heard]).reshape(len(self._sizes), -1))
        messages = [m for b in used for senders in group for m in edge_by_edge(senders.sites, b)]
        self.sent: dict[int, list[int]] = {}
        chosen: defaultdict[int, list[int]] = defaultdict(list)
        for column, message in sorted(enumerate(messages), key=lambda m: network.slot_of[m[1]]):
            self.sent.setdefault(network.pool_of[message], []).append(message)
            chosen[network.pool_of[message]].append(column)
        self._results = [(network.pools[pool].cells, index_of(chosen[pool])) for pool in self.sent]

    def compute(self, state: State) -> tuple[Arithmetic, list[Array]]:
        pools, depths, binding = state
        heard = [columns(pools[pool], slots, binding.cases) for pool, slots in self._reads]
        depth = max([depths[pool] for pool, _ in self._reads])
        own = State([_side_by_side(heard)], [depth], binding)
        arithmetic, products = self._job(binding).compute(own)
        sent = np.concatenate(products, axis=1)
        return arithmetic, [columns(sent[:rows], at, binding.cases) for rows, at in self._results]

    def _job(self, binding: Binding) -> Job:
        if self._compiled is None or self._compiled[0] is not binding.twins:
            cohort = _PaddedCohort(self._group, self._sizes, binding)
            self._compiled = binding.twins, Job(cohort, self._members, self._wants, self._heard)
        return self._compiled[1]


class _PaddedCohort(Cohort):
    def __init__(self, group: Sequence[Senders], sizes: Sizes, binding: Binding) -> None:
        bundles = [Bundle(1 << axis, 1, 0, []) for axis in range(len(sizes))]
        super().__init__(group[0].cohort.algebra, Frame(sizes), (), bundles)
        self.members = [Member()] * sum([len(senders.sites) for senders in group])
        tables, start, deepest = np.zeros((*sizes, len(self.members))), 0, 0.0
        for cohort, _, sites in group:
            _, (masks, [values], depth, _) = binding.numbers(cohort)
            room = *map(slice, cohort.sizes), slice(start, start + len(sites))
            tables[room] = self.algebra.members(values, index_of([site.member for site in sites]))
            start, deepest = start + len(sites), max(deepest, depth)
        self._operands = Operands(masks, [tables], deepest)


def _is_factor_node(senders: Senders) -> bool:
    """Whether each is one small table, with one edge for each of its variables."""
    cohort, rank = senders.cohort, len(senders.cohort.sizes)
    return (
        cohort.is_dense
        and rank > 1
        and 0 < cohort.frame.cells * len(senders.sites) <= _JOB_CELLS
        and [bundle[:2] for bundle in cohort.bundles] == [(1 << axis, 1) for axis in range(rank)]
        and cohort.operands().masks == [(1 << rank) - 1]
    )


def _longest_axis(senders: Senders) -> int:
    return max(senders.cohort.sizes)


def _padded_sizes(group: Sequence[Senders]) -> Sizes:
    """Those with the longest axis come last. All axes get that length, and so share a pool."""
    return (_longest_axis(group[-1]),) * len(group[-1].cohort.sizes)


def _waste(group: Sequence[Senders]) -> int:
    cells = math.prod(_padded_sizes(group))
    return sum([(cells - cohort.frame.cells) * len(sites) for cohort, _, sites in group])


def _side_by_side(blocks: Sequence[Array]) -> Array:
    """Columns of any heights, with zeros below the shorter ones."""
    joined, start = np.zeros((max(map(len, blocks)), sum([b.shape[1] for b in blocks]))), 0
    for block in blocks:
        joined[: len(block), start : start + block.shape[1]] = block
        start += block.shape[1]
    return joined
