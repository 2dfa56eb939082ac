"""How a run is done. Every option has a default that is right for most models."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from sepset.errors import SepsetError
from sepset.model import Model, plain
from sepset.text.reprs import brief

Reduction: TypeAlias = Literal["sum", "max"]
ScheduleName: TypeAlias = Literal[
    "auto", "two-pass", "flooding", "sequential", "random", "residual"
]
StopRule: TypeAlias = Literal["converged", "feasible"]
Order: TypeAlias = tuple[tuple[str, str], ...]

DEFAULT_MEMORY = 10**9 if sys.platform == "emscripten" else 4 * 10**9
DEFAULT_SECONDS = 120.0 if sys.platform == "emscripten" else 600.0


@brief
@dataclass(frozen=True)
class Options:
    """The settings of a run.

    `root` and `order` name clusters. An `order` is one sweep, and overrides the schedule. `damping`
    is the weight of the old message: sent ∝ old^damping · computed^(1 − damping). Two passes over a
    tree are exact, so they are never damped. `memory` is in bytes. With `stop="feasible"`, a run
    ends as soon as its likeliest states have a product that is not zero. `targets` are the only
    variables whose marginals are wanted. The default solve refuses what it expects to take more
    than `seconds`. If max-product ends on an impossible assignment, it goes on to `decimate`.
    """

    reduction: Reduction = "sum"
    schedule: ScheduleName = "auto"
    root: str | None = None
    damping: float = 0.0
    seed: int = 0
    tolerance: float = 1e-9
    max_sweeps: int = 1000
    memory: int = DEFAULT_MEMORY
    order: Order | None = None
    stop: StopRule = "converged"
    targets: tuple[str, ...] | None = None
    seconds: float = DEFAULT_SECONDS
    decimate: bool = True

    def __post_init__(self) -> None:
        for noun, choice, choices in (
            ("reduction", self.reduction, _REDUCTIONS),
            ("schedule", self.schedule, SCHEDULE_NAMES),
            ("stop", self.stop, get_args(StopRule)),
        ):
            if not isinstance(choice, str) or choice not in choices:
                raise SepsetError(f"There is no {noun} {choice!r}. Try {', '.join(choices)}.")
        for name, read, what in _READERS:
            object.__setattr__(self, name, read(getattr(self, name), what))
        if not 0 <= self.damping < 1:
            raise SepsetError(f"Damping must be at least 0 and less than 1, not {self.damping}.")
        if self.tolerance < 0:
            raise SepsetError(f"The tolerance must be a number from 0 up, not {self.tolerance}.")
        if not self.max_sweeps >= 1:
            raise SepsetError(f"A run needs at least one sweep, not {self.max_sweeps}.")
        if not self.memory > 0:
            raise SepsetError(f"The memory budget must be positive, not {self.memory}.")
        if not self.seconds > 0:
            raise SepsetError(f"The time budget must be positive, not {self.seconds}.")

    @property
    def allows_two_passes(self) -> bool:
        return self.schedule in ("auto", "two-pass") and self.order is None

    def spares_the_rest(self, model: Model) -> bool:
        """Whether only the targets need beliefs. Decoding needs all, as do Gaussians' digits."""
        return self.targets is not None and self.reduction == "sum" and not model.continuous

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Options":
        if not keywords:
            return _DEFAULTS
        known = cls.__dataclass_fields__
        if unknown := keywords.keys() - known.keys():
            raise SepsetError(f"There is no option {min(unknown)!r}. Try {', '.join(known)}.")
        return cls(**keywords)


def _root(given: object, what: str) -> str | None:
    return None if given is None else plain.text(given, what)


def _order(given: object, what: str) -> Order | None:
    if given is None:
        return None
    pairs = [plain.texts(pair, "Each entry of the order") for pair in plain.listing(given, what)]
    if any(len(pair) != 2 for pair in pairs):
        raise SepsetError(f"{what} must be pairs of clusters' names.")
    return tuple((one, other) for one, other in pairs)


def _targets(given: object, what: str) -> tuple[str, ...] | None:
    names = given if isinstance(given, set | frozenset) else plain.one_or_more(given)
    return None if given is None else plain.texts(names, what, any_order=True)


def _budget(given: object, what: str) -> float:
    """An infinite budget is as good as a vast one."""
    return plain.number(min(given, 1e30) if isinstance(given, float) else given, what)


def _memory(given: object, what: str) -> int:
    return int(_budget(given, what))


_READERS = (
    ("root", _root, "The root"),
    ("damping", plain.number, "Damping"),
    ("seed", plain.whole_number, "The seed"),
    ("tolerance", plain.number, "The tolerance"),
    ("max_sweeps", plain.whole_number, "The number of sweeps"),
    ("memory", _memory, "The memory budget"),
    ("seconds", _budget, "The time budget"),
    ("order", _order, "The order"),
    ("targets", _targets, "The targets"),
)
_REDUCTIONS = get_args(Reduction)
SCHEDULE_NAMES: tuple[ScheduleName, ...] = get_args(ScheduleName)
_DEFAULTS = Options()
