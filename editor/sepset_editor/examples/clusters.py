"""Examples about cluster graphs: what makes one legal, and why legal is not exact."""

from collections.abc import Mapping

from sepset.builders import bethe
from sepset.document import Document, Point, Positions
from sepset.factor import Factor
from sepset.graph import Cluster, ClusterGraph, Edge
from sepset.model import Model
from sepset.variable import Variable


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
    automatic = bethe(model)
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
        notes=(
            "One model, and five ways to pass its messages. The exact P(B=1) is 0.195. Run each"
            f" tab and watch B: legal gives 0.234, joint-sepset 0.231 and {automatic.name} 0.211."
            " The other two break running intersection. In no-path, cluster 2 is cut off from the"
            " others that hold B, and cluster 4 ends at 0.429. In two-paths, news of B circles"
            " through clusters 1, 2 and 4 and is counted again on every lap, until P(B=1) is"
            " 0.000. Try repairing both."
        ),
        positions=Positions(variables, factors, {**places, automatic.name: spread}),
        extras={"view": {"tab": "legal"}},
    )


def _graph(name: str, clusters: list[Cluster], sepsets: Mapping[str, str]) -> ClusterGraph:
    """Every name is one character, so {"12": "BC"} joins clusters 1 and 2 by B and C."""
    edges = [Edge((ends[0], ends[1]), tuple(sepset)) for ends, sepset in sepsets.items()]
    return ClusterGraph(name, clusters, edges)
