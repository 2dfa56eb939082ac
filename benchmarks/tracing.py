"""What the debugger asks of a trace, on factor graphs of 1,000 variables.

    python -m benchmarks.tracing

A run is 100,000 messages, or all of a tree's. A seek reads every belief, a message and its inputs.
"""

from benchmarks.timing import best_seconds, seconds  # isort: skip

import random
from functools import partial

import sepset
from benchmarks.workloads import chain, grid, irregular

MESSAGES = 100_000


def untraced(model: sepset.Model, graph: sepset.ClusterGraph) -> None:
    for progress in sepset.solving(model, graph, tolerance=0):
        if progress.messages >= MESSAGES:
            return


def traced(model: sepset.Model, graph: sepset.ClusterGraph) -> sepset.Trace:
    trace = sepset.Trace(model, graph, sepset.Options(tolerance=0))
    trace.seek(MESSAGES)
    return trace


def look(trace: sepset.Trace, number: int) -> None:
    trace.seek(number)
    trace.beliefs(trace.model.sizes)
    trace.message(number)
    trace.inputs(number)


def main() -> None:
    print(f"{'ms':<12}{'create':>8}{'run':>8}{'record':>8}{'ratio':>7}{'worst seek':>12}")
    for name, model in ("chain", chain(1000)), ("grid", grid(32)), ("irregular", irregular(1000)):
        graph = sepset.bethe(model)
        jobs = [partial(job, model, graph) for job in (sepset.Trace, untraced, traced)]
        create, run, record = best_seconds(*jobs)
        trace = traced(model, graph)
        look(trace, 1)
        numbers = random.Random(0).sample(range(1, trace.length), 20)
        seek = max(seconds(partial(look, trace, number)) for number in numbers)
        print(
            f"{name:<12}{1000 * create:>8.0f}{1000 * run:>8.0f}{1000 * record:>8.0f}"
            f"{record / run:>7.2f}{1000 * seek:>12.1f}"
        )


if __name__ == "__main__":
    main()
