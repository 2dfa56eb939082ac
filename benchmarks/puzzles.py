"""Constraint problems that a dense junction tree can't solve."""

import random
from itertools import combinations

HARDEST_SUDOKUS = (
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..",
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....",
    ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
)
"""Inkala's of 2012, AI Escargot, Golden Nugget, Platinum Blonde and Easter Monster."""

SEVENTEEN_CLUES = (
    ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6...",
    ".......1.4.........2...........5.6.4..8...3....1.9....3..4..2...5.1........8.7...",
    ".......12....35......6...7.7.....3.....4..8..1...........12.....8.....4..5....6..",
    ".......12..36..........7...41..2.......5..3..7.....6..28.....4....3..5...........",
    "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9",
)


def planar_borders(count: int, seed: int) -> list[tuple[int, int]]:
    """A planar map with every border that it could have.

    Each new region goes where three meet. Borders are then flipped, to even out the neighbours.
    """
    chance, corners = random.Random(seed), [frozenset(range(3))] * 2
    for region in range(3, count):
        old = corners.pop(chance.randrange(len(corners)))
        corners += [frozenset((*pair, region)) for pair in combinations(sorted(old), 2)]
    ends: dict[frozenset[int], set[int]] = {}
    near: dict[int, set[int]] = {region: set() for region in range(count)}
    for corner in corners:
        for region in corner:
            ends.setdefault(corner - {region}, set()).add(region)
            near[region] |= corner - {region}
    for _ in range(30 * count):
        a = chance.randrange(count)
        b = chance.choice(sorted(near[a]))
        c, d = sorted(ends[frozenset((a, b))])
        if d in near[c] or len(near[a]) + len(near[b]) <= len(near[c]) + len(near[d]):
            continue
        ends[frozenset((c, d))] = {a, b}
        del ends[frozenset((a, b))]
        for x, y in (a, b), (b, a):
            near[x].remove(y)
            for z, w in (c, d), (d, c):
                ends[frozenset((x, z))] ^= {y, w}
                near[z].add(w)
    return [(a, b) for a in near for b in sorted(near[a]) if a < b]
