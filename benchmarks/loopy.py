"""New likelihoods on every variable, 50 flooding sweeps, and marginals out, against PGMax.

    python -m benchmarks.loopy [WORD ...]

Words choose among the models. Each side's first call, with our planning and PGMax's compilation,
is timed apart. Ours is timed as `solve_many` on one row of likelihoods, as `solve` on a mapping of
`Likelihood`s, and per case for 16 rows. PGMax works in single precision and leaves out a table's
zeros. We work in double precision, and also take residuals and log Z. Without PGMax, as in the
page, only our times are printed.
"""

from benchmarks.timing import best_seconds, seconds, summary  # isort: skip

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import sepset
from benchmarks.workloads import LOOPY

SWEEPS, ROWS = 50, 16


def peer(model: Any, likelihoods: Mapping[str, Any]) -> Callable[[], Any]:
    """All that PGMax does is compiled as one function, from log-likelihoods to marginals."""
    import jax
    from pgmax import fgraph, fgroup, infer, vgroup

    sizes = np.array(list(model.sizes.values()))
    group = vgroup.NDVarArray(num_states=sizes, shape=sizes.shape)
    place = {name: position for position, name in enumerate(model.sizes)}
    unary, alike = np.zeros((len(sizes), sizes.max())), defaultdict(list)
    for name, weights in likelihoods.items():
        unary[place[name], : len(weights)] = np.log(weights)
    for factor in model.factors:
        alike[factor.values.shape, (factor.values > 0).tobytes()].append(factor)
    graph = fgraph.FactorGraph(variable_groups=group)
    for factors in alike.values():
        allowed = factors[0].values > 0
        scopes = [[group[place[name]] for name in factor.scope] for factor in factors]
        logs = np.log([factor.values[allowed] for factor in factors])
        graph.add_factors(fgroup.EnumFactorGroup(scopes, np.argwhere(allowed), logs))
    engine = infer.build_inferer(graph.bp_state, backend="bp")

    @jax.jit
    def marginals(evidence: Any) -> Any:
        start = engine.init(evidence_updates={group: evidence})
        end = engine.run(start, num_iters=SWEEPS, damping=0.0, temperature=1.0)
        return infer.get_marginals(engine.get_beliefs(end))[group]

    return lambda: np.asarray(marginals(unary))


def compare(name: str, whole: sepset.Model) -> float | None:
    """The model's factors of one variable are the likelihoods."""
    likelihoods = {f.scope[0]: f.table.values for f in whole.factors if len(f.scope) == 1}
    model = replace(whole, factors=tuple(f for f in whole.factors if len(f.scope) > 1))
    solver = sepset.Solver(model, "bethe", schedule="flooding", max_sweeps=SWEEPS, tolerance=0)
    jobs: list[Callable[[], Any]] = [
        partial(solver.solve_many, {v: row[None] for v, row in likelihoods.items()}),
        partial(solver.solve, {v: sepset.Likelihood(row) for v, row in likelihoods.items()}),
        partial(solver.solve_many, {v: np.tile(row, (ROWS, 1)) for v, row in likelihoods.items()}),
    ]
    firsts = [seconds(jobs[0])]
    answers = jobs[0]()
    if find_spec("pgmax"):
        firsts.append(seconds(lambda: (jobs.append(peer(model, likelihoods)), jobs[-1]())))
        for [found], expected in zip(answers.marginals.values(), jobs[-1](), strict=True):
            np.testing.assert_allclose(found, expected[: len(found)], atol=1e-4)
    row, mapping, rows, *theirs = best_seconds(*jobs)
    times = [firsts[0], row, mapping, rows / ROWS, *firsts[1:], *theirs]
    line = f"{name:<28}{answers.sweeps[0]:>7}" + "".join(f"{1000 * time:>9.1f}" for time in times)
    print(line + "".join(f"{time / row:>7.2f}" for time in theirs), flush=True)
    return theirs[0] / row if theirs else None


def main(words: list[str]) -> None:
    headings = "first", "row", "mapping", f"of {ROWS}", "PGMax", "again"
    print(f"{'ms':<28}{'sweeps':>7}{''.join(f'{heading:>9}' for heading in headings)}{'ratio':>7}")
    chosen = [name for name in LOOPY if any(word in name for word in words)] or LOOPY
    if ratios := [ratio for name in chosen if (ratio := compare(name, LOOPY[name]()))]:
        print(summary(ratios))


if __name__ == "__main__":
    main(sys.argv[1:])
