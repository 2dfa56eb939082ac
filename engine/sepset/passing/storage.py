"""Which clusters and sepsets are not kept as dense tables, decided before a run is laid out.

A cluster whose tables are mostly zero is *listed*: it is the rows on which their product is not.
A wide sepset between two listed clusters is listed too, as the rows that one of them can send.
A cluster with a parity check is a *check*, if its other tables and its sepsets leave it in blocks.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sepset.model import Array, ParityTable, SparseTable, Table
from sepset.model.cost import SMALL
from sepset.model.parity import blocks_of, parities
from sepset.model.rows import Rows, grouped
from sepset.model.sharing import once_per_array
from sepset.passing.terms import Term
from sepset.passing.wiring import Wiring

WIDE = 16 * SMALL
"""A sepset or a belief of up to this many cells is always dense."""

_FEWEST_BITS = 5
"""A narrower check is as quick as a dense table."""
_CELLS_PER_ROW = 16
"""A row costs about as much time as this many cells."""
_VAST = 2**27
"""A dense cluster of more cells may not fit, so any zeros are worth trying."""
_MOST_NEW_ROWS = 2**23
"""Joins may add this many rows in all, which keeps a refusal quick."""


class Check(NamedTuple):
    """A cluster's parity check, its place among the terms, and the cells of all its blocks."""

    table: ParityTable
    place: int
    cells: int


class TableStorage(NamedTuple):
    """By cluster, each listed one's product and each check. By edge, each listed sepset's rows."""

    listed: Mapping[int, SparseTable]
    checks: Mapping[int, Check]
    supports: Mapping[int, SparseTable]

    @property
    def is_dense(self) -> bool:
        return not (self.listed or self.checks)


DENSE = TableStorage({}, {}, {})


def storage_of(
    sizes: Mapping[str, int],
    scopes: Sequence[Sequence[str]],
    terms: Sequence[Sequence[Term]],
    sepsets: Sequence[Sequence[str]],
    wiring: Wiring,
) -> TableStorage:
    checks: dict[int, Check] = {}
    sparse: list[int] = []
    for cluster, scope in enumerate(scopes):
        if len(scope) < 2 or (cells := _cells(scope, sizes)) < 2**_FEWEST_BITS:
            continue
        forms = [_compact(term) for term in terms[cluster]]
        if any(forms) or cells > _VAST:
            links = [sepsets[message >> 1] for message in wiring.outgoing[cluster]]
            check = _check(scope, terms[cluster], forms, links, sizes)
            if check and check.cells < cells:
                checks[cluster] = check
            elif cells > SMALL:
                sparse.append(cluster)
    if not sparse:
        return TableStorage({}, checks, {})
    lister = _Lister(sizes, scopes, terms, sepsets, wiring, checks)
    lister.list_clusters(sparse)
    return TableStorage(lister.listed, checks, lister.agreed_supports())


def _cells(names: Sequence[str], sizes: Mapping[str, int]) -> int:
    return math.prod(map(sizes.__getitem__, names))


def _compact(term: Term) -> Table | None:
    """The term as a parity check or as rows, if it is one, or if it is worth treating as one."""
    values = term.values
    if term.form is not None:
        return term.form
    if values.ndim >= _FEWEST_BITS and values.size == 2**values.ndim and max(values.shape) == 2:
        is_likely = values.item(0) == values.item(3) != values.item(1) == values.item(2)
        if is_likely and (logs := _parity_logs(values)) is not None:
            return ParityTable(term.scope, logs)
    if values.ndim > 1 and values.size > 4 * SMALL and _is_mostly_zero(values):
        return SparseTable(term.scope, values.shape, *_nonzero(values))
    return None


@once_per_array
@np.errstate(divide="ignore")
def _parity_logs(values: Array) -> Array | None:
    pair = values.flat[:2]
    return np.log(pair) if np.array_equal(values, pair[parities(values.ndim)]) else None


