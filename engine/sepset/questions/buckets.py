"""Variable elimination, for a question so small that planning a run would be most of its cost.

Each table waits in the bucket of its first variable to go. A bucket's product, with that variable
summed or maximised out, goes on to a later bucket. So nothing is passed back.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sepset.builders.elimination import InteractionGraph
from sepset.model import Factor, Model, Table
from sepset.model.potentials import product_over
from sepset.model.variable import state_weights
from sepset.passing.problem import observed_states

MOST_VARIABLES = 500
_CELLS_PER_VARIABLE = 4000
"""Beyond these, the kernel's batches and plain numbers repay its planning."""
_CELLS_AT_ONCE = 256
_CELL_BYTES = 80


class Emptied(NamedTuple):
    """What is `left` over the kept variables, each bucket's product, and the states put in."""

    left: Table
    products: Sequence[Table]
    fixed: Mapping[str, int]

    def traced_back(self) -> dict[str, int]:
        """After maximising them all out, the positions of the best states."""
        chosen = dict(self.fixed)
        for table in reversed(self.products):
            chosen.update(table.given(chosen).peak())
        return chosen


def eliminated(model: Model, kept: Sequence[str], reduction: str, memory: int) -> Emptied | None:
    """None leaves it to a run: it is not small and dense, or it needs a contradiction's verdict."""
    is_plain = all(isinstance(factor, Factor) for factor in model.factors)
    if not (is_plain and 0 < len(model.sizes) <= MOST_VARIABLES and min(model.sizes.values()) > 1):
        return None
    fixed = {name: state for name, state in observed_states(model).items() if name not in kept}
    sizes = {name: size for name, size in model.sizes.items() if name not in fixed}
    tables = _tables(model, fixed)
    room = min(_CELLS_PER_VARIABLE * (len(sizes) + 1), memory // _CELL_BYTES)
    if (order := _order(sizes, [table.scope for table in tables], kept, room)) is None:
        return None
    last, turns = len(order), {name: turn for turn, name in enumerate(order)}
    buckets, products = [list[Table]() for _ in range(last + 1)], list[Table]()

    def put(table: Table) -> None:
        buckets[min([turns.get(name, last) for name in table.scope], default=last)].append(table)

    for table in tables:
        put(table)
    for name, bucket in zip(order, buckets, strict=False):
        first, *others = bucket or [Table((name,), np.zeros(sizes[name]))]
        products.append(whole := first.times(others) if others else first)
        put(whole.marginal([other for other in whole.scope if other != name], reduction))
    rest = product_over({n: size for n, size in sizes.items() if n not in turns}, buckets[last])
    left = rest.marginal(kept, reduction)
    return None if left.is_zero else Emptied(left, [*products, rest], fixed)


@np.errstate(divide="ignore")
def _tables(model: Model, fixed: Mapping[str, int]) -> list[Table]:
    """The factors with the fixed states put in, and the rest of the evidence."""
    tables = [factor.potential for factor in model.tables]
    return [t if fixed.keys().isdisjoint(t.scope) else t.given(fixed) for t in tables] + [
        Table((name,), np.log(state_weights(model.variable(name), seen)))
        for name, seen in model.evidence.items()
        if name not in fixed
    ]


def _order(
    sizes: Mapping[str, int], scopes: Sequence[Sequence[str]], kept: Collection[str], room: int
) -> list[str] | None:
    """Those that go one by one. The last few are multiplied out with the kept ones."""
    order, cells_left = list[str](), math.prod(sizes.values())
    few = max(_CELLS_AT_ONCE, math.prod([sizes[name] for name in kept]))
    if few < cells_left and few <= room:
        stages = dict.fromkeys(kept, 1)
        for step in InteractionGraph(sizes, scopes, stages=stages).eliminations():
            order.append(step.variable)
            cells_left //= sizes[step.variable]
            room -= math.prod([sizes[name] for name in step.clique])
            if cells_left <= few or room < 0:
                break
    return order if cells_left <= room else None
