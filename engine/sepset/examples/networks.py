"""Two well-known Bayesian networks, with their published numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sepset.factorisation.products import WrittenTerm
from sepset.model import Cluster, ClusterGraph, Document, Edge, Factor, Model, Point, Variable
from sepset.model.document import Positions

from .annotation import NETWORK_TAB, annotated


def asia() -> Document:
    chances: dict[tuple[str, ...], list[float]] = {
        ("asia",): [0.01],
        ("smoke",): [0.5],
        ("asia", "tub"): [0.05, 0.01],
        ("smoke", "lung"): [0.1, 0.01],
        ("smoke", "bronc"): [0.6, 0.3],
        ("tub", "lung", "either"): [1, 1, 1, 0],
        ("either", "xray"): [0.98, 0.05],
        ("either", "bronc", "dysp"): [0.9, 0.7, 0.8, 0.1],
    }
    labels = {
        "asia": "Visited Asia",
        "smoke": "Smokes",
        "tub": "Tuberculosis",
        "lung": "Lung cancer",
        "bronc": "Bronchitis",
        "either": "Tuberculosis or lung cancer",
        "xray": "Abnormal X-ray",
        "dysp": "Short of breath",
    }
    network = _network(
        [Variable(name, ["yes", "no"], label=label) for name, label in labels.items()],
        {
            family: [chance for p in yes for chance in (p, round(1 - p, 2))]
            for family, yes in chances.items()
        },
        {"asia": (0, 0), "smoke": (3, 0), "tub": (0, 1), "lung": (2, 1), "bronc": (4, 1)}
        | {"either": (1, 2), "xray": (0, 3), "dysp": (3, 3)},
    )
    tree = ClusterGraph(
        "Junction tree",
        [
            Cluster("1", ("asia", "tub"), ("p(asia)", "p(tub|asia)")),
            Cluster("2", ("tub", "lung", "either"), ("p(either|tub,lung)",)),
            Cluster("3", ("either", "xray"), ("p(xray|either)",)),
            Cluster(
                "4", ("smoke", "lung", "bronc"), ("p(smoke)", "p(lung|smoke)", "p(bronc|smoke)")
            ),
            Cluster("5", ("lung", "either", "bronc"), ()),
            Cluster("6", ("either", "bronc", "dysp"), ("p(dysp|either,bronc)",)),
        ],
        [
            Edge(("1", "2"), ("tub",)),
            Edge(("2", "3"), ("either",)),
            Edge(("2", "5"), ("lung", "either")),
            Edge(("4", "5"), ("lung", "bronc")),
            Edge(("5", "6"), ("either", "bronc")),
        ],
    )
    places = {str(n + 1): (420 * (n // 3), 190 * (n % 3)) for n in range(6)}
    return annotated(
        Document(
            replace(network.model, graphs=(tree,)),
            positions=replace(network.positions, clusters={tree.name: places}),
        ),
        "A patient comes to a chest clinic. Lung cancer starts at 0.055. Observe xray=yes, and it"
        " rises to 0.489. Add asia=yes: tuberculosis now explains the X-ray too, and lung cancer"
        " falls to 0.371. The factor graph has a loop, so these exact answers come from the"
        " junction tree. Press Step to see how. The numbers are Lauritzen and Spiegelhalter's"
        " (1988).",
        tab=NETWORK_TAB,
    )


def student() -> Document:
    network = _network(
        [
            Variable("Difficulty", ["easy", "hard"]),
            Variable("Intelligence", ["low", "high"]),
            Variable("Grade", ["A", "B", "C"]),
            Variable("SAT", ["low", "high"]),
            Variable("Letter", ["weak", "strong"]),
        ],
        {
            ("Difficulty",): [0.6, 0.4],
            ("Intelligence",): [0.7, 0.3],
            ("Intelligence", "Difficulty", "Grade"): [
                *(0.3, 0.4, 0.3, 0.05, 0.25, 0.7),
                *(0.9, 0.08, 0.02, 0.5, 0.3, 0.2),
            ],
            ("Intelligence", "SAT"): [0.95, 0.05, 0.2, 0.8],
            ("Grade", "Letter"): [0.1, 0.9, 0.4, 0.6, 0.99, 0.01],
        },
        {"Difficulty": (0, 0), "Intelligence": (2, 0), "Grade": (1, 1), "SAT": (3, 1)}
        | {"Letter": (1, 2)},
    )
    return annotated(
        network,
        "This factor graph is a tree, so its beliefs are exact. Press Run: with nothing observed, a"
        " strong letter has probability 0.502. Observe Grade=C, and high intelligence falls from"
        " 0.300 to 0.079. Add Difficulty=hard, which partly explains the grade, and it recovers to"
        " 0.109. Without the grade, the difficulty says nothing about intelligence. The numbers are"
        " from Koller and Friedman's Probabilistic Graphical Models.",
    )


def _network(
    variables: Sequence[Variable],
    tables: Mapping[tuple[str, ...], Sequence[float]],
    places: Mapping[str, Point],
) -> Document:
    """A table's child is its last variable, and is drawn under it. Places are (column, layer)."""
    factors = [
        Factor(WrittenTerm("p", family[-1:], family[:-1]).text, family, values, child=family[-1])
        for family, values in tables.items()
    ]
    points = {name: (130 * column, 210 * layer) for name, (column, layer) in places.items()}
    above = {f.name: (x, y - 85) for f in factors for x, y in [points[f.scope[-1]]]}
    cards = {name: (105 * column, 125 * layer) for name, (column, layer) in places.items()}
    return Document(Model(variables, factors), positions=Positions(points, above, cards=cards))
