"""What numpy, pandas and networkx hand over, as plain values that a model can own.

Each function takes the words for what it was given, with which it begins any complaint.
"""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sepset.errors import ModelError
from sepset.model.sharing import interned

Array: TypeAlias = NDArray[np.float64]
Expected = TypeVar("Expected")

_TEXT = {str}
_BEYOND_DOUBLES: Any = 2**1024


def is_missing(value: object) -> bool:
    """Whether this is how a table marks an empty cell: None, NaN, NA, NaT or a mask."""
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def text(value: object, what: str) -> str:
    """A name as text. It may be anything that could name a node or a column.

    >>> text(np.int64(3), "A name"), text((np.int64(0), 1), "A name")
    ('3', '(0, 1)')
    """
    if type(value) is str:
        return value
    if isinstance(value, tuple):
        return str(tuple(part.item() if isinstance(part, np.generic) else part for part in value))
    if is_missing(value) or (isinstance(value, Iterable) and not isinstance(value, str)):
        raise _mistaken(what, "text or a number", value)
    try:
        return str(value)
    except ValueError:
        raise ModelError(f"{what} is a number with thousands of digits.") from None


def texts(values: Any, what: str, *, any_order: bool = False) -> tuple[str, ...]:
    """Names as text. A set is taken only where `any_order` will do, as it has none."""
    if isinstance(values, set | frozenset):
        if len(values) > 1 and not any_order:
            raise ModelError(f"{what} must be in order, and a set has none. Give a list.")
        return tuple(sorted(text(value, f"Each of {within(what)}") for value in values))
    given = listing(values, what)
    if _TEXT.issuperset(map(type, given)):
        return given
    return tuple([text(value, f"Each of {within(what)}") for value in given])


def one_or_more(values: object) -> Iterable[object]:
    """A lone name, as a list of one."""
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def listing(values: Any, what: str) -> tuple[Any, ...]:
    try:
        each = iter(values)
    except TypeError:
        raise _mistaken(what, "a list", values) from None
    return tuple(each)


def instance(value: object, kind: type[Expected], what: str) -> Expected:
    if not isinstance(value, kind):
        raise _mistaken(what, f"a {kind.__name__}", value)
    return value


def by_name(values: Any, what: str) -> dict[str, Any]:
    """A mapping or a Series, with its keys as text."""
    if not hasattr(values, "items"):
        raise _mistaken(what, "a mapping from names", values)
    named: dict[str, Any] = {}
    for key, value in values.items():
        if (name := text(key, f"Each key of {within(what)}")) in named:
            raise ModelError(f"{what} has {name!r} twice.")
        named[name] = value
    return named


def number(value: Any, what: str) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, np.ndarray | np.generic) and not value.ndim:
        value = value.item()
    if not (isinstance(value, float | Real) and -_BEYOND_DOUBLES < value < _BEYOND_DOUBLES):
        raise _mistaken(what, "a finite number", value)
    return float(value)


def whole_number(value: object, what: str) -> int:
    """
    >>> whole_number(np.int8(3), "A size"), whole_number(4e9, "A budget")
    (3, 4000000000)
    """
    if isinstance(value, Integral) or (isinstance(value, Real) and value % 1 == 0):
        return int(value)  # type: ignore[call-overload, no-any-return]
    raise _mistaken(what, "a whole number", value)


def frozen_numbers(values: Any, owner: str) -> Array:
    """Finite numbers, in an array that nobody can change.

    A read-only array may be a view of one that is not, so the numbers are kept in `bytes`.
    An array that is kept so already is shared, as is an equal one: undo and sharing cost no copies.
    """
    return interned(floats(values, owner), lambda fresh: _frozen(fresh, owner))


def floats(values: Any, owner: str) -> Array:
    """Any real numbers, finite or not. One that is masked becomes NaN."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        values = np.where(values.mask, math.nan, values)
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise _not_numbers(owner)
        return given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise _not_numbers(owner) from None


def _frozen(numbers: Array, owner: str) -> Array:
    if not np.isfinite(numbers).all():
        raise ModelError(f"{owner} has a value that is infinite or not a number.")
    memory: object = numbers
    while isinstance(memory, np.ndarray):
        memory = memory.base
    if isinstance(memory, bytes):
        return numbers
    return np.ndarray(numbers.shape, np.float64, numbers.tobytes())


def _not_numbers(owner: str) -> ModelError:
    return ModelError(f"The values of {within(owner)} are not an array of numbers.")


def _mistaken(what: str, expected: str, value: object) -> ModelError:
    is_short = isinstance(value, str | float | np.generic | None) and len(str(value)) < 40
    given = repr(value) if is_short else f"of type {type(value).__name__}"
    return ModelError(f"{what} must be {expected}, but is {given}.")


def within(what: str) -> str:
    """The words, for the middle of a sentence."""
    return what[0].lower() + what[1:]
