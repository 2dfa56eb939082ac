"""Fair timing on a busy machine: one thread, CPU time, turn about, and the best of several."""

import importlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from statistics import geometric_mean, median

# Importing this module first is what makes these take effect.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"


def _clock() -> float:
    if sys.platform != "emscripten":
        return time.process_time()
    # The page's Python has no clock of CPU time, but Node has.
    used = importlib.import_module("js").process.cpuUsage()
    return float(used.user + used.system) / 1e6


def seconds(job: Callable[[], object]) -> float:
    start = _clock()
    job()
    return _clock() - start


def _warm_seconds(job: Callable[[], object]) -> float:
    """A short job is repeated, so that it is not charged for the caches that another emptied."""
    times = [seconds(job)]
    while sum(times) < 0.02:
        times.append(seconds(job))
    return min(times)


def best_seconds(*jobs: Callable[[], object], patience: float = 1.0) -> list[float]:
    """At least two rounds, and more until they have taken `patience` seconds."""
    rounds: list[list[float]] = []
    start = _clock()
    while len(rounds) < 2 or _clock() - start < patience:
        rounds.append([_warm_seconds(job) for job in jobs])
    return [min(times) for times in zip(*rounds, strict=True)]


def summary(ratios: Sequence[float]) -> str:
    mean, middle = geometric_mean(ratios), median(ratios)
    return f"Geometric mean {mean:.2f}, median {middle:.2f}, least {min(ratios):.2f}"


def print_against_pyagrum(title: str, rows: Iterable[tuple[str, Sequence[float]]]) -> None:
    """Each row is a name, with our seconds and then those of any of pyAgrum's engines."""
    print(f"{title:<24}{'ms':>10}{'pyAgrum':>10}{'ratio':>8}")
    ratios = []
    for name, (ours, *theirs) in rows:
        line = f"{name:<24}{1000 * ours:>10.4f}"
        if theirs:
            ratios.append(min(theirs) / ours)
            line += f"{1000 * min(theirs):>10.3f}{ratios[-1]:>8.2f}"
        print(line, flush=True)
    if ratios:
        print(summary(ratios))
