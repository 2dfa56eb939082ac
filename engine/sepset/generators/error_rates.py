"""How often a code fails to decode, over a range of noise, on one graph and another."""

from collections.abc import Generator, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from sepset.errors import LimitError, ModelError
from sepset.generators.codes import CHANNELS, is_check, require_channel
from sepset.generators.jobs import require_size
from sepset.model import AnyFactor, Array, Model, ParityFactor
from sepset.model.arguments import plain_arguments
from sepset.model.parity import parities
from sepset.passing.cases import Cases
from sepset.passing.slices import finished, relayed
from sepset.passing.solver import Solver

_FIRST_WORDS, _MOST_BITS_AT_ONCE = 16, 2**20
_LARGEST_RATIO = 700.0
_TIE = 1e-9


class ErrorRate(NamedTuple):
    """Of so many `words` sent at this noise, the `errors` that came out with any bit wrong."""

    noise: float
    words: int
    errors: int

    @property
    def rate(self) -> float:
        return self.errors / self.words if self.words else float("nan")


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
    enough_errors: int = 100,
    max_sweeps: int = 50,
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
    enough_errors: int = 100,
    max_sweeps: int = 50,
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
    curves = {g: ErrorCurve(g, tuple([ErrorRate(n, 0, 0) for n in noises])) for g in graphs}
    solvers = {}
    for graph in curves:
        yield list(curves.values())
        solvers[graph] = Solver(checks, graph, stop="feasible", max_sweeps=max_sweeps)
    chances = [np.random.default_rng([seed, place]) for place in range(len(noises))]
    for size in _rounds(words, len(checks.variables)):
        for place, (noise, chance) in enumerate(zip(noises, chances, strict=True)):
            if all(curves[graph].points[place].errors >= enough_errors for graph in solvers):
                continue
            rows = _received(chance, (size, len(checks.variables)), channel, noise)
            cases = Cases(size, dict(zip(checks.sizes, rows.swapaxes(0, 1), strict=True)))
            for graph in list(solvers):
                try:
                    errors = yield from _counting_errors(solvers[graph], cases, [*curves.values()])
                except LimitError as error:
                    curves[graph] = ErrorCurve(graph, (), str(error))
                    del solvers[graph]
                    continue
                points = list(curves[graph].points)
                points[place] = ErrorRate(
                    noise, points[place].words + size, points[place].errors + errors
                )
                curves[graph] = ErrorCurve(graph, tuple(points))
        if all(p.errors >= enough_errors for curve in curves.values() for p in curve.points):
            break
    return list(curves.values())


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
    for doublings in count():
        size = min(words, _FIRST_WORDS << min(doublings, 20), max(1, _MOST_BITS_AT_ONCE // bits))
        yield size
        if not (words := words - size):
            return


def _received(
    chance: np.random.Generator, shape: tuple[int, int], channel: str, noise: float
) -> Array:
    """The likelihoods of each bit of words of zeros, as (words, bits, 2)."""
    if channel == "Gaussian":
        ratios = (2 * chance.normal(1, noise, shape) / noise**2).clip(
            -_LARGEST_RATIO, _LARGEST_RATIO
        )
        return 1 / (1 + np.exp(ratios[..., None] * [-1, 1]))
    return np.where(
        (chance.random(shape) < noise)[..., None], [noise, 1 - noise], [1 - noise, noise]
    )


def _counting_errors(
    solver: Solver, cases: Cases, curves: list[ErrorCurve]
) -> Generator[list[ErrorCurve], None, int]:
    """A tie is an error, or else the word of zeros would be favoured."""
    answers = yield from relayed(solver.solving_many(cases), lambda _: curves)
    zeros = np.array([rows[:, 0] for rows in answers.marginals.values()])
    return len(cases) - int(np.count_nonzero((zeros > 0.5 + _TIE).all(0)))
