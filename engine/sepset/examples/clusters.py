"""Examples about cluster graphs: what makes one legal, and why legal is not exact."""

from collections.abc import Mapping
from dataclasses import replace

from sepset.builders import bethe
from sepset.model import Cluster, ClusterGraph, Document, Edge, Factor, Model, Point, Variable
from sepset.model.document import Positions

from .annotation import numbered


def five_clusters() -> Document:
    model = Model(
        map(Variable, "ABCDEF"),
        [
            Factor("φ1", "ABC", [1, 2, 3, 4, 5, 6, 7, 8]),
            Factor("φ2", "BC", [2, 1, 1, 2]),
            Factor("φ3", "BD", [2, 1, 1, 2]),
            Factor("φ4", "DE", [1, 2, 2, 1]),
            Factor("φ5", "BE", [2, 1, 1, 2]),
            Factor("φ6", "BD", [3, 1, 1, 1]),
            Factor("φ7", "BDF", [8, 7, 6, 5, 4, 3, 2, 1]),
        ],
    )
    clusters = [
        Cluster("1", tuple("ABC"), ("φ1",)),
        Cluster("2", tuple("BCD"), ("φ2", "φ3", "φ6")),
        Cluster("3", tuple("BDF"), ("φ7",)),
        Cluster("4", tuple("BE"), ("φ5",)),
        Cluster("5", tuple("DE"), ("φ4",)),
    ]
    common = {"14": "B", "25": "D", "34": "B", "35": "D", "45": "E"}
    drawn = [
        _graph("legal", clusters, {"12": "C", "24": "B", **common}),
        _graph("no-path", clusters, {"12": "C", **common}),
        _graph("two-paths", clusters, {"12": "BC", "24": "B", **common}),
        _graph("joint-sepset", clusters, {"12": "BC", **common}),
    ]
    automatic = replace(bethe(model), name="Bethe")
    textbook = {"1": (0, 0), "4": (280, 0), "3": (560, 0), "2": (0, 220), "5": (280, 220)}
    variables = {
        "A": (0, 40),
        "B": (260, 200),
        "C": (0, 200),
        "D": (580, 200),
        "E": (420, 360),
        "F": (580, 0),
    }
    factors = {
        "φ1": (130, 120),
        "φ2": (130, 280),
        "φ3": (420, 160),
        "φ4": (540, 320),
        "φ5": (300, 320),
        "φ6": (420, 240),
        "φ7": (420, 60),
    }
    spread = {name: (1.6 * x, 1.4 * y) for name, (x, y) in (variables | factors).items()}
    places: dict[str, Mapping[str, Point]] = {graph.name: textbook for graph in drawn}
    return Document(
        Model(model.variables, model.factors, graphs=[*drawn, automatic]),
        notes=numbered(
            "One model, and five ways to pass its messages. [Run the legal graph](do: tab"
            " legal; run; show Beliefs). The exact P(B=1) is 0.195, but this graph has loops,"
            " and gives 0.234.",
            "Other [legal](see: legal) graphs give other answers. [Run joint-sepset](do: tab"
            " joint-sepset; run; show Beliefs) for 0.231, and [run Bethe](do: tab Bethe; run;"
            " show Beliefs) for 0.211.",
            "The other two break [running intersection](see: running intersection). [Run"
            " no-path](do: tab no-path; run; show Beliefs). Cluster 2 is cut off from the"
            " others that hold B, and cluster 4 ends at 0.429.",
            "[Run two-paths](do: tab two-paths; run; show Beliefs). News of B circles through"
            " clusters 1, 2 and 4, and is counted again on every lap, until P(B=1) is 0.000.",
            "[Mend two-paths](do: tab two-paths; repair; run; show Beliefs) and [mend"
            " no-path](do: tab no-path; repair; run; show Beliefs). Undo breaks them again,"
            " and Problems lists other fixes.",
        ),
        positions=Positions(variables, factors, {**places, automatic.name: spread}),
        extras={"view": {"tab": "legal"}},
    )


def five_factors() -> Document:
    model = Model(
        map(Variable, "ABCDEF"),
        [
            Factor("φ1", "ABC", [1, 2, 3, 4, 5, 6, 7, 8]),
            Factor("φ2", "BCD", [6, 1, 3, 1, 1, 2, 1, 4]),
            Factor("φ3", "BDF", [8, 7, 6, 5, 4, 3, 2, 1]),
            Factor("φ4", "BE", [2, 1, 1, 2]),
            Factor("φ5", "DE", [1, 2, 2, 1]),
        ],
    )
    large = [Cluster(str(n), f.scope, (f.name,)) for n, f in enumerate(model.factors, 1)]
    small = {name: Cluster(str(n), (name,)) for n, name in enumerate(model.sizes, len(large) + 1)}
    edges = [Edge((c.name, small[name].name), (name,)) for c in large for name in c.scope]
    graph = ClusterGraph("Bethe", [*large, *small.values()], edges)
    above = {cluster.name: (240 * place - 80, 0) for place, cluster in enumerate(large)}
    below = {small[name].name: (160 * place, 340) for place, name in enumerate("ACBFDE")}
    return Document(
        Model(model.variables, model.factors, graphs=[graph]),
        notes=numbered(
            "In a [Bethe graph](see: bethe graph) each factor has a large cluster, and each"
            " variable a small one. It is [the factor graph](do: factor-graph) by another"
            " name.",
            "[Select D](do: tab Bethe; select D). Its clusters and sepsets form a star. So do"
            " those of every variable, so such a graph is always [legal](see: legal).",
            "The price is that each message is about one variable, so cluster 1 can't tell"
            " cluster 2 how B and C go together. [Run it](do: tab Bethe; run; show Beliefs):"
            " the exact P(B=1) is 0.266, and it ends at 0.306.",
        ),
        positions=Positions(
            {name: below[cluster.name] for name, cluster in small.items()},
            {cluster.factors[0]: above[cluster.name] for cluster in large},
            {graph.name: above | below},
        ),
        extras={"view": {"tab": graph.name}},
    )


