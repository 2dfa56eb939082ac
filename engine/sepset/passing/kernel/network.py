"""The fixed part of a run: clusters sorted into cohorts, and a place in a pool for each message."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from sepset.model import Array, Potential, SparseTable, Table
from sepset.model.cost import SMALL, cell_count
from sepset.model.rows import Rows
from sepset.passing.kernel.algebra import Algebra, Frame, Mask, Sizes, axes_of
from sepset.passing.kernel.cohorts import Binding, Bundle, Cohort, Member
from sepset.passing.kernel.compact import Mould
from sepset.passing.kernel.parity import check_mould, line_up
from sepset.passing.kernel.semirings import factor_depths, from_logs, to_logs
from sepset.passing.kernel.sparse import never_empty, row_mould
from sepset.passing.kernel.state import State
from sepset.passing.options import Reduction
from sepset.passing.problem import Problem
from sepset.passing.terms import ALGEBRAS, Term, dense_terms

OrderedScope: TypeAlias = tuple[str, ...]

_PADDING = -1
"""In place of a message: an edge that isn't there, along which comes the constant 1."""
_PADDING_CELLS = 1024
"""A job of its own costs about as much as working on this many cells."""
_BATCH_CELLS = 1 << 19
"""A batch stops growing here, so that its intermediate tables stay small."""


class Arrangement(NamedTuple):
    """What a network is arranged for: about so many `cases` at once, or one with variables pinned.

    Pins change sizes from run to run. So only the same variables can then share a cohort or a pool.
    """

    cases: int = 1
    pinnable: bool = False

    @property
    def small(self) -> int:
        return SMALL // self.cases


class Pool(NamedTuple):
    """The messages of one shape, in the order of their columns."""

    algebra: Algebra
    sizes: Sizes
    cells: int
    messages: list[int]

    def empty(self, count: int) -> Array:
        """Room for messages of one case."""
        return _room(self.cells, count, 1)


class Site(NamedTuple):
    """A cluster or a sepset: a member of a cohort. `ports` are the messages out of each bundle."""

    scope: OrderedScope
    cohort: Cohort
    member: int
    ports: Sequence[list[int]] = ()

    def mask(self, names: Iterable[str]) -> Mask:
        mask = 0
        for name in names:
            mask |= 1 << self.scope.index(name)
        return mask

    def potential(self, names: Sequence[str], column: Array, log_scale: float) -> Potential:
        """A stored column over some of the variables, with its axes in the order of `names`."""
        axes = sorted(map(self.scope.index, names))
        scope = tuple([self.scope[axis] for axis in axes])
        sizes = tuple([self.cohort.sizes[axis] for axis in axes])
        if (rows := self.cohort.frame.listing(self.mask(names))) is not None:
            return _listed(scope, sizes, rows, column, log_scale).reordered(names)
        potential = self.cohort.algebra.potential(scope, sizes, column, log_scale)
        return potential if len(axes) < 2 else potential.reordered(names)


