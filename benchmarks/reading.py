"""Time reading BIF files against pyAgrum, and saving again after an edit.

    python benchmarks/reading.py ../shared/corpus/bif/*.bif.gz

Both readers get the same unzipped file, in turn. Each figure is the best CPU time of five.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pyagrum

from sepset import Document, formats

REPEATS = 5


def cpu_time(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def best_times(*jobs: Callable[[], object]) -> list[float]:
    rounds = [[cpu_time(job) for job in jobs] for _ in range(REPEATS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def saving_times(document: Document) -> tuple[float, float]:
    """A first save, and one after three factors have been replaced."""
    factors = document.model.factors
    model = replace(document.model, factors=[*map(replace, factors[:3]), *factors[3:]])
    _, first, again = best_times(
        lambda: formats.native.dumps(Document()),
        lambda: formats.native.dumps(document),
        lambda: formats.native.dumps(replace(document, model=model)),
    )
    return first, again


def report(source: Path, folder: Path) -> str:
    path, data = folder / source.name.removesuffix(".gz"), source.read_bytes()
    path.write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)
    ours, theirs = best_times(lambda: formats.load(path), lambda: pyagrum.loadBN(str(path)))
    first, again = saving_times(formats.load_document(path))
    return (
        f"| {path.stem} | {path.stat().st_size / 1e6:.1f} | {ours * 1e3:.0f} | {theirs * 1e3:.0f}"
        f" | {theirs / ours:.1f}x | {first * 1e3:.0f} | {again * 1e3:.1f} |"
    )


def main() -> None:
    print(f"pyAgrum {pyagrum.__version__}; times in ms\n")
    print("| Network | MB | Sepset | pyAgrum | Speed-up | First save | Next save |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for argument in sys.argv[1:]:
            print(report(Path(argument), Path(folder)), flush=True)


if __name__ == "__main__":
    main()