def feedback() -> Document:
    model = Model(
        map(Variable, "XY"),
        [
            Factor("f", "XY", [10, 1, 1, 10]),
            Factor("g", "XY", [10, 1, 1, 10]),
            Factor("hint", "X", [0.4, 0.6]),
        ],
    )
    clusters = [
        Cluster("1", ("X",), ("hint",)),
        Cluster("2", tuple("XY"), ("f",)),
        Cluster("3", tuple("XY"), ("g",)),
    ]
    graphs = [
        _graph("separate", clusters, {"12": "X", "13": "X", "23": "Y"}),
        _graph("together", clusters, {"12": "X", "23": "XY"}),
    ]
    triangle = {"1": (0, 110), "2": (260, 0), "3": (260, 220)}
    return Document(
        Model(model.variables, model.factors, graphs=graphs),
        notes=numbered(
            "Two factors each say that X and Y agree. [One weak hint](do: factor-graph;"
            " select hint) favours X=1, by six to four.",
            "The separate graph is [legal](see: legal): neither X nor Y has a loop of its"
            " own. But news of X turns into news of Y, and comes back as news of X. [Run"
            " it](do: tab separate; run; show Beliefs), and the hint grows from 0.600 to"
            " 0.859.",
            "[Run the together graph](do: tab together; run; show Beliefs). It sends X and Y"
            " in one [sepset](see: sepset), and is exact.",
        ),
        positions=Positions(
            {"X": (140, 100), "Y": (460, 100)},
            {"hint": (0, 100), "f": (300, 0), "g": (300, 200)},
            {graph.name: triangle for graph in graphs},
        ),
        extras={"view": {"tab": "separate"}},
    )


def misconception() -> Document:
    model = Model(
        map(Variable, "ABCD"),
        [
            Factor("φ1", "AB", [30, 5, 1, 10]),
            Factor("φ2", "BC", [100, 1, 1, 100]),
            Factor("φ3", "CD", [1, 100, 100, 1]),
            Factor("φ4", "DA", [100, 1, 1, 100]),
        ],
    )
    pairs = [Cluster(str(n), f.scope, (f.name,)) for n, f in enumerate(model.factors, 1)]
    halves = [Cluster("1", tuple("ABD"), ("φ1", "φ4")), Cluster("2", tuple("BCD"), ("φ2", "φ3"))]
    graphs = [
        _graph("loop", pairs, {"12": "B", "23": "C", "34": "D", "41": "A"}),
        _graph("clique-tree", halves, {"12": "BD"}),
    ]
    return Document(
        Model(model.variables, model.factors, graphs=graphs),
        notes=numbered(
            "Four students study in pairs, and each may hold a misconception. Three pairs"
            " tend to agree, but [C and D](do: factor-graph; select φ3) tend to differ, so no"
            " assignment suits all four factors.",
            "[Run the loop](do: tab loop; run; show Beliefs). The beliefs swing for a long"
            " time, and settle at P(A=1) = 0.434.",
            "[Run the clique tree](do: tab clique-tree; run; show Beliefs), which needs two"
            " messages to give the exact 0.181. [Converged](see: converged) does not mean"
            " right. The numbers are from Koller and Friedman's Probabilistic Graphical"
            " Models.",
        ),
        positions=Positions(
            {"A": (200, 0), "B": (400, 180), "C": (200, 360), "D": (0, 180)},
            {"φ1": (300, 90), "φ2": (300, 270), "φ3": (100, 270), "φ4": (100, 90)},
            {
                "loop": {"1": (280, 0), "2": (280, 220), "3": (0, 220), "4": (0, 0)},
                "clique-tree": {"1": (0, 0), "2": (320, 0)},
            },
        ),
        extras={"view": {"tab": "loop"}},
    )


def _graph(name: str, clusters: list[Cluster], sepsets: Mapping[str, str]) -> ClusterGraph:
    """Every name is one character, so {"12": "BC"} joins clusters 1 and 2 by B and C."""
    edges = [Edge((ends[0], ends[1]), tuple(sepset)) for ends, sepset in sepsets.items()]
    return ClusterGraph(name, clusters, edges)
