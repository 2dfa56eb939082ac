"""Binary linear codes: parity checks and a noisy channel, read back as bits."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sepset.errors import FormatError, ModelError
from sepset.formats.alist import parity_checks, parity_factors
from sepset.generators.jobs import (
    PITCH,
    Beliefs,
    JobData,
    Mismatch,
    favourites,
    is_broken,
    names_in,
    require_size,
    stacked,
    variables_in,
)
from sepset.limits import MAX_LOG
from sepset.model import (
    AnyFactor,
    Array,
    Document,
    Factor,
    Json,
    Model,
    Variable,
    plain,
)
from sepset.model.arguments import plain_arguments
from sepset.model.document import Positions
from sepset.model.parity import is_parity
from sepset.templates import Parameter
from sepset.text import read_list, read_matrix
from sepset.text.reprs import brief

CHANNELS = ("binary symmetric", "Gaussian")
_MOST_BITS = 2**16
"""The longest codes in use, those of satellite television, have 64,800."""

_FLIP = Parameter("noise", "The chance of a flip", 0.1)
_DEVIATION = Parameter("noise", "The noise's standard deviation", 1, domain="positive")


@plain_arguments
def parity_code(
    checks: str | ArrayLike,
    received: str | Sequence[float | None] | None = None,
    channel: str = CHANNELS[0],
    noise: float = 0.1,
    seed: int = 0,
) -> Document:
    """The code of a parity-check matrix, or of the text of one or of an alist file.

    The other arguments are those of `transmitted`.
    """
    length, members = _members(checks)
    require_size(length, "bits", _MOST_BITS)
    bits = [Variable(f"b{number + 1}") for number in range(length)]
    named = {f"check{number}": check for number, check in enumerate(members, 1)}
    code = Document(Model(bits, parity_factors(bits, named)), "Code")
    return transmitted(code, received, channel, noise, seed)


@plain_arguments
def transmitted(
    code: Document,
    received: str | Sequence[float | None] | None = None,
    channel: str = CHANNELS[0],
    noise: float = 0.1,
    seed: int = 0,
) -> Document:
    """A bare code, drawn as a Tanner graph, with a factor for what the channel says of each bit.

    The binary symmetric channel flips a bit with chance `noise`. The Gaussian one sends 0 as +1
    and 1 as −1, and adds noise of that standard deviation. None or "?" is an erasure. With no
    received word, the all-zero word is sent through the channel.
    """
    require_channel(channel, noise)
    gaussian = channel == "Gaussian"
    bits, checks = code.model.variables, code.model.factors
    word = _word(received, gaussian) if isinstance(received, str) else received
    if word is None or len(word) == 0:
        word = _simulated(len(bits), gaussian, noise, random.Random(seed))
    if len(word) != len(bits):
        raise ModelError(f"The code has {len(bits)} bits, but the received word has {len(word)}.")
    likelihood = _gaussian_likelihood if gaussian else _flip_likelihood
    names = (name for n in count(1) if (name := f"channel{n}") not in code.model.factors_by_name)
    readings = [
        Factor(name, [bit.name], [0.5, 0.5] if y is None else likelihood(y, noise))
        for bit, y, name in zip(bits, word, names, strict=False)
    ]
    job: dict[str, Json] = {
        "kind": "code",
        "variables": [bit.name for bit in bits],
        "channel": [factor.name for factor in readings],
    }
    if not gaussian:
        # The factors can't tell a word under this noise from its inverse under 1 − noise.
        symbols = "".join("?" if y is None else f"{y:.0f}" for y in word)
        job["flips"] = {"noise": noise, "word": symbols}
    return replace(
        code,
        model=replace(code.model, factors=(*checks, *readings)),
        positions=replace(_tanner_layout(bits, readings, checks), clusters=code.positions.clusters),
        extras={**code.extras, "job": job},
    )


def require_channel(channel: str, noise: float) -> None:
    if channel not in CHANNELS:
        raise ModelError(f"The channel is {' or '.join(CHANNELS)}, not {channel!r}.")
    (_DEVIATION if channel == "Gaussian" else _FLIP).checked(noise)


def _members(checks: str | ArrayLike) -> tuple[int, list[list[int]]]:
    """The number of bits, and each check's. An alist starts with two counts, and goes above 1."""
    if isinstance(checks, str):
        if re.search("[2-9]", checks) and re.match(r"(?:\s|#.*\n)*\d+[ \t]+\d+\s*[\n#]", checks):
            return parity_checks(checks)
        checks = read_matrix(re.sub(r"(?<![.\d])[01]+(?![.\d])", lambda m: " ".join(m[0]), checks))
    # A large matrix of bits is not copied into doubles.
    is_whole = isinstance(checks, np.ndarray) and checks.dtype.kind in "biu"
    matrix = np.asarray(checks) if is_whole else plain.frozen_numbers(checks, "The checks")
    if matrix.ndim != 2 or not np.isin(matrix, (0, 1)).all():
        raise ModelError("A parity-check matrix has a row of 0s and 1s for each check.")
    return matrix.shape[1], [np.flatnonzero(row).tolist() for row in matrix]


def _word(text: str, gaussian: bool) -> list[float | None]:
    if not text.strip():
        return []
    if gaussian:
        return read_list(text)
    symbols = re.sub(r"[\s,;\[\]]", "", text)
    if stranger := re.search("[^01?]", symbols):
        raise FormatError(f"A received word has 0, 1 and ? for an erasure, not {stranger[0]!r}.")
    return [None if symbol == "?" else int(symbol) for symbol in symbols]


