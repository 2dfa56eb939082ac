"""Names and numbers as they read in a sentence or a spreadsheet. A long list loses its middle."""

import math
from collections.abc import Mapping, Sequence

_LONGEST = 12


def listed(names: Sequence[str]) -> str:
    """
    >>> listed(["A", "B", "C"])
    'A, B and C'
    """
    if len(names) < 2:
        return "".join(names)
    *others, last = _shortened(names)
    return f"{', '.join(others)} and {last}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def braced(names: Sequence[str]) -> str:
    """
    >>> braced(["A", "B"])
    '{A, B}'
    """
    return "{" + ", ".join(_shortened(names)) + "}"


def equations(states: Mapping[str, str]) -> str:
    """
    >>> equations({"A": "0", "B": "1"})
    'A = 0, B = 1'
    """
    return ", ".join(f"{name} = {state}" for name, state in states.items())


def route(names: Sequence[str]) -> str:
    """
    >>> route("abcdefghijklmnopqrstuvwxyz")
    'a → b → c → d → e → f → g → h → (16 more) → y → z'
    """
    return " → ".join(_shortened(names))


def _shortened(names: Sequence[str]) -> Sequence[str]:
    if len(names) <= _LONGEST:
        return names
    return [*names[:8], f"({len(names) - 10:,} more)", *names[-2:]]


def impropriety(variables: Sequence[str], indefinite: bool) -> str:
    if indefinite:
        return f"no peak in the belief about {listed(variables)}, as K is not positive definite"
    return f"too little information about {listed(variables)}"


def written_mean(mean: float, deviation: float, digits: int = 6) -> str:
    """To that many digits, or on to a hundredth of the deviation.

    A known value has no deviation. It is given whole if it is short enough to have been typed.

    >>> written_mean(1700000001.234, 1), written_mean(1700000001.234, 1e7), written_mean(1 / 3, 2)
    ('1700000001.23', '1.7e+09', '0.333333')
    """
    if not deviation and float(f"{mean:.15g}") == mean:
        return f"{mean:z.15g}"
    if 0 < abs(mean) < math.inf and deviation < math.inf:
        places = math.floor(math.log10(abs(mean))) - math.floor(math.log10(deviation or 1e-4))
        digits = max(digits, places + 3)
    return f"{mean:z.{digits}g}" if digits <= 15 else repr(float(mean) + 0.0).removesuffix(".0")


def spreadsheet_text(name: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text, never as a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("rain")
    ("'=1+1", 'rain')
    """
    return f"'{name}" if name.startswith(tuple("=+-@'\"")) or name != name.lstrip() else name


def written_probability(value: float, decimals: int = 3, *, aligned: bool = False) -> str:
    """A tiny one is never taken for zero: it has a power of ten or, if `aligned`, zero is bare.

    >>> [written_probability(p, aligned=way) for way in (False, True) for p in (0, 1e-9, 0.4338)]
    ['0.000', '1e-09', '0.434', '0', '0.000', '0.434']
    """
    digits = max(decimals // 2 - 1, 0)
    if not aligned and 0 < value < 10.0 ** (digits - decimals):
        return f"{value:.{digits}e}"
    # Rounding noise never decides a tie.
    return "0" if aligned and not value else f"{round(value, 12):.{decimals}f}"


def rounded(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"10^{math.log10(count):.0f}"


def gigabytes(size: int) -> str:
    return f"{rounded(size // 10**9) if size >= 10**12 else format(size / 1e9, '.3g')} GB"


def duration(seconds: float) -> str:
    """
    >>> [duration(seconds) for seconds in (0.0123, 1, 90, 600, 1e6)]
    ['0.012 seconds', '1 second', '90 seconds', '10 minutes', '12 days']
    """
    for unit, length in ("year", 31_557_600), ("day", 86_400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * length:
            return f"{rounded(round(seconds / length))} {unit}s"
    return counted(round(seconds), "second") if seconds >= 1 else f"{seconds:.2g} seconds"
