"""Every message that a run has sent, kept so that going back in time is only reading.

The record is a table with a row per message sent. Its first rows hold each message as it stood
before the record begins, in the order of their ids. The state after any number of messages is
then just the last row of each id, and needs neither snapshots nor replay.
"""

import math
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Potential
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.state import State, columns
from sepset.passing.loop import Write
from sepset.passing.schedules import Wave

RecordRows: TypeAlias = NDArray[np.intp]

_ROW_BYTES = 32
_WAVE_BYTES = 40
_LARGEST_LOG_SCALE = 230.0
"""Around a loop, scales multiply without bound. Past 1e±100, a message is read normalised."""


class Record:
    """Every message that a run has sent.

    Messages are numbered from 1. Those up to `dropped` are gone, but for the last of each id.
    """

    def __init__(self, network: Network) -> None:
        self._network, self._base = network, len(network.wiring.sources)
        self.sources = np.array(network.wiring.sources, dtype=np.intp)
        self.targets = self.sources[np.arange(self._base) ^ 1]
        self._pool_of = np.array(network.pool_of, dtype=np.intp)
        self._slot_of = np.array(network.slot_of, dtype=np.intp)
        self.dropped = self.length = 0
        self._wave_ends = [0]
        self._base_numbers = np.zeros(self._base, dtype=np.intp)
        self.ids, self._columns = np.arange(self._base), self._slot_of.copy()
        self.residuals = np.zeros(self._base)
        gains = [pool.algebra.uniform(pool.sizes)[1] for pool in network.pools]
        self.scales = np.array(gains, dtype=np.float64)[self._pool_of]
        self._values = network.initial_state().pools
        self._filled = [len(pool.messages) for pool in network.pools]
        self._layouts: WeakKeyDictionary[Wave, tuple[RecordRows, ...]] = WeakKeyDictionary()
        self._marks: list[tuple[int, RecordRows]] = []
        self._restart()

    @property
    def bytes(self) -> int:
        """The size of the record, beyond that of one state."""
        rows = (self.length - self.dropped) * _ROW_BYTES + len(self._wave_ends) * _WAVE_BYTES
        return rows + self._value_bytes

    @np.errstate(all="ignore")
    def append(self, wave: Wave, writes: list[Write]) -> None:
        if wave not in self._layouts:
            self._layouts[wave] = self._layout(wave, writes)
        ids, order, sources, targets = self._layouts[wave]
        start = self.row(self.length + 1)
        if start + len(ids) > len(self.ids):
            self._keep_rows(np.arange(start), room=max(len(ids), start // 2))
        rows = slice(start, start + len(ids))
        places, gains, residuals = zip(*map(self._store, writes), strict=True)
        self.ids[rows] = ids
        self._columns[rows] = np.concatenate(places).take(order)
        self.residuals[rows] = np.concatenate(residuals).take(order)
        # A message's scale is its gain, times the scales of all that its sender read.
        scales = np.concatenate(gains).take(order)
        scales += self._network.log_scales.take(sources)
        scales += self._heard.take(sources) - self._carried.take(ids ^ 1)
        self.scales[rows] = scales
        carried = self.carried(scales)
        np.add.at(self._heard, targets, carried - self._carried.take(ids))
        self._carried[ids] = carried
        self.length += len(ids)
        self._wave_ends.append(self.length)

    def carried(self, scales: Array) -> Array:
        """The log scales with which these messages are read."""
        limit = np.inf if self._network.wiring.is_forest else _LARGEST_LOG_SCALE
        return np.where(np.abs(scales) < limit, scales, 0.0)

    def heard(self, rows: RecordRows) -> Array:
        """For each cluster, the sum of the log scales of the messages into it."""
        totals = np.zeros(len(self._network.clusters))
        np.add.at(totals, self.targets, self.carried(self.scales[rows]))
        return totals

    def row(self, number: int) -> int:
        if number > self.dropped:
            return self._base + number - self.dropped - 1
        return int(np.flatnonzero(self._base_numbers == number)[0])

    def has(self, number: int) -> bool:
        return self.dropped < number <= self.length or (number > 0 and number in self._base_numbers)

    def number(self, row: int) -> int | None:
        """None for a message that has not been sent, and is still the constant 1."""
        if row >= self._base:
            return int(row) - self._base + self.dropped + 1
        return int(self._base_numbers[row]) or None

    def unsent(self, rows: RecordRows) -> NDArray[np.bool_]:
        return np.asarray((rows < self._base) & (self._base_numbers == 0))

    def wave_start(self, number: int) -> int:
        """How many messages had been sent when this one was computed."""
        return self._wave_ends[bisect_left(self._wave_ends, number) - 1]

    def rows_at(self, count: int) -> RecordRows:
        """The last row of each id once `count` messages had been sent."""
        end = self._base + count - self.dropped
        start, known = max((mark for mark in self._marks if mark[0] <= end), key=lambda m: m[0])
        if start == end:
            return known
        rows = known.copy()
        np.maximum.at(rows, self.ids[start:end], np.arange(start, end))
        self._marks = [self._marks[0], *self._marks[1:][-3:], (end, rows)]
        return rows

    def rows_over(self, ids: RecordRows, counts: RecordRows) -> RecordRows:
        """The last row of each of these ids at each of these counts, as (ids, counts)."""
        ends = self._base + counts - self.dropped
        start, end = ends.min(), ends.max()
        later = start + np.flatnonzero(np.isin(self.ids[start:end], ids))
        rows = np.concatenate([self.rows_at(int(counts.min()))[ids], later])
        # Sorted by id and then by row, the one wanted comes just before where its end would go.
        keys = np.sort(self.ids[rows].astype(np.int64) * end + rows)
        places = keys.searchsorted(ids.astype(np.int64)[:, None] * end + ends)
        return np.asarray(keys[places - 1] % end, dtype=np.intp)

    def stored(self, pool: int, rows: RecordRows) -> Array:
        return columns(self._values[pool], self._columns[rows])

    def new_zeros(self, start: int, end: int) -> RecordRows:
        """Which messages after `start`, up to `end`, have a zero that the last that way had not.

        A zero never goes away again, so it is enough to count them.
        """
        later = np.arange(self.row(start + 1), self.row(end + 1))
        rows = np.concatenate([self.rows_at(start)[np.unique(self.ids[later])], later])
        rows = rows[self.ids[rows].argsort(kind="stable")]
        ids, zeros = self.ids[rows], np.zeros(len(rows), dtype=np.intp)
        for pool in np.unique(self._pool_of[ids]).tolist():
            if not self._network.pools[pool].algebra.continuous:
                held = self._pool_of[ids] == pool
                zeros[held] = (self.stored(pool, rows[held]) == 0).sum(axis=0)
        grown = rows[1:][(np.diff(zeros) > 0) & (np.diff(ids) == 0)]
        return np.asarray(np.sort(grown) - self._base + self.dropped + 1)

    def potential(self, row: int, log_scale: float) -> Potential:
        message = int(self.ids[row])
        column = self._values[self._network.pool_of[message]][:, self._columns[row]]
        return self._network.potential(
            message, column, log_scale if math.isfinite(log_scale) else 0.0
        )

    def restore(self, state: State, rows: RecordRows, held: RecordRows | None = None) -> State:
        """Write these rows into a state, which holds the rows `held` if they are given."""
        stale = np.arange(self._base) if held is None else np.flatnonzero(rows != held)
        pools = self._pool_of[stale]
        for pool in set(pools.tolist()):
            ids = stale[pools == pool]
            state.depths[pool] = math.inf
            state.pools[pool][:, self._slot_of[ids]] = self.stored(pool, rows[ids])
        return state

    def truncate(self, count: int) -> None:
        """Forget the messages after the first `count`."""
        self._wave_ends[bisect_left(self._wave_ends, count) :] = [count]
        self.length = count
        end = self._base + count - self.dropped
        self._filled = np.bincount(self._pool_of[self.ids[:end]]).tolist()
        for pool, values in enumerate(self._values):
            # A wave that was cut short may have left gaps among its columns.
            rows = np.flatnonzero(self._pool_of[self.ids[:end]] == pool)
            values[:, : len(rows)] = columns(values, self._columns[rows])
            self._columns[rows] = np.arange(len(rows))
        self._restart()

    def drop_older_half(self) -> None:
        """Whole waves go, and never the last."""
        middle = bisect_right(self._wave_ends, (self.dropped + self.length) // 2)
        waves = min(middle, len(self._wave_ends) - 2)
        count = self._wave_ends[waves]
        base = self.rows_at(count)
        numbers = np.where(
            base < self._base, self._base_numbers, base - self._base + self.dropped + 1
        )
        later = np.arange(self.row(count + 1), self.row(self.length) + 1)
        self._keep_rows(np.concatenate([base, later]), room=len(later))
        self.dropped, self._base_numbers = count, numbers
        del self._wave_ends[:waves]
        self.truncate(self.length)

    def _restart(self) -> None:
        self._marks = [(self._base, np.arange(self._base))]
        rows = self.rows_at(self.length)
        self._carried, self._heard = self.carried(self.scales[rows]), self.heard(rows)
        self._value_bytes: int = sum(
            (filled - len(pool.messages)) * values[:, 0].nbytes
            for pool, values, filled in zip(
                self._network.pools, self._values, self._filled, strict=True
            )
        )

    def _layout(self, wave: Wave, writes: list[Write]) -> tuple[RecordRows, ...]:
        """The wave's ids, where each is among its writes, and their sources and targets."""
        written = [message for write in writes for message in write.computed.outlet.messages]
        places = {message: place for place, message in enumerate(written)}
        ids = np.array(wave.messages, dtype=np.intp)
        order = np.array([places[message] for message in wave.messages], dtype=np.intp)
        return ids, order, self.sources[ids], self.targets[ids]

    def _store(self, write: Write) -> tuple[RecordRows, Array, Array]:
        pool = write.computed.outlet.pool
        start, values = self._filled[pool], self._values[pool]
        end = self._filled[pool] = start + write.values.shape[1]
        if end > values.shape[1]:
            self._values[pool] = self._network.pools[pool].empty(end + start // 2)
            self._values[pool][:, :start] = values[:, :start]
        self._values[pool][:, start:end] = write.values
        self._value_bytes += write.values.nbytes
        return np.arange(start, end), write.computed.gains(), np.maximum.reduce(write.changes)

    def _keep_rows(self, rows: RecordRows, room: int) -> None:
        """Keep just these rows, with room for more after them."""
        padded = np.concatenate([rows, np.zeros(room, dtype=np.intp)])
        self.ids, self._columns = self.ids.take(padded), self._columns.take(padded)
        self.residuals, self.scales = self.residuals.take(padded), self.scales.take(padded)


class RecordView:
    """The run after `count` messages. Each part is worked out when it is first asked for.

    One state is handed from view to view, so a step rewrites only the messages that differ.
    """

    def __init__(self, record: Record, state: State, rows: RecordRows | None, count: int) -> None:
        self._record, self.held_state, self.held_rows, self.count = record, state, rows, count

    @cached_property
    def rows(self) -> RecordRows:
        return self._record.rows_at(self.count)

    @cached_property
    def state(self) -> State:
        self._record.restore(self.held_state, self.rows, self.held_rows)
        self.held_rows = self.rows
        return self.held_state

    @cached_property
    def heard(self) -> list[float]:
        """For each cluster, the total log scale of its incoming messages."""
        return list(map(float, self._record.heard(self.rows)))

    @cached_property
    def silent(self) -> list[int]:
        """For each cluster with an edge, the neighbours that have not yet sent to it."""
        return list(map(int, np.bincount(self._record.targets, self._record.unsent(self.rows))))
