"""A reused `Solver` on changing evidence, against the faster of pyAgrum's two reused engines.

    python -m benchmarks.planned FOLDER [one | many | target ...] [NETWORK ...]

The folder has bnlearn's BIF files. In each case, another quarter of the variables is observed.
"one" is all marginals, a case at a time. "many" is 1,000 cases in one call, planning included;
pyAgrum, whose time per case is constant, gets only the first few. "target" is
one variable's marginal, averaged over three variables. Both sides take evidence and give arrays.
Without pyAgrum, as in the page, only our times are printed.
"""

from benchmarks.timing import best_seconds, print_against_pyagrum, seconds  # isort: skip

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

import sepset
from benchmarks.exact import NETWORKS, peer_network
from benchmarks.workloads import sampled_cases

Case: TypeAlias = Mapping[str, str]
Times: TypeAlias = list[float]
"""Seconds per case: ours, and then each peer's."""


def peers(
    model: sepset.Model, cases: Sequence[Case], names: Sequence[str]
) -> list[Callable[[], Any]]:
    if not find_spec("pyagrum"):
        return []
    import pyagrum

    network = peer_network(model)
    coded = [{n: model.variable(n).index(state) for n, state in case.items()} for case in cases]

    def marginals(engine: Any) -> list[list[Any]]:
        found = []
        for case in coded:
            engine.setEvidence(case)
            engine.makeInference()
            found.append([engine.posterior(name).toarray() for name in names])
        return found

    engines = [pyagrum.LazyPropagation(network), pyagrum.ShaferShenoyInference(network)]
    for engine in engines if len(names) == 1 else ():
        engine.setTargets(set(names))
    return [partial(marginals, engine) for engine in engines]


def raced(ours: Callable[[], Any], theirs: list[Callable[[], Any]], patience: float) -> Times:
    """A job that takes seconds is timed just once."""
    answers: list[Any] = []
    first = seconds(lambda: answers.extend(ours()))
    for peer in theirs[:1]:
        for found, expected in zip(answers, peer(), strict=False):
            np.testing.assert_allclose(np.concatenate(found), np.concatenate(expected), atol=1e-5)
    if first > 2 and patience:
        return [first, *best_seconds(*theirs, patience=0)]
    return best_seconds(ours, *theirs, patience=patience)


def few_cases(model: sepset.Model) -> int:
    return 6 if len(model.variables) > 200 else 30


def singly(model: sepset.Model, targets: Sequence[str] | None = None) -> Times:
    cases, solver = sampled_cases(model, few_cases(model)), sepset.Solver(model, targets=targets)

    def ours() -> list[list[Any]]:
        return [list(solver.solve(case).marginals.values()) for case in cases]

    times = raced(ours, peers(model, cases, targets or list(model.sizes)), 0)
    return [time / len(cases) for time in times]


def one_target(model: sepset.Model) -> Times:
    names = list(model.sizes)
    times = [singly(model, [names[len(names) * sixths // 6]]) for sixths in (1, 3, 5)]
    return list(np.mean(times, axis=0))


def together(model: sepset.Model) -> Times:
    cases, few = sampled_cases(model, 1000), few_cases(model)
    columns = {name: [case.get(name) for case in cases] for name in model.sizes}

    def ours() -> Any:
        marginals = sepset.Solver(model).solve_many(columns).marginals
        return islice(zip(*marginals.values(), strict=True), few)

    time, *others = raced(ours, peers(model, cases[:few], list(model.sizes)), 0.2)
    return [time / len(cases), *(other / few for other in others)]


JOBS: Mapping[str, Callable[[sepset.Model], Times]] = {
    "one": singly,
    "many": together,
    "target": one_target,
}


def main(folder: Path, words: list[str]) -> None:
    names = [word for word in words if word not in JOBS] or NETWORKS
    models = {name: sepset.load(next(folder.glob(f"{name}.bif*"))) for name in names}
    for job in [word for word in words if word in JOBS] or JOBS:
        print_against_pyagrum(job, ((name, JOBS[job](model)) for name, model in models.items()))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
