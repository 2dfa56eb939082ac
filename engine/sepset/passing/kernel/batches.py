"""The update rule, for a batch of clusters of one shape. Beliefs come from the same code.

δ(i→j) = reduce over Cᵢ ∖ Sᵢⱼ of  ψᵢ · ∏ δ(k→i), over the neighbours k other than j
βᵢ     = ψᵢ · ∏ δ(k→i), over all of them
"""

from collections.abc import Sequence

import numpy as np

from sepset.model import Array
from sepset.passing.kernel.algebra import Arithmetic, Embedded
from sepset.passing.kernel.cohorts import Binding, Cohort
from sepset.passing.kernel.contraction import UNUSED, Want
from sepset.passing.kernel.state import Index, State, columns, index_of


class _Bound:
    """A job's share of a binding: its members' factors, with a column for each case."""

    __slots__ = "binding", "count", "depth", "factors", "frame", "loaded"

    def __init__(self, binding: Binding, cohort: Cohort, members: list[int], index: Index) -> None:
        self.frame, (_, factors, self.depth, _) = binding.numbers(cohort)
        if len(cohort.members) > 1:
            if binding.cases > 1 and len(members) > 1 and any(f.shape[-1] > 1 for f in factors):
                index = np.repeat(members, binding.cases)
            factors = [cohort.algebra.members(values, index) for values in factors]
        self.binding, self.factors, self.count = binding, factors, len(members) * binding.cases
        self.loaded: dict[Arithmetic, list[Embedded]] = {}


class Job:
    """What is wanted of some members of a cohort, ready to compute from any state.

    A bundle's batch is (members × cases,), or (width, members × cases) if it is wide. For a state
    that is laid out otherwise than the network's, `heard` has each bundle's columns, edge by edge.
    """

    def __init__(
        self,
        cohort: Cohort,
        members: list[int],
        wants: tuple[Want, ...],
        heard: Sequence[Index] = (),
    ) -> None:
        self._cohort, self._members, self._index = cohort, members, index_of(members)
        self._algebra, self._plan = cohort.algebra, cohort.plan(wants)
        self._fastest, self._unread = cohort.algebra.arithmetic(0), [UNUSED] * len(cohort.bundles)
        self._bound: _Bound | None = None
        self._reads, rows = [], self._plan.rows
        for position, (mask, width, pool, incoming) in enumerate(cohort.bundles):
            if width > 1 or self._plan.reads(position):
                if heard:
                    slots = heard[position]
                elif len(members) == 1:
                    slots = index_of(incoming[members[0]])
                else:
                    slots = index_of([incoming[m][edge] for edge in range(width) for m in members])
                self._reads.append((position, mask, width, pool, slots, rows.get(position, width)))
        self._results = list(zip(wants, self._plan.results, strict=True))

    def compute(self, state: State) -> tuple[Arithmetic, list[Array]]:
        """The arithmetic used, and for each want its columns, not yet normalised.

        There is a column per member and case. If a bundle is left out, those are per edge.
        """
        bound = self._bound
        if bound is None or bound.binding is not state.binding:
            bound = self._bound = _Bound(state.binding, self._cohort, self._members, self._index)
        arithmetic, depth, depths = self._fastest, bound.depth, state.depths
        for _, _, _, pool, _, times in self._reads:
            depth += times * depths[pool]
        if depth > arithmetic.deepest:
            arithmetic = self._arithmetic(state, bound)
        registers, wide = self._load(state.pools, bound, arithmetic)
        self._plan.execute(arithmetic, registers)
        results = []
        for (mask, without), register in self._results:
            values = None if register is None else registers[register]
            batch: tuple[int, ...] = (bound.count,)
            if without in wide:
                edges, batch = wide[without]
                if without not in self._plan.rows:
                    values = arithmetic.all_but_one(edges, values)
            elif values is None:
                values = arithmetic.unit
            results.append(self._algebra.extract(bound.frame, mask, values, batch))
        return arithmetic, results

    def _arithmetic(self, state: State, bound: _Bound) -> Arithmetic:
        """One that can hold the product. This looks at the messages, as their pools leave doubt."""
        depth, (pools, _, binding), deepest = bound.depth, state, self._fastest.deepest
        for _, _, _, pool, slots, times in self._reads:
            if depth <= deepest:
                depth += times * self._algebra.depth(columns(pools[pool], slots, binding.cases))
        arithmetic = self._algebra.arithmetic(depth)
        if arithmetic not in bound.loaded:
            bound.loaded[arithmetic] = list(map(arithmetic.load, bound.factors))
        return arithmetic

    def _load(
        self, pools: list[Array], bound: _Bound, arithmetic: Arithmetic
    ) -> tuple[list[Embedded], dict[int | None, tuple[Embedded, tuple[int, int]]]]:
        """The operands, and the wide bundles with their batches. Their operands are products."""
        is_fastest, embed = arithmetic is self._fastest, self._algebra.embed
        registers = self._unread + (bound.factors if is_fastest else bound.loaded[arithmetic])
        frame, count, cases = bound.frame, bound.count, bound.binding.cases
        wide: dict[int | None, tuple[Embedded, tuple[int, int]]] = {}
        for position, mask, width, pool, slots, _ in self._reads:
            values = columns(pools[pool], slots, cases)
            if not is_fastest:
                values = arithmetic.load(values)
            if width == 1:
                registers[position] = embed(frame, mask, values, (count,))
                continue
            values = embed(frame, mask, values, (width, count))
            wide[position] = values, (width, count)
            if position in self._plan.rows:
                registers[position] = values
            elif self._plan.reads(position):
                registers[position] = arithmetic.product(values)
        return registers, wide
