"""Numbers as they were written down: rounded, and perhaps beyond the range of a double."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sepset.limits import MAX_LOG
from sepset.model import Array
from sepset.text import decimal_mark, read_real

_LOG_10 = math.log(10)
_NOISE = 1e-5
"""The relative error that is forgiven, so that code in single precision passes."""
BY_HAND = 2e-3
"""The same for a person, as the inputs on the screen are rounded too."""
_SINGLE = 2e-7
_LEAST_SINGLE, _UNDERFLOW = -46, 1e-30
"""Single precision ends at that power of ten, and its products lose digits well before."""
_FEWEST_DIGITS = 2
_COARSEST = 0.04
"""A table's last decimal place counts for no more than this share of all that was written."""
_DECIMAL = re.compile(r"([-+−]?(\d*)(?:[.,](\d*))?)(?:[eE]([-+−]?\d{1,9}))?\s*(%?)")
_UNDEFINED = re.compile(r"[-+−]?(nan|inf|infinity|∞)", re.IGNORECASE)


def write_exp(log: float, digits: int) -> str:
    """exp(log), to that many significant digits, however large or small.

    >>> write_exp(math.log(0.25), 3), write_exp(-1000, 3), write_exp(-math.inf, 3)
    ('0.25', '5.08e-435', '0')
    """
    if abs(log) < MAX_LOG or not math.isfinite(log):
        return f"{math.exp(log):.{digits}g}"
    power = math.floor(log / _LOG_10)
    mantissa, carry = f"{math.exp(log - power * _LOG_10):.{digits - 1}e}".split("e")
    return f"{float(mantissa):.{digits}g}e{power + int(carry):+}"


class Figures(NamedTuple):
    """Numbers, each with the bounds of what might have been rounded to it. All are flat."""

    values: Array
    low: Array
    high: Array


class Rounding:
    """The decimal mark and the rounding that some written numbers share.

    A lone 0.5 says little about rounding, so the most digits that any of them has are used.
    Tables may be at any scale, so 0.01, 0.01 is no rounder than 1.0, 1.0, and can't stand for 3, 1.
    """

    def __init__(self, texts: Collection[str], noise: float = _NOISE) -> None:
        self._mark, self._noise = decimal_mark(texts), noise
        digits, places, total, least = _FEWEST_DIGITS, 0, 0.0, 0
        for written in filter(None, map(_DECIMAL.fullmatch, texts)):
            _, whole, fraction, power, percent = written.groups("")
            digits = max(digits, len((whole + fraction).lstrip("0")))
            exponent = _exponent(power) - 2 * len(percent)
            places, least = max(places, len(fraction) - exponent), min(least, exponent)
            total += float(f"0{whole}.{fraction}e{exponent}")
        self._digits = digits
        self._step = 10.0 ** -min(max(places, _FEWEST_DIGITS), 307)
        underflow = _UNDERFLOW if least > _LEAST_SINGLE else 0
        self._cell_step = min(max(self._step, underflow), _COARSEST * total)
        self._exact = places == 0

    def real(self, text: str) -> tuple[float, float, float]:
        """A number and its bounds. Another program's NaN or infinity is read as it stands."""
        return self._bounded(text, self._step)

    def logged(self, text: str) -> tuple[float, float, float]:
        """A number that was written as a log already, and its bounds."""
        value, slack = self._rounded(text, self._step)
        slack += self._noise + _SINGLE * abs(value) if math.isfinite(value) else 0
        return value, value - slack, value + slack

    def log(self, text: str) -> tuple[float, float, float]:
        """The logs of a number and its bounds. They are NaN if it is negative."""
        written = _DECIMAL.fullmatch(text)
        if written and abs(power := _exponent(written[4] or "")) > 290:
            log = _log(read_real(written[1], self._mark)) + power * _LOG_10
            slack = self._noise + 5 * 10.0**-self._digits
            return log, log - slack, log + slack
        value, low, high = self._bounded(text, self._cell_step)
        return (_log(value), _log(max(low, 0)), _log(high)) if value >= 0 else (math.nan,) * 3

    def _bounded(self, text: str, step: float) -> tuple[float, float, float]:
        value, slack = self._rounded(text, step)
        slack += self._noise * abs(value) if math.isfinite(value) else 0
        return value, value - slack, value + slack

    def _rounded(self, text: str, step: float) -> tuple[float, float]:
        if _UNDEFINED.fullmatch(text):
            return float(text.replace("−", "-").replace("∞", "inf")), 0.0
        value = read_real(text, self._mark)
        if self._exact or "/" in text:
            return value, 0.0
        last = 10.0 ** (math.floor(math.log10(abs(value))) + 1 - self._digits) if value else 0
        return value, max(last, step) / 2


def figures_of(numbers: Collection[tuple[float, float, float]]) -> Figures:
    return Figures(*np.array(numbers, dtype=np.float64).reshape(-1, 3).T)


def _exponent(text: str) -> int:
    return int(text.replace("−", "-") or 0)


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf if value == 0 else math.nan