@once_per_array
def _is_mostly_zero(values: Array) -> bool:
    """A sample spares most dense tables a pass over their cells."""
    sample = values.flat[:: values.size // 200 | 1]
    may_be = 4 * np.count_nonzero(sample) < len(sample)
    return bool(may_be and 2 * _CELLS_PER_ROW * np.count_nonzero(values) <= values.size)


@once_per_array
@np.errstate(divide="ignore")
def _nonzero(values: Array) -> tuple[Rows, Array]:
    return Table((), np.log(values)).nonzero()


def _check(
    scope: Sequence[str],
    terms: Sequence[Term],
    forms: Sequence[Table | None],
    sepsets: Sequence[Sequence[str]],
    sizes: Mapping[str, int],
) -> Check | None:
    """The widest check, if there is one. Each block of variables is a table for each parity."""
    found = [(f, place) for place, f in enumerate(forms) if isinstance(f, ParityTable)]
    found = [(table, place) for table, place in found if table.bits and not table.others]
    if not found:
        return None
    table, place = max(found, key=lambda pair: len(pair[0].bits))
    ties = [*sepsets, *[term.scope for other, term in enumerate(terms) if other != place]]
    blocks = blocks_of(scope, [tie for tie in ties if len(tie) > 1])
    return Check(table, place, sum([2 * _cells(block, sizes) for block in blocks]))


class _Lister:
    """Lists the clusters with the fewest rows first, as their sepsets narrow their neighbours."""

    def __init__(
        self,
        sizes: Mapping[str, int],
        scopes: Sequence[Sequence[str]],
        terms: Sequence[Sequence[Term]],
        sepsets: Sequence[Sequence[str]],
        wiring: Wiring,
        checks: Mapping[int, Check],
    ) -> None:
        self._sizes, self._scopes, self._terms, self._sepsets = sizes, scopes, terms, sepsets
        self._wiring, self._checks, self._room = wiring, checks, _MOST_NEW_ROWS
        self._tables: dict[int, list[tuple[Table, int]]] = {}
        self.listed: dict[int, SparseTable] = {}
        self.supports: dict[int, SparseTable] = {}

    def list_clusters(self, clusters: Sequence[int]) -> None:
        queue = sorted((self._likely_rows(cluster), cluster) for cluster in clusters)
        while queue:
            likely, cluster = heapq.heappop(queue)
            cells = _cells(self._scopes[cluster], self._sizes)
            most = cells // _CELLS_PER_ROW if cells <= _VAST else cells
            if cluster in self.listed or likely > math.log(min(most, 16 * _MOST_NEW_ROWS)):
                continue
            if (whole := self._product(cluster)) and whole.row_count <= most:
                self.listed[cluster] = whole
                for neighbour in self._narrowed(cluster):
                    heapq.heappush(queue, (self._likely_rows(neighbour), neighbour))

    def agreed_supports(self) -> dict[int, SparseTable]:
        """Edges that meet and have one sepset must have the same rows, as they are one bundle."""
        sources, meeting = self._wiring.sources, defaultdict(list)
        for cluster in self.listed if self.supports else ():
            for message in self._wiring.outgoing[cluster]:
                meeting[cluster, frozenset(self._sepsets[message >> 1])].append(message >> 1)
        agreed = {}
        for edges in blocks_of({e for met in meeting.values() for e in met}, meeting.values()):
            ends = {sources[2 * edge + way] for edge in edges for way in (0, 1)}
            support = next((self.supports[edge] for edge in edges if edge in self.supports), None)
            if support is None or not ends <= self.listed.keys():
                continue
            if len(edges) > 1:
                rows = np.concatenate([self.listed[end].columns(support.scope) for end in ends])
                support = SparseTable(support.scope, support.sizes, grouped(rows, support.sizes)[0])
            agreed.update(dict.fromkeys(edges, support))
        return agreed

    def _narrowed(self, cluster: int) -> list[int]:
        """List the cluster's wide sepsets, and give the neighbours across them."""
        neighbours = []
        for message in self._wiring.outgoing[cluster]:
            sepset, other = self._sepsets[message >> 1], self._wiring.target(message)
            cells = _cells(sepset, self._sizes)
            if cells <= WIDE or len(sepset) < 2 or other in self.listed:
                continue
            whole, sizes = self.listed[cluster], tuple([self._sizes[name] for name in sepset])
            rows, _ = grouped(whole.columns(sepset), sizes)
            if _CELLS_PER_ROW * len(rows) <= cells and other not in self._checks:
                self.supports[message >> 1] = support = SparseTable(tuple(sepset), sizes, rows)
                self._held(other).append((support, len(rows)))
                neighbours.append(other)
        return neighbours

    def _held(self, cluster: int) -> list[tuple[Table, int]]:
        """The tables whose product is the cluster's, each with its number of rows."""
        if cluster not in self._tables:
            tables = [_compact(term) or term.table for term in self._terms[cluster]]
            self._tables[cluster] = [(table, table.row_count) for table in tables]
        return self._tables[cluster]

    def _likely_rows(self, cluster: int) -> float:
        """Its log, if the tables' zeros were independent."""
        shares = [_log(rows) - _log(math.prod(table.shape)) for table, rows in self._held(cluster)]
        return math.log(_cells(self._scopes[cluster], self._sizes)) + sum(shares)

    def _product(self, cluster: int) -> SparseTable | None:
        """Join first the table that adds the fewest rows for the variables that it brings."""
        waiting = [*self._held(cluster)]
        free = {name: self._sizes[name] for name in self._scopes[cluster]}
        whole: SparseTable | None = None

        def growth(entry: tuple[Table, int]) -> float:
            added = math.prod([free.get(name, 1) for name in entry[0].scope])
            return (_log(entry[1]) - _log(math.prod(entry[0].shape))) / math.log(added + 1)

        while free:
            bringing = [held for held in waiting if not free.keys().isdisjoint(held[0].scope)]
            name, size = next(iter(free.items()))
            entry = min(bringing, key=growth, default=(Table((name,), np.zeros(size)), size))
            if not isinstance(entry[0], SparseTable) and entry[1] > self._room:
                return None
            table = SparseTable.of(entry[0])
            if whole is not None:
                if (added := whole.join_size(table) - max(whole.row_count, entry[1])) > self._room:
                    return None
                self._room -= max(added, 0)
            whole = table if whole is None else whole.joined(table)
            for name in table.scope:
                free.pop(name, None)
            covered = [held for held in waiting if free.keys().isdisjoint(held[0].scope)]
            waiting = [held for held in waiting if not free.keys().isdisjoint(held[0].scope)]
            whole = whole.times([other for other, _ in covered if other is not entry[0]])
        return whole


def _log(count: int) -> float:
    return math.log(count) if count else -math.inf
