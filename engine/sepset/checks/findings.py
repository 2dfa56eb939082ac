"""The ways in which a cluster graph can break the rules of message passing."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar

from sepset.model import Json
from sepset.text.reprs import brief
from sepset.text.wording import braced, listed, route


@brief
@dataclass(frozen=True, repr=False)
class Finding(ABC):
    """One broken rule. A `fatal` one stops a run, which would answer for another model."""

    kind: ClassVar[str]
    fatal: ClassVar[bool] = True

    @abstractmethod
    def describe(self) -> str:
        """A sentence in plain words."""

    def as_json(self) -> dict[str, Json]:
        details = {field.name: _as_lists(getattr(self, field.name)) for field in fields(self)}
        return {"kind": self.kind, **details}


@dataclass(frozen=True, repr=False)
class Disconnected(Finding):
    """No path: these groups of clusters hold the variable, and never hear each other about it."""

    kind = "disconnected"
    fatal = False
    variable: str
    groups: tuple[tuple[str, ...], ...]

    def describe(self) -> str:
        islands = listed([braced(group) for group in self.groups])
        return f"{self.variable} breaks running intersection: no path carries it between {islands}."


@dataclass(frozen=True, repr=False)
class Cycle(Finding):
    """Two paths: the variable goes round these clusters, in this order, and returns."""

    kind = "cycle"
    fatal = False
    variable: str
    cycle: tuple[str, ...]

    def describe(self) -> str:
        loop = route((*self.cycle, self.cycle[0]))
        return f"{self.variable} breaks running intersection: it loops {loop}."


@dataclass(frozen=True, repr=False)
class UncoveredFactor(Finding):
    kind = "uncovered-factor"
    factor: str

    def describe(self) -> str:
        return f"{self.factor} breaks family preservation: no cluster holds all of its variables."


@dataclass(frozen=True, repr=False)
class UncoveredVariable(Finding):
    """A variable in no factor and no cluster. It still counts towards Z, and has a marginal."""

    kind = "uncovered-variable"
    variable: str

    def describe(self) -> str:
        return f"{self.variable} is in the model, but no cluster holds it."


@dataclass(frozen=True, repr=False)
class StraySepset(Finding):
    kind = "stray-sepset"
    variable: str
    between: tuple[str, str]

    def describe(self) -> str:
        return (
            f"{self.variable} is in the sepset between {listed(self.between)},"
            " but is not in both clusters."
        )


@dataclass(frozen=True, repr=False)
class MisplacedFactor(Finding):
    kind = "misplaced-factor"
    factor: str
    cluster: str

    def describe(self) -> str:
        return f"{self.factor} is assigned to {self.cluster}, which lacks some of its variables."


@dataclass(frozen=True, repr=False)
class RepeatedFactor(Finding):
    kind = "repeated-factor"
    factor: str
    clusters: tuple[str, ...]

    def describe(self) -> str:
        return f"{self.factor} is counted more than once: it is in {listed(self.clusters)}."


@dataclass(frozen=True, repr=False)
class MixedCluster(Finding):
    kind = "mixed-cluster"
    cluster: str

    def describe(self) -> str:
        return f"Cluster {self.cluster} mixes discrete and continuous variables."


def _as_lists(names: str | tuple[str | tuple[str, ...], ...]) -> Json:
    return names if isinstance(names, str) else [_as_lists(name) for name in names]
