"""Seeded models for the engine's benchmarks. They need only numpy, so they run in the page too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sepset import Factor, Model, Variable
from sepset.generators.chains import kalman_chain


def _random_tables(sizes: Mapping[str, int], scopes: Iterable[Sequence[str]]) -> Model:
    """A table of its own for each variable and each scope, weak enough for loops to converge."""
    chance = np.random.default_rng(0)
    factors = [
        Factor(f"f{number}", scope, np.exp(chance.normal(0, 0.5, [sizes[name] for name in scope])))
        for number, scope in enumerate([*([name] for name in sizes), *scopes])
    ]
    return Model([Variable(name, size) for name, size in sizes.items()], factors)


def grid(side: int, states: int = 2) -> Model:
    rows = [[f"x{row}_{column}" for column in range(side)] for row in range(side)]
    pairs = [pair for line in [*rows, *zip(*rows, strict=True)] for pair in pairwise(line)]
    return _random_tables({name: states for row in rows for name in row}, pairs)


def chain(length: int) -> Model:
    sizes = {f"x{step}": 2 for step in range(length)}
    return _random_tables(sizes, pairwise(sizes))


def hub(degree: int) -> Model:
    spokes = {f"x{spoke}": 2 for spoke in range(degree)}
    return _random_tables({"hub": 2, **spokes}, [("hub", spoke) for spoke in spokes])


def irregular(count: int) -> Model:
    """Two to five states, factors of two or three variables, and a long tail of degrees."""
    chance = np.random.default_rng(1)
    sizes = {f"x{number}": int(chance.integers(2, 6)) for number in range(count)}
    popularity = 1 / np.sqrt(np.arange(count) + 10)
    popularity /= popularity.sum()
    arities = chance.choice([2, 2, 3], count * 3 // 2)
    picks = [chance.choice(count, arity, replace=False, p=popularity) for arity in arities]
    # PGMax takes only one factor over any set of variables.
    distinct = {frozenset(pick.tolist()): pick for pick in picks}.values()
    return _random_tables(sizes, [[f"x{number}" for number in pick] for pick in distinct])


def ldpc(bits: int, noise: float) -> Model:
    """Gallager's (3, 6) code, with the zero word sent over a Gaussian channel."""
    chance = np.random.default_rng(2)
    names = [f"x{bit}" for bit in range(bits)]
    ratios = 2 * chance.normal(1, noise, bits) / noise**2
    factors = [Factor(f"y{i}", [names[i]], [1, np.exp(-ratio)]) for i, ratio in enumerate(ratios)]
    even = 1 - np.indices([2] * 6).sum(axis=0) % 2
    checks = np.concatenate([chance.permutation(bits).reshape(-1, 6) for _ in range(3)])
    factors += [Factor(f"c{i}", [names[bit] for bit in row], even) for i, row in enumerate(checks)]
    return Model(map(Variable, names), factors)


def gaussian_chain(steps: int) -> Model:
    return kalman_chain(np.random.default_rng(3).normal(size=steps).cumsum().tolist()).model


LOOPY: Mapping[str, Callable[[], Model]] = {
    "30x30 binary grid": lambda: grid(30),
    "100x100 binary grid": lambda: grid(100),
    "30x30 grid, 16 states": lambda: grid(30, 16),
    "LDPC word that decodes": lambda: ldpc(1008, noise=0.8),
    "LDPC word that does not": lambda: ldpc(1008, noise=1.0),
    "irregular, 1,000 variables": lambda: irregular(1000),
}


def forward_samples(network: Model, count: int) -> dict[str, NDArray[np.intp]]:
    """Each variable's state in so many draws from a Bayesian network."""
    chance = np.random.default_rng(4)
    tables = {f.child: f for f in network.factors if isinstance(f, Factor) and f.child}
    parents = {child: [n for n in table.scope if n != child] for child, table in tables.items()}
    samples: dict[str, NDArray[np.intp]] = {}
    for child in TopologicalSorter(parents).static_order():
        values = tables[child].reordered([*parents[child], child]).values
        rows = values[tuple(samples[name] for name in parents[child])].cumsum(-1)
        samples[child] = (chance.random((count, 1)) * rows[..., -1:] >= rows).sum(-1)
    return samples


def sampled_evidence(network: Model) -> dict[str, str]:
    """A Bayesian network's leaves, up to eight of them, as one forward sample has them."""
    inner = {name for f in network.factors for name in f.scope if name != f.child}
    seen = np.random.default_rng(4).permutation(sorted(network.sizes.keys() - inner))[:8].tolist()
    sample = forward_samples(network, 1)
    return {name: network.variable(name).states[sample[name][0]] for name in seen}


def sampled_cases(network: Model, count: int) -> list[dict[str, str]]:
    """Forward samples, of each of which another quarter of the variables is observed."""
    chance, samples = np.random.default_rng(5), forward_samples(network, count)
    variables, seen = network.variables, round(len(network.variables) / 4)
    chosen = (
        [variables[v] for v in chance.permutation(len(variables))[:seen]] for _ in range(count)
    )
    return [{v.name: v.states[samples[v.name][row]] for v in vs} for row, vs in enumerate(chosen)]
