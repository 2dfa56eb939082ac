"""Somebody's own sum-product on a factor graph, with a mistake to order. It uses no engine code."""

from itertools import product
from math import prod

MISTAKES = ("echo", "wrong-variable", "transposed", "missing")

TRIANGLE = {
    "format": "sepset",
    "version": 1,
    "variables": [{"name": name, "states": ["0", "1"]} for name in "ABC"],
    "factors": [
        {"name": "prior", "scope": ["A"], "values": [3, 1]},
        {"name": "ab", "scope": ["A", "B"], "values": [1, 5, 2, 9]},
        {"name": "bc", "scope": ["B", "C"], "values": [7, 1, 3, 4]},
        {"name": "ca", "scope": ["C", "A"], "values": [2, 6, 1, 11]},
    ],
}


def messages(model, mistake=None, start=0, sweeps=3, *, flooding=False):
    """Rows of (sweep, from, to, values). Factors make the mistake from row `start` on."""
    sizes = {variable["name"]: len(variable["states"]) for variable in model["variables"]}
    factors = {factor["name"]: factor for factor in model["factors"]}
    order = [way for f in factors for v in factors[f]["scope"] for way in ((v, f), (f, v))]
    sent = {(a, b): [1.0] * sizes[a if a in sizes else b] for a, b in order}
    rows = []
    for sweep in range(sweeps):
        read = dict(sent) if flooding else sent
        for source, target in order:
            if source in sizes:
                heard = [m for (a, b), m in read.items() if b == source and a != target]
                values = [prod(m[state] for m in heard) for state in range(sizes[source])]
            else:
                slip = mistake if len(rows) >= start else None
                values = _from_factor(factors[source], target, sizes, read, slip)
            sent[source, target] = [value / sum(values) for value in values]
            rows.append((sweep, source, target, sent[source, target]))
    return rows


def _from_factor(factor, target, sizes, read, mistake):
    scope = factor["scope"]
    kept = scope[scope.index(target) - 1] if mistake == "wrong-variable" else target
    axes = scope[::-1] if mistake == "transposed" else scope
    totals = [0.0] * sizes[kept]
    for value, cell in zip(
        factor["values"], product(*(range(sizes[v]) for v in axes)), strict=True
    ):
        state = dict(zip(axes, cell, strict=True))
        heard = [
            read[v, factor["name"]][state[v]] for v in scope if v != target or mistake == "echo"
        ]
        totals[state[kept]] += prod(heard) * (1 if mistake == "missing" else value)
    return totals


def as_csv(rows, form="{!r}"):
    lines = [
        ",".join([source, target, *map(form.format, values)]) for _, source, target, values in rows
    ]
    return "\n".join(["from,to,values", *lines]) + "\n"