def _simulated(length: int, gaussian: bool, noise: float, chance: random.Random) -> list[float]:
    return [chance.gauss(1, noise) if gaussian else chance.random() < noise for _ in range(length)]


def _flip_likelihood(bit: float, noise: float) -> list[float]:
    if bit not in (0, 1):
        raise ModelError(f"The binary symmetric channel gives 0 or 1, not {bit:g}.")
    return [noise, 1 - noise] if bit else [1 - noise, noise]


def _gaussian_likelihood(value: float, noise: float) -> list[float]:
    """ln p(y|0)/p(y|1) = 2y/σ², as two numbers that add up to 1."""
    ratio = 2 * value / noise**2
    if not abs(ratio) <= MAX_LOG:
        raise ModelError(f"The received value {value:g} is too large for a noise of {noise:g}.")
    return [1 / (1 + math.exp(-ratio)), 1 / (1 + math.exp(ratio))]


def _tanner_layout(
    bits: Sequence[Variable], readings: Sequence[Factor], checks: Sequence[AnyFactor]
) -> Positions:
    """The channel, the bits and the checks in three rows, each check near its bits."""
    step = 0.6 * PITCH
    across = {bit.name: number * step for number, bit in enumerate(bits)}
    width = len(bits) * step
    ordered = sorted(checks, key=lambda check: np.mean([across[bit] for bit in check.scope]))
    depth = max(1.4 * PITCH, width / 4)
    factors = {reading.name: (across[reading.scope[0]], -PITCH / 2) for reading in readings}
    for number, check in enumerate(ordered):
        factors[check.name] = (round((number + 0.5) * width / len(checks) - step / 2), depth)
    return Positions({name: (x, 0.0) for name, x in across.items()}, factors)


@brief
class Decoding(NamedTuple):
    """Words are text, with ? for a tie. `ratios` are ln P(0)/P(1): infinite if certain.

    A check has `failed` if the bits break it, and is `undecided` while one of them is a tie.
    Unless the `noise_known`, `received` is only the word that the channel's factors favour.
    """

    variables: list[str]
    received: str
    bits: str
    ratios: Array
    failed: tuple[str, ...]
    undecided: tuple[str, ...]
    noise_known: bool = True

    @property
    def is_codeword(self) -> bool:
        return not self.failed and "?" not in self.bits


def read_code(model: Model, job: JobData, beliefs: Beliefs) -> Decoding:
    names, states = variables_in(job, model)
    readings = _tables(model, names_in(job, "channel"))
    checks = [f for f in model.factors if is_check(f)]
    if len(states) != 2 or [reading.scope for reading in readings] != [(n,) for n in names]:
        raise Mismatch
    probabilities = stacked(beliefs, names, states)
    decided = dict(zip(names, favourites(probabilities), strict=True))
    if any(bit not in decided for check in checks for bit in check.scope):
        raise Mismatch
    failed, undecided = [], []
    for check in checks:
        if any(decided[bit] is None for bit in check.scope):
            undecided.append(check.name)
        elif is_broken(check, decided):
            failed.append(check.name)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.log(probabilities[:, 0]) - np.log(probabilities[:, 1])
    received, known = _received(job, readings)
    bits = "".join("?" if state is None else str(state) for state in decided.values())
    return Decoding(names, received, bits, ratios, tuple(failed), tuple(undecided), known)


def _received(job: JobData, readings: Sequence[Factor]) -> tuple[str, bool]:
    """The word, from the factors as they now are, and whether it is sure not to be inverted."""
    tables = [reading.values.tolist() for reading in readings]
    ties = "?" * len(tables)
    misleads: bool | None
    match job.get("flips"):
        case {"noise": int() | float() as noise, "word": str(word)} if len(word) == len(tables):
            ties, misleads = word if noise == 0.5 else ties, noise > 0.5
        case _:
            misleads = _flips_most_bits(tables)
    favoured, pairs = "10" if misleads else "01", zip(tables, ties, strict=True)
    word = "".join(tie if a == b else favoured[b > a] for (a, b), tie in pairs)
    return word, misleads is not None


def _flips_most_bits(tables: Sequence[Sequence[float]]) -> bool | None:
    """For a job that doesn't say. None if the tables don't either.

    They hold the noise as it was typed, and 1 − noise with its rounding error: 0.8 stands beside
    0.19999999999999996, but 0.2 beside 0.8.
    """
    pairs = {(min(table), max(table)) for table in tables if table[0] != table[1]} or {(0.5, 0.5)}
    typed_high = [low for low, high in pairs if low == 1 - high and high == round(high, 12)]
    if not typed_high:
        return False
    return True if len(pairs) == 1 and typed_high[0] != round(typed_high[0], 12) else None


def is_check(factor: AnyFactor) -> bool:
    """Told from the model as it is now, since checks may have been added and removed."""
    return is_parity(factor) or (len(factor.scope) > 1 and not factor.continuous)


def _tables(model: Model, names: list[str]) -> list[Factor]:
    tables = {f.name: f for f in model.factors if len(f.scope) == 1 and not f.continuous}
    if not tables.keys() >= set(names):
        raise Mismatch
    return [tables[name].table for name in names]
