"""A better order of elimination, by simulated annealing (Kalachev, Panteleev and Yung).

An order is a binary tree of products, with the factors as its leaves. Above each node is a
separator: the variables that occur both under it and elsewhere. One move turns (a · b) · c into
(a · c) · b, which changes a single separator, and so takes a microsecond to judge.
"""

import math
import random
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence

_BITS_PER_DOUBLING = 2
"""A set of variables is an integer, in which each has more bits the more states it has."""
_CELLS = [2 ** (bits / _BITS_PER_DOUBLING) for bits in range(1000 * _BITS_PER_DOUBLING)]
_FIRST_COLDNESS, _LAST_COLDNESS = 2.0, 14.0
"""A move that makes two products r times as costly is taken with probability r^−coldness."""
_MOVES_PER_SLICE = 10_000


class ProductTree:
    """The products that an order makes of some scopes, whose variables it must all name."""

    def __init__(
        self, sizes: Mapping[str, int], scopes: Sequence[Collection[str]], order: Sequence[str]
    ) -> None:
        self._bits = _bit_fields(sizes, order)
        self._leaves = len(scopes)
        self._operands = [(-1, -1)] * len(scopes)
        self._roots: list[int] = []
        below = [sum([self._bits[name] for name in scope]) for scope in scopes]
        self._multiply_in_order(below)
        elsewhere = [0] * len(below)
        for node in reversed(self._products):
            one, other = self._operands[node]
            elsewhere[one] = elsewhere[node] | below[other]
            elsewhere[other] = elsewhere[node] | below[one]
        self._separators = [inner & outer for inner, outer in zip(below, elsewhere, strict=True)]

    def order(self) -> list[str]:
        """A variable goes at the lowest product that has all of its factors."""
        separators, waiting, backwards = self._separators, self._roots.copy(), list[str]()
        names = {field.bit_length(): name for name, field in self._bits.items()}
        while waiting:
            if (node := waiting.pop()) >= self._leaves:
                one, other = self._operands[node]
                waiting += one, other
                done = (separators[one] | separators[other]) & ~separators[node]
                while done:
                    backwards.append(name := names[done.bit_length()])
                    done ^= self._bits[name]
        shared = set(backwards)
        return [name for name in self._bits if name not in shared] + backwards[::-1]

    def annealing(self, moves: int, seed: int) -> Generator[None, None, None]:
        """Cool the tree over this many moves, and leave it as the cheapest that it has been."""
        cells = [0.0] * self._leaves + [
            _CELLS[(self._separators[one] | self._separators[other]).bit_count()]
            for one, other in self._operands[self._leaves :]
        ]
        lowest, best = sum(cells), (self._operands.copy(), self._separators.copy())
        count, chance = len(self._products) or moves, random.Random(seed)
        for made in range(0, moves, count):
            coldness = _FIRST_COLDNESS + (_LAST_COLDNESS - _FIRST_COLDNESS) * made / moves
            self._try_each_product(cells, 1 / coldness, chance)
            if (total := sum(cells)) < lowest:
                lowest, best = total, (self._operands.copy(), self._separators.copy())
            if made % _MOVES_PER_SLICE < count:
                yield
        self._operands, self._separators = best

    @property
    def _products(self) -> range:
        return range(self._leaves, len(self._operands))

    def _try_each_product(self, cells: list[float], heat: float, chance: random.Random) -> None:
        operands, separators, leaves = self._operands, self._separators, self._leaves
        uniform = chance.random
        for outer in self._products:
            inner, c = operands[outer]
            if inner < leaves or (c >= leaves and uniform() < 0.5):
                inner, c = c, inner
                if inner < leaves:
                    continue
            a, b = operands[inner]
            if uniform() < 0.5:
                a, b = b, a
            joined = separators[a] | separators[c]
            separator = joined & (separators[b] | separators[outer])
            first = _CELLS[joined.bit_count()]
            second = _CELLS[(separator | separators[b]).bit_count()]
            gain = (cells[inner] + cells[outer]) / (first + second)
            if gain >= 1 or uniform() ** heat < gain:
                operands[inner], operands[outer] = (a, c), (inner, b)
                separators[inner], cells[inner], cells[outer] = separator, first, second

    def _multiply_in_order(self, below: list[int]) -> None:
        """Bucket elimination. `below` gains the variables that are under each new node."""
        buckets: dict[int, list[tuple[int, int]]] = {}

        def put(node: int, scope: int) -> None:
            # The lowest bit of a scope is that of its first variable to go.
            buckets.setdefault(scope & -scope, []).append((node, scope))

        for leaf, scope in enumerate(below):
            put(leaf, scope)
        for field in self._bits.values():
            bucket = buckets.pop(field & -field)
            (product, scope), *others = sorted(bucket, key=lambda entry: entry[1].bit_count())
            for node, more in others:
                self._operands.append((product, node))
                below.append(below[product] | below[node])
                product, scope = len(below) - 1, scope | more
            put(product, scope ^ field)
        self._roots = [node for node, _ in buckets.get(0, ())]


def _bit_fields(sizes: Mapping[str, int], order: Iterable[str]) -> dict[str, int]:
    fields, used = {}, 0
    for name in order:
        width = max(1, round(_BITS_PER_DOUBLING * math.log2(sizes[name])))
        fields[name] = (2**width - 1) << used
        used += width
    return fields
