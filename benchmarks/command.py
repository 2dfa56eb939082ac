"""The command's whole process on a small file, against a script that does the same with pyAgrum.

    python -m benchmarks.command FILE.bif

Each figure is the least CPU time of several processes, from start to exit.
"""

import os
import resource
import subprocess
import sys
from importlib.util import find_spec

OURS = "from sepset_editor.cli import main; main()"
THEIRS = """import sys, pyagrum
network = pyagrum.loadBN(sys.argv[1])
engine = pyagrum.LazyPropagation(network)
engine.makeInference()
for name in network.names():
    print(name, engine.posterior(name).toarray())
"""


def process_seconds(arguments: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    # An installed package has its bytecode.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run(
        [sys.executable, "-c", *arguments], capture_output=True, env=environment, check=True
    )
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def main(file: str) -> None:
    jobs = {"import numpy": ["import numpy"], "sepset solve": [OURS, "solve", file]}
    if find_spec("pyagrum"):
        jobs["pyAgrum"] = [THEIRS, file]
    rounds = [list(map(process_seconds, jobs.values())) for _ in range(5)]
    for name, times in zip(jobs, zip(*rounds, strict=True), strict=True):
        print(f"{name:<14}{1000 * min(times):>6.0f} ms")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
