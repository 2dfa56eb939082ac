"""Exact answers past the reach of a greedy junction tree, and possible ones past those.

    python -m benchmarks.reach sudoku [FILE]     a puzzle a line, then the hardest and 17-clue ones
    python -m benchmarks.reach wide FOLDER [NAME ...]      the models of its expected.json
    python -m benchmarks.reach possible [PEDIGREE.uai]     planar maps, and a pedigree

Every answer is checked. Times are of `solve`, planning included.
"""

from benchmarks.timing import seconds  # isort: skip

import json
import math
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np

import sepset
from benchmarks.puzzles import HARDEST_SUDOKUS, SEVENTEEN_CLUES, planar_borders
from sepset.formats import read_evidence
from sepset.generators import map_colouring, sudoku


def timed(model: sepset.Model, *graph: str, **options: Any) -> tuple[sepset.Result, float]:
    results: list[sepset.Result] = []
    time = seconds(lambda: results.append(sepset.solve(model, *graph, **options)))
    return results[0], time


def log10_product(model: sepset.Model, states: Any) -> float:
    assert all(states[name] == seen for name, seen in model.evidence.items())
    chosen = {name: model.variable(name).index(state) for name, state in states.items()}
    return sum(float(f.potential.logs_at(chosen)) for f in model.factors) / math.log(10)


def sudokus(file: str | None = None) -> None:
    sets = {"hardest": HARDEST_SUDOKUS, "17 clues": SEVENTEEN_CLUES}
    if file:
        sets = {Path(file).name: tuple(Path(file).read_text().split()), **sets}
    print(f"{'puzzles':<20}{'count':>6}{'median s':>10}{'worst s':>9}{'with making':>13}")
    for name, puzzles in sets.items():
        times, wholes = [], []
        for puzzle in puzzles:
            made: list[sepset.Model] = []
            making = seconds(lambda: made.append(sudoku(puzzle).model))  # noqa: B023
            result, time = timed(made[0])
            assert result.status == "exact"
            assert abs(result.log10_z or 0) < 1e-9
            best = {
                v.name: v.states[np.argmax(result.marginals[v.name])] for v in made[0].variables
            }
            assert log10_product(made[0], best) == 0
            times.append(time)
            wholes.append(making + time)
        figures = f"{statistics.median(times):>10.3f}{max(times):>9.3f}"
        print(f"{name:<20}{len(times):>6}{figures}{statistics.median(wholes):>13.3f}", flush=True)


def wide(folder: str, *names: str) -> None:
    print(f"{'model':<20}{'seconds':>8}{'estimate':>9}{'GB':>6}{'error':>9}  how")
    for entry in json.loads((Path(folder) / "expected.json").read_text()):
        name, reports = entry["file"].partition(".")[0], list[sepset.Progress]()
        if names and name not in names:
            continue
        model = sepset.load(Path(folder) / entry["file"])
        result, time = timed(model, progress=reports.append)
        error = max(np.abs(result.marginals[n] - p).max() for n, p in entry["marginals"].items())
        assert result.status == "exact"
        assert error < entry["tolerance"]
        last = reports[-1]
        figures = f"{time:>8.1f}{last.estimate or math.nan:>9.1f}{peak_gigabytes():>6.1f}"
        print(f"{name:<20}{figures}{error:>9.0e}  {last.stage}", flush=True)


def peak_gigabytes() -> float:
    """Of the whole process so far, so name one model for a figure of its own."""
    if sys.platform != "linux":
        return math.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def possible(pedigree: str | None = None) -> None:
    models = {
        f"map {seed}, {count} regions": map_colouring(planar_borders(count, seed), "rgby").model
        for count, seed in [*((100, seed) for seed in range(10)), (1000, 0)]
    }
    if pedigree:
        model = sepset.load(pedigree)
        evidence = read_evidence(Path(f"{pedigree}.evid").read_bytes(), model, print)
        models[Path(pedigree).stem] = model.observe(evidence)
    print(f"{'model':<22}{'seconds':>8}{'log10':>9}  search")
    for name, model in models.items():
        result, time = timed(model, "bethe", reduction="max")
        value = log10_product(model, result.map)
        assert -math.inf < value < (result.log10_map or 0) + 1e-9
        print(f"{name:<22}{time:>8.2f}{value:>9.3f}  {result.verdict.search}", flush=True)
    if pedigree:
        print(f"Its best is {sepset.solve(model, reduction='max').log10_map:.3f}.")


if __name__ == "__main__":
    jobs: dict[str, Any] = {"sudoku": sudokus, "wide": wide, "possible": possible}
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