class Network:
    """A problem, arranged for the kernel.

    Every scope here is in one common order, so that no message is ever transposed. Evidence that
    varies is a message from outside: `inlets` has the variables of each pool of those.
    """

    def __init__(
        self, problem: Problem, reduction: Reduction, layout: Arrangement | None = None
    ) -> None:
        self.problem, self.wiring, self.reduction = problem, problem.wiring, reduction
        self.layout, self.binding = layout or Arrangement(), Binding()
        self._sizes, self._continuous = problem.model.sizes, problem.model.continuous
        self._rank = {name: rank for rank, name in enumerate(problem.order)}
        self.sepsets = [self.ordered(sepset) for sepset in problem.sepsets]
        self.storage = problem.storage
        self._supports = {
            edge: never_empty(support.reordered(self.sepsets[edge]))
            for edge, support in self.storage.supports.items()
        }
        self.pools: list[Pool] = []
        self.inlets: dict[int, list[str]] = {}
        self._pools_by_shape: dict[object, int] = {}
        self._pools_holding: defaultdict[str, list[int]] = defaultdict(list)
        self._padded: set[int] = set()
        self._permutations: dict[tuple[int, tuple[int, ...]], Array] = {}
        self._cohorts: dict[object, Cohort] = {}
        self._open: dict[int, list[str]] = {}
        for name in self.ordered(list(problem.inlets)):
            self._open.setdefault(problem.inlets[name], []).append(name)
        count = len(self.wiring.sources)
        self.pool_of, self.slot_of, self.bundle_of = [0] * count, [0] * count, [0] * count
        self._widths = self._padded_widths()
        compact = {*self.storage.listed, *self.storage.checks}
        dense = [() if at in compact else dense_terms(own) for at, own in enumerate(problem.terms)]
        self.clusters = list(map(self._cluster, range(len(dense)), dense, _depths(dense)))
        self._allocate()
        self._starts = self._first_columns()

    @np.errstate(all="ignore")
    def with_problem(self, problem: Problem) -> "Network | None":
        """For other numbers in the terms. None if those need another arrangement."""
        network = copy(self)
        network.problem, network._permutations = problem, {}
        vars(network).pop("log_scales", None)
        pairs = enumerate(zip(problem.terms, self.problem.terms, strict=True))
        changed = [cluster for cluster, (new, old) in pairs if new is not old]
        members: defaultdict[Cohort, dict[int, Member]] = defaultdict(dict)
        dense = [problem.terms[cluster] for cluster in changed]
        # The rows of a listed cluster depend on its neighbours' zeros too.
        if (changed and not self.storage.is_dense) or any(t.form for own in dense for t in own):
            return None
        for cluster, terms, depth in zip(changed, dense, _depths(dense), strict=True):
            scope, cohort, place, _ = self.clusters[cluster]
            masks, members[cohort][place] = network._aligned(terms, _bits(scope), depth)
            if masks != cohort.factor_masks:
                return None
        twins = dict(self.binding.twins)
        for cohort, numbers in members.items():
            twins[cohort] = twins.get(cohort, cohort).twin(numbers)
            if twins[cohort].operands().masks != cohort.operands().masks:
                return None
        network.binding = Binding(twins=twins)
        return network

    @cached_property
    @np.errstate(all="ignore")
    def log_scales(self) -> Array:
        """What has been taken out of each cluster's factors, and so out of all that it sends."""
        gains = {cohort: self.binding.numbers(cohort)[1].gains for cohort in self._cohorts.values()}
        return np.array(
            [0.0 if (g := gains[site.cohort]) is None else g[site.member] for site in self.clusters]
        )

    def ordered(self, names: Sequence[str]) -> OrderedScope:
        return tuple(sorted(names, key=self._rank.__getitem__) if len(names) > 1 else names)

    def initial_state(self, cases: int = 1, pins: Mapping[str, int] = {}) -> State:
        """Every message starts as the constant 1."""
        binding = Binding(cases, self.binding.twins, pins) if cases > 1 or pins else self.binding
        cells = [pool.cells for pool in self.pools]
        for name in pins:
            for pool in self._pools_holding.get(name, ()):
                cells[pool] //= self._sizes[name]
        pools, depths = [], []
        for rows, (count, value, depth) in zip(cells, self._starts, strict=True):
            pools.append(values := _room(rows, count, cases))
            values.fill(value)
            depths.append(depth)
        for pool in self._padded:
            pools[pool][:, -cases:] = self.pools[pool].algebra.arithmetic(0).one
        return State(pools, depths, binding)

    def _first_columns(self) -> list[tuple[int, float, float]]:
        """Each pool's number of columns, what they are first filled with, and its depth."""
        starts = []
        for position, (algebra, sizes, _, messages) in enumerate(self.pools):
            value, gain = algebra.uniform(sizes)
            if position in self.inlets or self.layout.pinnable:
                # These may never be written, and so must leave out no gain.
                value, gain = algebra.arithmetic(0).one, 0.0
            count = len(self.inlets.get(position, messages)) + (position in self._padded)
            starts.append((count, value, 1 + gain / math.log(2)))
        return starts

    @np.errstate(all="ignore")
    def potential(self, message: int, column: Array, log_scale: float = 0.0) -> Potential:
        if support := self._supports.get(message >> 1):
            return _listed(support.scope, support.sizes, support.rows, column, log_scale)
        algebra, sizes, _, _ = self.pools[self.pool_of[message]]
        return algebra.potential(self.sepsets[message >> 1], sizes, column, log_scale)

    @np.errstate(all="ignore")
    def column_from(self, other: "Network", message: int, column: Array) -> Array:
        """Another network's message, as this one stores it. The two may list different rows."""
        support = self._supports.get(message >> 1)
        if not (support or message >> 1 in other._supports):
            return column
        table = other.potential(message, column)
        assert isinstance(table, Table)
        if support is None:
            return from_logs(table.logs.ravel())
        return from_logs(table.logs_at(dict(zip(support.scope, support.rows.T, strict=True))))

    def sepset_sites(self, edges: Iterable[int]) -> list[Site]:
        """A sepset's belief is that of a cluster with no factors, which hears both its messages."""
        cohorts: dict[int, Cohort] = {}
        sites = []
        for edge in edges:
            scope, pool = self.sepsets[edge], self.pool_of[2 * edge]
            (algebra, sizes, _, _), whole = self.pools[pool], (1 << len(scope)) - 1
            if support := self._supports.get(edge):
                _, masks, member, kind, frame = row_mould(scope, support, {whole: support.rows})
                cohort = kind(algebra, frame(), masks, [Bundle(whole, 2, pool, [])])
            else:
                if pool not in cohorts:
                    bundles = [Bundle(whole, 2, pool, [])]
                    cohorts[pool] = Cohort(algebra, Frame(sizes), (), bundles, self._named(scope))
                cohort, member = cohorts[pool], Member()
            sites.append(Site(scope, cohort, cohort.add(member)))
            cohort.bundles[0].incoming.append([self.slot_of[2 * edge], self._heard(2 * edge)])
        return sites

    def _cluster(self, position: int, terms: Sequence[Term], depth: float) -> Site:
        scope = self.ordered(self.problem.scopes[position])
        sizes = tuple(map(self._sizes.__getitem__, scope))
        continuous = not self._continuous.isdisjoint(scope)
        bits = _bits(scope)
        ports: dict[Mask, list[int]] = {}
        for message in self.wiring.outgoing[position]:
            mask = 0
            for name in self.sepsets[message >> 1]:
                mask |= bits[name]
            ports.setdefault(mask, []).append(message)
        if position in self._widths:
            ports[1] += [_PADDING] * (self._widths[position] - len(ports[1]))
            self._padded.add(self._pool(scope, continuous))
        mould = None if terms else self._mould(position, bits, sizes, ports)
        masks, member = (mould.masks, mould.member) if mould else self._aligned(terms, bits, depth)
        port_masks = sorted(ports)
        bundled = list(map(ports.__getitem__, port_masks))
        widths = tuple(zip(port_masks, map(len, bundled), strict=True))
        inlets = tuple(map(bits.__getitem__, self._open.get(position, ())))
        likeness = mould.key if mould else self._shared_among(terms, member)
        key = sizes, masks, widths, inlets, likeness, self._named(scope)
        if (cohort := self._cohorts.get(key)) is None:
            bundles = [
                Bundle(mask, len(sent), self._pool_along(sent[0], continuous), [])
                for mask, sent in zip(port_masks, bundled, strict=True)
            ]
            for name in self._open.get(position, ()):
                bundles.append(Bundle(bits[name], 1, self._pool((name,), False, inlet=True), []))
            kind, algebra = mould.kind if mould else Cohort, ALGEBRAS[self.reduction, continuous]
            frame = mould.frame() if mould else Frame(sizes, self.layout.small)
            cohort = self._cohorts[key] = kind(algebra, frame, masks, bundles, key[-1])
        return Site(scope, cohort, cohort.add(member), bundled)

    def _mould(
        self, cluster: int, bits: Mapping[str, Mask], sizes: Sizes, ports: dict[Mask, list[int]]
    ) -> Mould | None:
        """For a cluster that is not dense. A check also regroups its `ports`."""
        if check := self.storage.checks.get(cluster):
            terms = enumerate(self.problem.terms[cluster])
            others = [term.table for place, term in terms if place != check.place]
            line_up(ports, sum(map(bits.__getitem__, check.table.bits)), 1 << len(sizes))
            return check_mould(bits, sizes, check, others)
        if table := self.storage.listed.get(cluster):
            supports = {mask: self._supports.get(sent[0] >> 1) for mask, sent in ports.items()}
            return row_mould(
                [*bits], table, {m: s.rows if s else None for m, s in supports.items()}
            )
        return None

    def _shared_among(self, terms: Sequence[Term], member: Member) -> tuple[int, ...]:
        """A table that many clusters share gets a cohort to itself, where it need not be copied."""
        if not (shared := self.problem.shared_tables):
            return ()
        sizes = {term.values.size for term in terms if id(term.values) in shared}
        return tuple([id(values) for values in member.factors if values.size in sizes])

    def _named(self, scope: OrderedScope) -> OrderedScope:
        return scope if self.layout.pinnable else ()

    def _aligned(
        self, terms: Sequence[Term], bits: Mapping[str, int], depth: float
    ) -> tuple[tuple[Mask, ...], Member]:
        """The terms' masks, and their numbers."""
        masks, factors, log_constant, bit = [], [], 0.0, bits.__getitem__
        for term in terms:
            places = [*map(bit, term.scope)]
            if not places:
                log_value = term.algebra.log_value(term.values)
                # A zero stays a factor if it can, so that messages show the contradiction.
                if log_value > -math.inf or not self._continuous.isdisjoint(bits):
                    log_constant += log_value
                    continue
            in_order = sorted(places)
            masks.append(sum(places))
            if places == in_order:
                factors.append(np.asarray(term.values))
            else:
                factors.append(self._permuted(term, tuple(map(places.index, in_order))))
        return tuple(masks), Member(factors, log_constant, depth)

    def _permuted(self, term: Term, axes: tuple[int, ...]) -> Array:
        """Factors that share a table go on sharing it."""
        key = id(term.values), axes
        if (values := self._permutations.get(key)) is None:
            values = self._permutations[key] = term.algebra.permute(term.values, axes)
        return values

    def _padded_widths(self) -> dict[int, int]:
        """The variables' own clusters whose degree is rounded up, so that they share a batch."""
        problem, outgoing = self.problem, self.wiring.outgoing
        if 1 not in map(len, problem.scopes):
            return {}
        alike: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        # On a tree, a wave has few of a cluster's messages, and would compute all the rest in vain.
        fewest = 3 if self.wiring.can_be_exact else 1
        for cluster, scope in enumerate(problem.scopes):
            sent = outgoing[cluster]
            if len(scope) != 1 or len(sent) < fewest:
                continue
            is_bare = all(term.is_evidence for term in problem.terms[cluster])
            if is_bare and all(self.sepsets[message >> 1] for message in sent):
                alike[self._sizes[scope[0]], len(sent)].append(cluster)
        widths, widest = {}, dict[int, tuple[int, int]]()
        for (size, degree), clusters in sorted(alike.items(), reverse=True):
            width, members = widest.get(size, (degree, 0))
            waste, members = (
                (width - degree) * len(clusters) * (size or 16),
                members + len(clusters),
            )
            # Padding is picked out of a batch's results, which in a long one costs more than a job.
            if waste > _PADDING_CELLS or width * members > 2 * SMALL:
                width, members = degree, len(clusters)
            widest[size] = width, members
            if width > degree:
                widths.update(dict.fromkeys(clusters, width))
        return widths

    def _pool_along(self, message: int, continuous: bool) -> int:
        """To its pool, a listed sepset is one variable, with a state for each row."""
        scope, support = self.sepsets[message >> 1], self._supports.get(message >> 1)
        return self._pool(scope, continuous, sizes=(support.row_count,) if support else ())

    def _pool(
        self, scope: OrderedScope, continuous: bool, inlet: bool = False, sizes: Sizes = ()
    ) -> int:
        sizes = sizes or tuple(map(self._sizes.__getitem__, scope))
        shape = sizes, continuous, inlet, self._named(scope)
        if shape not in self._pools_by_shape:
            for name in shape[-1]:
                self._pools_holding[name].append(len(self.pools))
            self._pools_by_shape[shape] = len(self.pools)
            algebra = ALGEBRAS[self.reduction, continuous]
            self.pools.append(Pool(algebra, sizes, cell_count(sizes), []))
        return self._pools_by_shape[shape]

    def _heard(self, outgoing: int) -> int:
        """The column of the reply to a message.

        Over an empty sepset it may be of the other algebra. Normalised, both are just 1.
        """
        return self.slot_of[outgoing ^ 1 if self.sepsets[outgoing >> 1] else outgoing]

    def _allocate(self) -> None:
        """Messages that are computed together get adjacent columns."""
        members: defaultdict[Cohort, list[Site]] = defaultdict(list)
        for site in self.clusters:
            members[site.cohort].append(site)
        for cohort, sites in members.items():
            for batch in batches(sites):
                for position, bundle in enumerate(cohort.bundles[: len(batch[0].ports)]):
                    held = self.pools[bundle.pool].messages
                    for message in edge_by_edge(batch, position):
                        if message == _PADDING:
                            continue
                        self.pool_of[message], self.slot_of[message] = bundle.pool, len(held)
                        self.bundle_of[message] = position
                        held.append(message)
        heard = [*map(self._heard, range(len(self.slot_of))), _PADDING].__getitem__
        for cohort, sites in members.items():
            for position, bundle in enumerate(cohort.bundles):
                if position < len(sites[0].ports):
                    bundle.incoming.extend([[*map(heard, site.ports[position])] for site in sites])
                    continue
                names, [axis] = self.inlets.setdefault(bundle.pool, []), axes_of(bundle.mask)
                bundle.incoming.extend([[len(names) + place] for place in range(len(sites))])
                names += [site.scope[axis] for site in sites]


