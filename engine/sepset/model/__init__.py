"""What a model is made of: variables, factors, potentials, graphs and documents."""

from sepset.model.document import Document, Json, Point
from sepset.model.factors import AnyFactor
from sepset.model.gaussians import GaussianFactor
from sepset.model.graph import Cluster, ClusterGraph, Edge
from sepset.model.model import Model
from sepset.model.parity import ParityFactor, ParityTable
from sepset.model.plain import Array
from sepset.model.potentials import Gaussian, Normal, Potential, Table
from sepset.model.sparse import SparseFactor, SparseTable
from sepset.model.tables import Factor
from sepset.model.variable import Likelihood, Observation, RuledOut, Variable

__all__ = [
    "AnyFactor",
    "Array",
    "Cluster",
    "ClusterGraph",
    "Document",
    "Edge",
    "Factor",
    "Gaussian",
    "GaussianFactor",
    "Json",
    "Likelihood",
    "Model",
    "Normal",
    "Observation",
    "ParityFactor",
    "ParityTable",
    "Point",
    "Potential",
    "RuledOut",
    "SparseFactor",
    "SparseTable",
    "Table",
    "Variable",
]
