"""How often a code fails to decode, over a range of noise, on one graph and another."""

import math
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset.errors import LimitError, ModelError
from sepset.generators.codes import CHANNELS, is_check, require_channel
from sepset.generators.jobs import require_size
from sepset.limits import MAX_LOG
from sepset.model import AnyFactor, Array, Model, ParityFactor
from sepset.model.arguments import plain_arguments
from sepset.model.parity import parities
from sepset.passing.answers import Answers
from sepset.passing.cases import Cases
from sepset.passing.slices import finished, relayed
from sepset.passing.solver import Solver
from sepset.text.reprs import brief

ENOUGH_ERRORS, SWEEPS = 100, 50
_FIRST_WORDS, _MOST_BITS_AT_ONCE = 16, 2**21
_TIE = 1e-9


class ErrorRate(NamedTuple):
    """Of so many `words` sent at this noise, the `errors` that came out with any bit wrong."""

    noise: float
    words: int
    errors: int

    @property
    def rate(self) -> float:
        return self.errors / self.words if self.words else float("nan")


@brief
class ErrorCurve(NamedTuple):
    """One graph's points so far. A graph that is too large to run has a `refusal` instead."""

    graph: str
    points: tuple[ErrorRate, ...]
    refusal: str | None = None


@plain_arguments
def frame_error_curves(
    code: Model,
    noises: Sequence[float],
    channel: str = CHANNELS[0],
    graphs: Sequence[str] = ("bethe", "ltrip"),
    words: int = 1000,
    enough_errors: int = ENOUGH_ERRORS,
    max_sweeps: int = SWEEPS,
    seed: int = 0,
) -> list[ErrorCurve]:
    """Send up to so many `words` at each noise, and decode the same ones on each graph.

    Only the code's checks are used. A noise is left once every graph has made `enough_errors`.

    >>> from sepset.generators import parity_code
    >>> [curve] = frame_error_curves(parity_code("110\\n011").model, [0, 0.3], graphs=["bethe"])
    >>> [round(point.rate, 1) for point in curve.points]
    [0.0, 0.2]
    """
    arguments = code, noises, channel, graphs, words, enough_errors, max_sweeps, seed
    return finished(measuring_frame_errors(*arguments))


@plain_arguments
def measuring_frame_errors(
    code: Model,
    noises: Sequence[float],
    channel: str = CHANNELS[0],
    graphs: Sequence[str] = ("bethe", "ltrip"),
    words: int = 1000,
    enough_errors: int = ENOUGH_ERRORS,
    max_sweeps: int = SWEEPS,
    seed: int = 0,
) -> Generator[list[ErrorCurve], None, list[ErrorCurve]]:
    """`frame_error_curves` in slices. It yields the curves so far. Their points grow in turn."""
    for noise in noises:
        require_channel(channel, noise)
    require_size(words, "words", 10**9)
    if seed < 0:
        raise ModelError(f"A seed can't be negative, as {seed} is.")
    checks = Model(code.variables, map(_linear_check, filter(is_check, code.factors)))
    if any(size != 2 for size in checks.sizes.values()) or not checks.factors:
        raise ModelError("A code has variables of two states, and parity checks on them.")
    points = {graph: [ErrorRate(noise, 0, 0) for noise in noises] for graph in graphs}
    refusals: dict[str, str] = {}

    def curves() -> list[ErrorCurve]:
        return [ErrorCurve(g, tuple(points.get(g, ())), refusals.get(g)) for g in graphs]

    solvers = {}
    for graph in graphs:
        yield curves()
        solvers[graph] = Solver(checks, graph, stop="feasible", max_sweeps=max_sweeps)
    chances = [np.random.default_rng([seed, level]) for level in range(len(noises))]
    for size in _rounds(words, len(checks.variables) * len(noises)):
        errors = [[point.errors for point in curve] for curve in points.values()]
        levels = [
            n for n, counts in enumerate(zip(*errors, strict=True)) if min(counts) < enough_errors
        ]
        if not levels:
            break
        # All levels go in one batch, as a sweep costs much the same for few words as for many.
        shape = len(checks.variables), size
        rows = np.concatenate([_received(chances[n], shape, channel, noises[n]) for n in levels], 1)
        cases = Cases(size * len(levels), dict(zip(checks.sizes, rows, strict=True)))
        grown = {}
        for graph in list(points):
            try:
                answers = yield from relayed(solvers[graph].solving_many(cases), lambda _: curves())
            except LimitError as error:
                refusals[graph] = str(error)
                del points[graph]
                continue
            wrong = dict(
                zip(levels, _are_wrong(answers).reshape(-1, size).sum(1).tolist(), strict=True)
            )
            grown[graph] = [
                ErrorRate(p.noise, p.words + size, p.errors + wrong[n]) if n in wrong else p
                for n, p in enumerate(points[graph])
            ]
            # Only first points are shown early, so that curves are never of different words.
            if not points[graph][0].words:
                points[graph] = grown[graph]
        points.update(grown)
        yield curves()
    return curves()


def usual_noises(code: Model, channel: str) -> tuple[float, ...]:
    """Five levels around where codes of this rate begin to work, 1 dB of Eb/N0 apart."""
    rate = max(1 - sum(map(is_check, code.factors)) / max(len(code.variables), 1), 0.1)
    # Deciding each bit before decoding costs about 2 dB, and a code of a high rate needs more.
    weakest = 1 + 4 * max(rate - 0.5, 0) + (0 if channel == "Gaussian" else 2)
    ratios = [rate * 10 ** ((weakest + step) / 10) for step in reversed(range(5))]
    if channel == "Gaussian":
        return tuple([round((2 * ratio) ** -0.5, 2) for ratio in ratios])
    return tuple([float(f"{math.erfc(ratio**0.5) / 2:.2g}") for ratio in ratios])


def _linear_check(factor: AnyFactor) -> ParityFactor:
    """Under even checks and a symmetric channel, the word of zeros stands for every codeword."""
    if isinstance(factor, ParityFactor):
        is_even = factor.parity[0] > 0 == factor.parity[1]
    else:
        values = factor.table.values
        is_even = (
            np.array_equal(values, values.max() * (1 - parities(values.ndim))) and values.any()
        )
    if not is_even:
        raise ModelError(f"Factor {factor.name!r} is not a strict check of even parity.")
    return ParityFactor(factor.name, factor.scope)


def _rounds(words: int, bits: int) -> Iterator[int]:
    """Few words at first, so that a rough curve comes soon."""
    size = _FIRST_WORDS
    while words:
        yield (size := min(size, words, max(1, _MOST_BITS_AT_ONCE // max(bits, 1))))
        words, size = words - size, 4 * size


def _received(
    chance: np.random.Generator, shape: tuple[int, int], channel: str, noise: float
) -> Array:
    """The likelihoods of each bit of words of zeros, as (bits, words, 2)."""
    if channel == "Gaussian":
        ratios = (2 * chance.normal(1, noise, shape) / noise**2).clip(-MAX_LOG, MAX_LOG)
        return np.asarray(1 / (1 + np.exp(ratios[..., None] * [-1, 1])))
    return np.where(
        (chance.random(shape) < noise)[..., None], [noise, 1 - noise], [1 - noise, noise]
    )


def _are_wrong(answers: Answers) -> NDArray[np.bool_]:
    """A tie is an error, or else the word of zeros would be favoured."""
    zeros = np.array([rows[:, 0] for rows in answers.marginals.values()])
    return np.asarray(~(zeros > 0.5 + _TIE).all(0))
