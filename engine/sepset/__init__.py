"""Message passing on factor graphs and cluster graphs."""

from importlib import import_module
from typing import TYPE_CHECKING

from sepset.builders import bethe, join_graph, junction_tree, ltrip
from sepset.checks import check
from sepset.errors import FormatError, LimitError, ModelError, SepsetError
from sepset.formats import load, load_document, save
from sepset.formats.case_reading import load_cases
from sepset.learning import Learnt, learn
from sepset.model import (
    Cluster,
    ClusterGraph,
    Document,
    Edge,
    Factor,
    Gaussian,
    GaussianFactor,
    Likelihood,
    Model,
    Normal,
    ParityFactor,
    ParityTable,
    RuledOut,
    SparseFactor,
    SparseTable,
    Table,
    Variable,
)
from sepset.passing.answers import Answers
from sepset.passing.costs import estimate_cost
from sepset.passing.options import Options
from sepset.passing.result import Result
from sepset.passing.solver import Progress, Solver, solve, solving
from sepset.passing.verdict import Verdict
from sepset.questions import Unanswerable, information, joint, most_probable, sample, sensitivity
from sepset.trace import Trace

_LATE = dict.fromkeys(["example", "example_document"], "examples") | dict.fromkeys(
    ["from_pgmpy", "from_pyagrum", "to_networkx", "to_pgmpy", "to_pyagrum"], "libraries"
)
"""Names whose modules load when they are first used, so that `import sepset` stays quick."""

if TYPE_CHECKING:
    from sepset.examples import example, example_document
    from sepset.libraries import from_pgmpy, from_pyagrum, to_networkx, to_pgmpy, to_pyagrum
else:

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'sepset' has no attribute {name!r}")
        return getattr(import_module(f"sepset.{_LATE[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_LATE]


__all__ = [
    "Answers",
    "Cluster",
    "ClusterGraph",
    "Document",
    "Edge",
    "Factor",
    "FormatError",
    "Gaussian",
    "GaussianFactor",
    "Learnt",
    "Likelihood",
    "LimitError",
    "Model",
    "ModelError",
    "Normal",
    "Options",
    "ParityFactor",
    "ParityTable",
    "Progress",
    "Result",
    "RuledOut",
    "SepsetError",
    "Solver",
    "SparseFactor",
    "SparseTable",
    "Table",
    "Trace",
    "Unanswerable",
    "Variable",
    "Verdict",
    "bethe",
    "check",
    "estimate_cost",
    "example",
    "example_document",
    "from_pgmpy",
    "from_pyagrum",
    "information",
    "join_graph",
    "joint",
    "junction_tree",
    "learn",
    "load",
    "load_cases",
    "load_document",
    "ltrip",
    "most_probable",
    "sample",
    "save",
    "sensitivity",
    "solve",
    "solving",
    "to_networkx",
    "to_pgmpy",
    "to_pyagrum",
]
