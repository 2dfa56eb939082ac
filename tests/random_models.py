"""Seeded discrete models that are hard to get right, and their answers by brute force."""

import math
import random

from sepset import Factor, Likelihood, Model, RuledOut, Variable
from tests import oracle

VALUES = {
    "ordinary": lambda chance: chance.uniform(0.1, 3),
    "ties and zeros": lambda chance: chance.choice([0, 1, 1, 1, 2, 2]),
    "extreme": lambda chance: chance.choice([0, *[1] * 9]) * 10.0 ** chance.randint(-300, 300),
}


def random_model(seed, values="ordinary", *, forest=False, most=6):
    """With one-state and lone variables, constants, shared scopes and every kind of evidence."""
    chance = random.Random(seed)
    sizes = {f"v{i}": chance.choice([1, 2, 2, 2, 3]) for i in range(chance.randint(1, most))}
    names = list(sizes)
    scopes = [chance.sample(names, chance.randint(0, 1)) for _ in names]
    if forest:
        reached = 1
        while reached < len(names):
            new = names[reached : reached + chance.randint(1, 2)]
            scopes.append(chance.sample(names[:reached], chance.random() < 0.85) + new)
            chance.shuffle(scopes[-1])
            reached += len(new)
    else:
        scopes += [chance.sample(names, min(len(names), chance.randint(2, 3))) for _ in names]
    factors = [
        Factor(f"f{i}", s, [VALUES[values](chance) for _ in range(math.prod(map(sizes.get, s)))])
        for i, s in enumerate(scopes)
    ]
    evidence = {name: _observation(chance, sizes[name]) for name in names if chance.random() < 0.25}
    return Model([Variable(name, size) for name, size in sizes.items()], factors, evidence)


def _observation(chance, size):
    state = str(chance.randrange(size))
    weights = tuple(chance.choice([0, 0.5, 2, 3]) for _ in range(size))
    return chance.choice(
        [state, state, RuledOut((state,) if size > 1 else ()), Likelihood(weights)]
    )


def plain(model):
    """The model as the oracle reads it, with weak evidence written as factors."""
    factors = [{"scope": f.scope, "values": f.values.ravel().tolist()} for f in model.factors]
    for name, seen in model.evidence.items():
        if isinstance(seen, Likelihood):
            factors.append({"scope": [name], "values": seen.weights})
        elif isinstance(seen, RuledOut):
            allowed = [int(state not in seen.states) for state in model.variable(name).states]
            factors.append({"scope": [name], "values": allowed})
    return {
        "variables": [{"name": v.name, "states": v.states} for v in model.variables],
        "factors": factors,
        "evidence": {name: seen for name, seen in model.evidence.items() if isinstance(seen, str)},
    }


def log10(fraction):
    return math.log10(fraction.numerator) - math.log10(fraction.denominator)


class Truth:
    def __init__(self, model):
        self.model = model
        self.weights = list(oracle.weights(plain(model)))
        self.z = sum(weight for _, weight in self.weights)
        self.best = max(weight for _, weight in self.weights)

    def joint(self, names):
        """Each combination of states' positions, and its probability."""
        totals = {}
        for assignment, weight in self.weights:
            cell = tuple(self.model.variable(name).index(assignment[name]) for name in names)
            totals[cell] = totals.get(cell, 0) + weight
        return {cell: float(total / self.z) for cell, total in totals.items()}

    def marginal(self, name):
        joint = self.joint([name])
        return [joint.get((state,), 0.0) for state in range(self.model.sizes[name])]

    def weight(self, assignment):
        return next(weight for states, weight in self.weights if states == assignment)
