"""A round of EM against pyAgrum's, and the command on long files of cases.

    python -m benchmarks.learning FOLDER

The folder has bnlearn's BIF files. Both sides learn from the same CSV file, from the same start
and with a prior of 1, on one thread. A round is the whole call, divided by its rounds.
"""

from benchmarks.timing import best_seconds, seconds  # isort: skip

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import sepset
from sepset.formats.case_writing import case_lines

ROUNDS = 5


def write_cases(model: sepset.Model, count: int, empty: float, path: Path) -> None:
    chance = np.random.default_rng(1)  # With the samples' own seed, the gaps would follow them.
    columns = {
        name: np.where(chance.random(count) < empty, -1, column.astype(np.int16))
        for name, column in sepset.sample(model, count).codes.items()
    }
    with path.open("w", newline="", encoding="utf-8") as file:
        file.writelines(case_lines(model, columns))


def peer_learning(start: Path, cases: Path) -> Any:
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    network = pyagrum.loadBN(str(start))
    learner = pyagrum.BNLearner(str(cases), network, ["?"])
    learner.setNumberOfThreads(1)
    learner.useSmoothingPrior(1).useEMWithDiffCriterion(1e-12, 0.0)
    learner.EMsetMaxIter(ROUNDS)
    learnt = learner.learnParameters(network, False)
    assert learner.EMnbrIterations() == ROUNDS
    return learnt


def compare_em(model: sepset.Model, count: int, folder: Path) -> tuple[float, float]:
    """Seconds for a round: ours, and pyAgrum's."""
    cases, start = folder / "cases.csv", folder / "start.bif"
    write_cases(model, count, 0.2, cases)
    uniform = [
        replace(f, values=np.full(f.values.shape, 1 / model.sizes[f.child or ""]))
        for f in model.tables
    ]
    sepset.save(blank := replace(model, factors=tuple(uniform)), start)
    ours = partial(sepset.learn, blank, cases, prior=1, max_rounds=ROUNDS)
    theirs: list[Any] = []
    peer_seconds = seconds(lambda: theirs.append(peer_learning(start, cases)))
    for factor in ours().model.tables:
        table = theirs[0].cpt(factor.child)
        axes = [factor.scope.index(name) for name in reversed(table.names)]
        np.testing.assert_allclose(factor.values.transpose(axes), table.toarray(), atol=1e-5)
    return best_seconds(ours)[0] / ROUNDS, peer_seconds / ROUNDS


def command_cost(*words: object) -> str:
    """The CPU time and the peak memory of a whole process."""
    line = [sys.executable, "-m", "sepset_editor.cli", *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert not status, line
    return f"{usage.ru_utime + usage.ru_stime:6.1f} s {usage.ru_maxrss / 1000:5.0f} MB"


def long_files(asia: Path, folder: Path) -> None:
    """A child's peak is never less than its parent's memory, so the long file is made in parts."""
    part, cases = folder / "part.csv", folder / "long.csv"
    write_cases(sepset.load(asia), 100_000, 0.2, part)
    header, _, rows = part.read_bytes().partition(b"\n")
    for parts in (1, 10):
        with cases.open("wb") as file:
            file.writelines([header + b"\n", *[rows] * parts])
        solving = command_cost("solve", asia, "--cases", cases)
        learning = command_cost("learn", asia, cases, folder / "learnt.bif")
        print(f"asia, {parts * 100_000:>9,} rows: solve {solving}, learn {learning}", flush=True)


def main(networks: Path, folder: Path) -> None:
    long_files(networks / "asia.bif", folder)
    ours, theirs = compare_em(sepset.load(networks / "alarm.bif"), 1000, folder)
    times = f"{1000 * ours:.1f} ms a round, pyAgrum {1000 * theirs:.0f} ms"
    print(f"alarm, 1,000 cases: {times}, ratio {theirs / ours:.0f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
