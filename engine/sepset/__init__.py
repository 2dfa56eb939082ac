"""Message passing on factor graphs and cluster graphs."""

from sepset.builders import bethe, join_graph, junction_tree, ltrip
from sepset.checks import check
from sepset.cost import estimate_cost
from sepset.document import Document
from sepset.errors import FormatError, LimitError, ModelError, SepsetError
from sepset.factor import Factor, GaussianFactor
from sepset.formats import load, load_document, save
from sepset.graph import Cluster, ClusterGraph, Edge
from sepset.model import Model
from sepset.options import Options
from sepset.potentials import Gaussian, Normal, Table
from sepset.result import Result
from sepset.solver import Progress, solve, solving
from sepset.trace import Trace
from sepset.variable import Likelihood, RuledOut, Variable
from sepset.verdict import Verdict

__all__ = [
    "Cluster",
    "ClusterGraph",
    "Document",
    "Edge",
    "Factor",
    "FormatError",
    "Gaussian",
    "GaussianFactor",
    "Likelihood",
    "LimitError",
    "Model",
    "ModelError",
    "Normal",
    "Options",
    "Progress",
    "Result",
    "RuledOut",
    "SepsetError",
    "Table",
    "Trace",
    "Variable",
    "Verdict",
    "bethe",
    "check",
    "estimate_cost",
    "join_graph",
    "junction_tree",
    "load",
    "load_document",
    "ltrip",
    "save",
    "solve",
    "solving",
]
