"""The questions, on Bayesian networks with evidence, against pyAgrum where it has them.

    python -m benchmarks.questions FOLDER [NETWORK ...]

The folder has bnlearn's BIF files. Times are milliseconds, from a loaded model to the answer, with
pyAgrum's in brackets. Its samples are without evidence, as it can only reject those that disagree.
"""

from benchmarks.timing import best_seconds  # isort: skip

import random
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import sepset
from benchmarks.exact import peer_network
from benchmarks.workloads import sampled_evidence

NETWORKS = ("asia", "alarm", "hepar2", "andes", "pigs", "munin")
SAMPLES = 10_000


def ours(model: sepset.Model, seen: Mapping[str, str], asked: list[str]) -> dict[str, Any]:
    observed = model.observe(seen)
    return {
        "marginals": lambda: sepset.solve(observed),
        "joint of 3": lambda: sepset.joint(observed, asked),
        "best": lambda: sepset.most_probable(observed),
        "top 100": lambda: sepset.most_probable(observed, 100),
        "max over 3": lambda: sepset.most_probable(observed, over=asked),
        "samples": lambda: sepset.sample(model, SAMPLES),
        "posterior samples": lambda: sepset.sample(observed, SAMPLES),
        "information": lambda: sepset.information(observed, asked[0]),
        "sensitivity": lambda: sepset.sensitivity(observed, asked[0]).strongest(),
    }


def theirs(model: sepset.Model, seen: Mapping[str, str], asked: list[str]) -> dict[str, Any]:
    import pyagrum

    network = peer_network(model)
    positions = {name: model.variable(name).index(state) for name, state in seen.items()}

    def engine() -> Any:
        made = pyagrum.LazyPropagation(network)
        made.setEvidence(positions)
        return made

    def joint() -> Any:
        made = engine()
        made.addJointTarget(set(asked))
        return made.jointPosterior(set(asked))

    np.testing.assert_allclose(
        joint().reorganize(asked[::-1]).toarray(),
        np.exp(sepset.joint(model, asked, evidence=seen).logs),  # type: ignore[union-attr]
        atol=1e-5,
    )
    return {
        "joint of 3": joint,
        "best": lambda: engine().mpe(),
        "samples": lambda: pyagrum.BNDatabaseGenerator(network).drawSamples(SAMPLES),
    }


def cell(job: Callable[[], object], peer: Callable[[], object] | None) -> str:
    jobs = [job]
    # pyAgrum's search for the best assignment fails under some evidence.
    with suppress(Exception):
        if peer:
            peer()
            jobs.append(peer)
    own, *other = best_seconds(*jobs, patience=0.2)
    return f"{1000 * own:.3g}" + "".join(f" ({1000 * time:.3g})" for time in other)


def main(folder: Path, names: list[str]) -> None:
    for name in names:
        model = sepset.load(next(folder.glob(f"{name}.bif*")))
        seen = sampled_evidence(model)
        asked = random.Random(0).sample([n for n in model.sizes if n not in seen], 3)
        peers = theirs(model, seen, asked) if find_spec("pyagrum") else {}
        jobs = ours(model, seen, asked).items()
        print(name, *(f"{title} {cell(job, peers.get(title))}" for title, job in jobs), sep="; ")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or list(NETWORKS))
