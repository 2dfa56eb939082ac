"""Whole models for common jobs, and their results in the job's own terms."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from sepset.generators.chains import hidden_markov, kalman_chain, markov_chain
from sepset.generators.codes import Decoding, parity_code, read_code, transmitted
from sepset.generators.colouring import Colouring, map_colouring, read_colouring
from sepset.generators.curves import Curves, read_chain
from sepset.generators.error_rates import (
    ErrorCurve,
    ErrorRate,
    frame_error_curves,
    measuring_frame_errors,
)
from sepset.generators.forms import GENERATORS, Field, Generator
from sepset.generators.grids import Image, Surface, denoising, gaussian_grid, ising_grid, read_grid
from sepset.generators.jobs import Beliefs, JobData, Mismatch, marginal
from sepset.generators.puzzles import Board, read_sudoku, sudoku
from sepset.model import Document, Model
from sepset.model.arguments import plain_arguments

__all__ = [
    "GENERATORS",
    "Board",
    "Colouring",
    "Curves",
    "Decoding",
    "ErrorCurve",
    "ErrorRate",
    "Field",
    "Generator",
    "Image",
    "JobResult",
    "Surface",
    "denoising",
    "frame_error_curves",
    "gaussian_grid",
    "hidden_markov",
    "ising_grid",
    "kalman_chain",
    "map_colouring",
    "marginal",
    "markov_chain",
    "measuring_frame_errors",
    "parity_code",
    "read_job",
    "sudoku",
    "transmitted",
]

JobResult: TypeAlias = Board | Colouring | Curves | Decoding | Image | Surface

_READERS: Mapping[str, Callable[[Model, JobData, Beliefs], JobResult]] = {
    "chain": read_chain,
    "code": read_code,
    "colouring": read_colouring,
    "grid": read_grid,
    "sudoku": read_sudoku,
}


@plain_arguments
def read_job(document: Document, beliefs: Beliefs) -> JobResult | None:
    """The beliefs in the terms of the document's job. None if it has none that fits its model."""
    job = document.extras.get("job")
    if not isinstance(job, dict) or not (reader := _READERS.get(str(job.get("kind")))):
        return None
    try:
        return reader(document.model, job, beliefs)
    except Mismatch:
        return None
