"""Beliefs and other results as they are printed."""

import math
from functools import partial

from sepset import Normal
from sepset.explain.figures import write_exp
from sepset.text.wording import written_mean, written_probability

probability = partial(written_probability, aligned=True)
_LONGEST_WHOLE = 1e11 - 0.5
"""Below this, a number keeps every digit before its point, as it would by hand."""


def real(value: float, decimals: int = 3) -> str:
    """
    >>> real(-2.5), real(-1e-17), real(31e6)
    ('−2.500', '0.000', '3.100e7')
    """
    return _typeset(f"{value:z.{decimals}{'f' if abs(value) < 1e6 else 'e'}}")


def significant(value: float, digits: int = 5) -> str:
    return _typeset(f"{value:z.{digits}g}")


def on_scale_of(deviation: float, value: float, decimals: int = 3) -> str:
    """A continuous value, with more decimals if that is what such a deviation needs.

    >>> on_scale_of(2, 1), on_scale_of(2e-5, 1), on_scale_of(2e-20, 3e-19)
    ('1.000', '1.000000', '3e−19')
    >>> on_scale_of(1, 1700000001.25), on_scale_of(2e4, 1700000301.25)
    ('1700000001.250', '1.7000003e9')
    """
    if not deviation:
        return mean(Normal(value, 0))
    needed = max(decimals, 1 - math.floor(math.log10(deviation)))
    if needed <= 12 and abs(value) < max(1e6, 10 * deviation):
        return real(value, needed)
    if needed <= 12 and deviation < 1000 and abs(value) < 10.0 ** (16 - needed):
        return _typeset(f"{value:.{needed}f}")
    return _typeset(written_mean(value, deviation, decimals + 1))


def mean(normal: Normal, digits: int = 5) -> str:
    """To that many significant digits, or more if its deviation deserves them."""
    return _typeset(written_mean(normal.mean, normal.deviation, digits))


def spread(normal: Normal, decimals: int = 3) -> str:
    """Mean ± standard deviation.

    >>> spread(Normal(1, 4)), spread(Normal(1, 2e-40)), spread(Normal(1, 0))
    ('1.000 ± 2.000', '1 ± 1.4e−20', '1')
    """
    deviation = normal.deviation
    centre = on_scale_of(deviation, normal.mean, decimals)
    if not deviation:
        return centre
    width = on_scale_of(deviation, deviation, decimals)
    return f"{centre} ± {significant(deviation, 2) if deviation < 1e-11 else width}"


def lack_of(subject: str, indefinite: bool) -> str:
    """Why a continuous belief has no figures."""
    if indefinite:
        return f"K is not positive definite for {subject}"
    return f"Too little is known about {subject}"


def change(value: float) -> str:
    """A residual or an error, of which the order of magnitude matters most.

    >>> change(0), change(0.2531), change(3.2e-7)
    ('0', '0.253', '3e−7')
    """
    return real(value) if 0.001 <= value < 1000 else significant(value, 1)


def power_of_ten(exponent: float) -> str:
    """A number from its log₁₀, which may be far beyond the range of a double.

    >>> power_of_ten(2), power_of_ten(-1000.5), power_of_ten(900 - 1e-12), power_of_ten(-math.inf)
    ('100', '3.162278e−1001', '1e900', '0')
    """
    return _typeset(write_exp(exponent * math.log(10), 7))


def numeral(log: float, scale: str) -> str:
    """A cell of a derivation: exp(log), or on the log scale the log itself.

    >>> numeral(9.421006, "unnormalised"), numeral(-2000, "normalised"), numeral(-2, "log")
    ('12345', '2.577e−869', '−2')
    >>> numeral(math.log(7201840), "unnormalised"), numeral(math.log(3e12), "unnormalised")
    ('7201840', '3e12')
    """
    if scale == "log":
        return significant(round(log, 4), 12)
    if scale == "unnormalised" and math.log(1e5) < log < math.log(_LONGEST_WHOLE):
        return f"{math.exp(log):.0f}"
    return _typeset(write_exp(log, 4 if scale == "normalised" else 6))


def _typeset(number: str) -> str:
    short = number.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return short.replace("-", "−").replace("inf", "∞")


def quantity(count: int) -> str:
    """A count of cells, which can be too large for a float.

    >>> quantity(4096), quantity(2**40), quantity(10**400)
    ('4,096', '1.1e12', '1.0e400')
    """
    if count < 10**8:
        return f"{count:,}"
    shift = int(math.log10(count))
    digits, _, carry = f"{count / 10**shift:.1e}".partition("e")
    return f"{digits}e{shift + int(carry)}"
