"""A first solve of Bayesian networks, against the faster of pyAgrum's two exact engines.

    python -m benchmarks.exact FOLDER [NETWORK ...]

The folder has bnlearn's BIF files. Both sides start from a loaded model, and order, plan and
solve on one thread. Without pyAgrum, as in the page, only our times are printed.
"""

from benchmarks.timing import best_seconds, print_against_pyagrum  # isort: skip

import sys
from collections.abc import Callable, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import sepset
from benchmarks.workloads import sampled_evidence

NETWORKS = (
    *("cancer", "earthquake", "survey", "asia", "child", "water", "alarm", "barley"),
    *("hailfinder", "hepar2", "pathfinder", "andes", "diabetes", "pigs"),
    *("munin2", "munin4", "munin"),
)


def peer_network(model: Any) -> Any:
    """The same Bayesian network in pyAgrum, whose states are their positions."""
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    network = pyagrum.BayesNet()
    for name, size in model.sizes.items():
        network.add(pyagrum.RangeVariable(name, "", 0, size - 1))
    for factor in model.factors:
        for parent in set(factor.scope) - {factor.child}:
            network.addArc(parent, factor.child)
        table = network.cpt(factor.child)
        axes = [factor.scope.index(name) for name in reversed(table.names)]
        table.fillWith(factor.values.transpose(axes).ravel().tolist())
    return network


def peer_solvers(model: Any, evidence: Mapping[str, str]) -> list[Callable[[], list[Any]]]:
    import pyagrum

    network = peer_network(model)
    seen = {name: model.variable(name).index(state) for name, state in evidence.items()}

    def marginals(kind: Any) -> list[Any]:
        engine = kind(network)
        engine.setEvidence(seen)
        engine.makeInference()
        return [engine.posterior(name).toarray() for name in model.sizes]

    kinds = pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference
    return [partial(marginals, kind) for kind in kinds]


def compare(model: sepset.Model, evidence: Mapping[str, str]) -> list[float]:
    """Our time, and then the peers'."""
    ours = partial(sepset.solve, model, evidence=evidence)
    peers = peer_solvers(model, evidence) if find_spec("pyagrum") else []
    for peer in peers[:1]:
        for found, expected in zip(ours().marginals.values(), peer(), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-5)
    return best_seconds(ours, *peers)


def main(folder: Path, names: list[str]) -> None:
    models = ((name, sepset.load(next(folder.glob(f"{name}.bif*")))) for name in names)
    rows = (
        (f"{name}, {len(evidence)} observed", compare(model, evidence))
        for name, model in models
        for evidence in ({}, sampled_evidence(model))
    )
    print_against_pyagrum("A first solve", rows)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or list(NETWORKS))
