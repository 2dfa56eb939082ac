"""Decoding 1,000 words of random codes, against the `ldpc` package.

    python -m benchmarks.decoding

Both run sum-product in double precision, with a parallel schedule, for at most 50 sweeps, and stop
at a codeword. The words come through a Gaussian channel, at a noise where a few of them fail. Each
side's time includes its set-up. Without `ldpc`, as in the page, only our times are printed.
"""

from benchmarks.timing import best_seconds  # isort: skip

from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

import sepset
from sepset.model import Array

WORDS, SWEEPS = 1000, 50
CODES = [
    (1008, 3, 6, 0.78),
    (1008, 3, 12, 0.58),
    (1008, 4, 24, 0.5),
    (1024, 4, 32, 0.47),
    (1008, 4, 48, 0.43),
]
"""The bits, the checks on each bit, the bits in each check, and the noise's standard deviation."""


def regular_code(bits: int, checks_per_bit: int, degree: int) -> NDArray[np.intp]:
    """Gallager's: each band of checks deals out all the bits. A row has a check's bits."""
    chance = np.random.default_rng(degree)
    return np.array([chance.permutation(bits) for _ in range(checks_per_bit)]).reshape(-1, degree)


def ours(checks: NDArray[np.intp], ones: Array) -> int:
    """How many words are decoded, given each bit's chance of being 1. All were zeros."""
    bits = [sepset.Variable(bit) for bit in range(ones.shape[1])]
    factors = [sepset.ParityFactor(f"c{k}", check) for k, check in enumerate(checks.tolist())]
    solver = sepset.Solver(sepset.Model(bits, factors), "bethe", stop="feasible", max_sweeps=SWEEPS)
    likelihoods = np.stack([1 - ones.T, ones.T], axis=-1)
    answers = solver.solve_many(dict(zip(solver.model.sizes, likelihoods, strict=True)))
    return int(np.all([rows[:, 0] > 0.5 for rows in answers.marginals.values()], axis=0).sum())


def theirs(checks: NDArray[np.intp], ones: Array) -> int:
    from ldpc import BpDecoder

    matrix = np.zeros((len(checks), ones.shape[1]), np.uint8)
    np.put_along_axis(matrix, checks, 1, axis=1)
    decoder = BpDecoder(
        matrix,
        error_rate=0.1,
        max_iter=SWEEPS,
        bp_method="product_sum",
        schedule="parallel",
        input_vector_type="received_vector",
    )
    decoded = 0
    for word, doubts in zip((ones > 0.5).astype(np.uint8), np.minimum(ones, 1 - ones), strict=True):
        decoder.update_channel_probs(doubts)
        decoded += not decoder.decode(word).any()
    return decoded


def compare(bits: int, checks_per_bit: int, degree: int, noise: float) -> None:
    checks = regular_code(bits, checks_per_bit, degree)
    received = np.random.default_rng(0).normal(1, noise, (WORDS, bits))
    ones = 1 / (1 + np.exp(2 * received / noise**2))
    decoders = [ours, theirs] if find_spec("ldpc") else [ours]
    decoded: dict[object, int] = {}
    jobs = [lambda run=run: decoded.update({run: run(checks, ones)}) for run in decoders]
    times = best_seconds(*jobs)
    cells = [f"{decoded[run]:>9}{time:>9.2f}" for run, time in zip(decoders, times, strict=True)]
    ratio = f"{times[1] / times[0]:>7.2f}" if len(times) > 1 else ""
    print(
        f"{f'({checks_per_bit}, {degree}), {bits:,} bits':<22}{''.join(cells)}{ratio}", flush=True
    )


def main() -> None:
    print(f"{'':<22}{'decoded':>9}{'seconds':>9}{'ldpc':>9}{'seconds':>9}{'ratio':>7}")
    for code in CODES:
        compare(*code)


if __name__ == "__main__":
    main()
