"""Message passing on factor graphs and cluster graphs."""

from sepset.document import Document
from sepset.errors import FormatError, LimitError, ModelError, SepsetError
from sepset.factor import Factor, GaussianFactor
from sepset.graph import Cluster, ClusterGraph, Edge
from sepset.model import Model
from sepset.variable import Likelihood, RuledOut, Variable

__all__ = [
    "Cluster",
    "ClusterGraph",
    "Document",
    "Edge",
    "Factor",
    "FormatError",
    "GaussianFactor",
    "Likelihood",
    "LimitError",
    "Model",
    "ModelError",
    "RuledOut",
    "SepsetError",
    "Variable",
]
