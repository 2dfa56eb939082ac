"""What ten times the size costs, in time and in peak memory.

    python -m benchmarks.growth [--small]

With --small every size is a tenth, which suits the page.
"""

from benchmarks.timing import best_seconds  # isort: skip

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial

import sepset
from benchmarks.workloads import chain, gaussian_chain, hub

CASES = (
    ("chain", chain, 100_000, "junction-tree"),
    ("chain", chain, 100_000, "bethe"),
    ("hub", hub, 10_000, "junction-tree"),
    ("hub", hub, 10_000, "bethe"),
    ("Gaussian chain", gaussian_chain, 10_000, "junction-tree"),
    ("Gaussian chain", gaussian_chain, 10_000, "bethe"),
)


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main(divisor: int) -> None:
    print(f"{'':<30}{'size':>8}{'seconds':>9}{'growth':>8}{'MB':>7}{'growth':>8}")
    for name, make, full_size, graph in CASES:
        size = full_size // divisor
        jobs = [partial(sepset.solve, make(count), graph) for count in (size // 10, size)]
        (quick, slow), (less, more) = best_seconds(*jobs), map(peak_bytes, jobs)
        print(
            f"{f'{name}, {graph}':<30}{size:>8}{slow:>9.2f}{slow / quick:>8.1f}"
            f"{more / 1e6:>7.0f}{more / less:>8.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main(10 if "--small" in sys.argv else 1)