def _listed(
    scope: OrderedScope, sizes: Sizes, rows: Rows, column: Array, log_scale: float
) -> SparseTable:
    return SparseTable(scope, sizes, rows, to_logs(column), log_scale).where(column != 0)


def _bits(scope: OrderedScope) -> dict[str, int]:
    return {name: 1 << axis for axis, name in enumerate(scope)}


def _depths(clusters: Sequence[Sequence[Term]]) -> list[int]:
    depths = iter(factor_depths([term.values for terms in clusters for term in terms]))
    return [sum(islice(depths, len(terms))) for terms in clusters]


def _room(cells: int, messages: int, cases: int) -> Array:
    """A large message of one case is used alone, so its cells are kept together."""
    if cells > SMALL and cases == 1:
        return np.empty((cells, messages), order="F")
    return np.empty((cells, messages * cases))


def batches(sites: Sequence[Site]) -> list[Sequence[Site]]:
    """Members of one cohort, in the batches that are computed at once. Large tables go alone."""
    if len(sites) == 1:
        return [sites]
    cells = sites[0].cohort.cells
    size = max(1, _BATCH_CELLS // cells)
    if cells > SMALL and min(size, len(sites)) < 32:
        size = 1
    return [sites[start : start + size] for start in range(0, len(sites), size)]


def edge_by_edge(batch: Sequence[Site], bundle: int) -> list[int]:
    """A bundle's outgoing messages, in the order of the kernel's columns."""
    if len(batch) == 1:
        return batch[0].ports[bundle]
    edges = zip(*[site.ports[bundle] for site in batch], strict=True)
    return [message for edge in edges for message in edge]
