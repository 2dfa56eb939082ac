"""Beliefs and other results as they are printed."""

import math
from collections.abc import Mapping

from sepset.potentials import Normal
from sepset_editor.debugger.reading import Standing

SIGNS: Mapping[Standing, str] = {"exact": "=", "approximate": "≈", "partial": "?"}


def probability(value: float, decimals: int = 3) -> str:
    """Only a true zero goes without decimals. Rounding noise never decides a tie.

    >>> probability(0), probability(1e-9), probability(0.4338)
    ('0', '0.000', '0.434')
    """
    return f"{round(value, 12):.{decimals}f}" if value else "0"


def real(value: float, decimals: int = 3) -> str:
    """
    >>> real(-2.5), real(-1e-17), real(31e6)
    ('−2.500', '0.000', '3.100e+07')
    """
    return f"{value:z.{decimals}{'f' if abs(value) < 1e6 else 'e'}}".replace("-", "−")


def spread(normal: Normal, decimals: int = 3) -> str:
    """Mean ± standard deviation, with more decimals if that is what the deviation needs.

    >>> spread(Normal(1, 4)), spread(Normal(1, 4e-10))
    ('1.000 ± 2.000', '1.000000 ± 0.000020')
    """
    deviation = math.sqrt(normal.variance)
    if not deviation:
        return f"{normal.mean:.10g}"
    decimals = max(decimals, 1 - math.floor(math.log10(deviation)))
    if decimals > 12:
        return f"{normal.mean:.6g} ± {deviation:.1e}"
    return f"{real(normal.mean, decimals)} ± {real(deviation, decimals)}"


def change(value: float) -> str:
    """A residual or an error, of which the order of magnitude matters most.

    >>> change(0), change(0.2531), change(3.2e-7)
    ('0', '0.253', '3e-07')
    """
    return "0" if not value else f"{value:.3f}" if 0.001 <= value < 1000 else f"{value:.0e}"


def power_of_ten(exponent: float) -> str:
    """A number from its log₁₀, which may be far beyond the range of a double.

    >>> power_of_ten(2), power_of_ten(-1000.5), power_of_ten(-math.inf)
    ('100', '3.16228e-1001', '0')
    """
    if math.isinf(exponent):
        return "∞" if exponent > 0 else "0"
    if abs(exponent) < 300:
        return f"{10**exponent:.7g}"
    return f"{10 ** (exponent % 1):.6g}e{math.floor(exponent):+}"
