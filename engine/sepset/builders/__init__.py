"""Ways to make a legal cluster graph for a model."""

from collections.abc import Callable, Mapping

from sepset.builders.bethe import bethe
from sepset.builders.ltrip import ltrip
from sepset.graph import ClusterGraph
from sepset.model import Model

__all__ = ["BUILDERS", "bethe", "ltrip"]

BUILDERS: Mapping[str, Callable[[Model], ClusterGraph]] = {"bethe": bethe, "ltrip": ltrip}
