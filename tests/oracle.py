"""Brute force over every assignment, in exact rationals. It shares no code with the engine.

It reads a model in the shape of the native file, as plain dicts and lists.
"""

import json
from fractions import Fraction
from itertools import product
from pathlib import Path

CASES = Path(__file__).parent / "cases"


def case(name):
    return json.loads((CASES / f"{name}.sepset.json").read_text(encoding="utf-8"))


def weights(model):
    """Each assignment that agrees with the evidence, and its product of factors."""
    states = {variable["name"]: variable["states"] for variable in model["variables"]}
    evidence = model.get("evidence", {})
    for choice in product(*states.values()):
        assignment = dict(zip(states, choice, strict=True))
        if any(assignment[name] != state for name, state in evidence.items()):
            continue
        weight = Fraction(1)
        for factor in model["factors"]:
            cell = 0
            for name in factor["scope"]:
                cell = cell * len(states[name]) + states[name].index(assignment[name])
            weight *= Fraction(factor["values"][cell])
        yield assignment, weight


def marginals(model):
    totals = {v["name"]: dict.fromkeys(v["states"], Fraction(0)) for v in model["variables"]}
    for assignment, weight in weights(model):
        for name, state in assignment.items():
            totals[name][state] += weight
    return {
        name: [float(weight / sum(row.values())) for weight in row.values()]
        for name, row in totals.items()
    }
