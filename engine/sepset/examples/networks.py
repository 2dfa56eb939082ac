"""Bayesian networks: the one of a first visit, and two with published numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sepset.factorisation.products import WrittenTerm
from sepset.model import Cluster, ClusterGraph, Document, Edge, Factor, Model, Point, Variable
from sepset.model.document import Positions

from .annotation import NETWORK_TAB, annotated, numbered


def rain() -> Document:
    network = _network(
        [
            Variable("Rain", ["no", "yes"]),
            Variable("Grass", ["dry", "wet"]),
            Variable("Umbrellas", ["few", "many"]),
        ],
        {
            ("Rain",): [0.8, 0.2],
            ("Rain", "Grass"): [0.9, 0.1, 0.2, 0.8],
            ("Rain", "Umbrellas"): [0.9, 0.1, 0.1, 0.9],
        },
        {"Rain": (1, 0), "Grass": (0, 1), "Umbrellas": (2, 1)},
    )
    clusters = [Cluster(str(n), f.scope, (f.name,)) for n, f in enumerate(network.model.factors, 1)]
    graph = ClusterGraph("Clusters", clusters, [Edge(("1", end), ("Rain",)) for end in "23"])
    places = {"1": (190, 0), "2": (0, 220), "3": (380, 220)}
    return annotated(
        Document(
            replace(network.model, graphs=(graph,)),
            positions=replace(network.positions, clusters={graph.name: places}),
        ),
        numbered(
            "Sepset works out probabilities, and shows you every step. Here rain, with a"
            " chance of 0.200, wets the grass and brings out umbrellas. [Observe wet"
            " grass](do: factor-graph; observe Grass=wet; run; select Rain) and the chance of"
            " rain rises to 0.667.",
            "How? Circles are [variables](see: variable), squares are tables called"
            " [factors](see: factor), and they pass each other 10 [messages](see: message)."
            " [Rewind](do: factor-graph; observe Grass=wet; reset), and then [send the next"
            " one](do: factor-graph; step) a few times. The inspector shows its arithmetic.",
            "Factors can also sit in [clusters](see: cluster). What an edge between two of"
            " them carries is its [sepset](see: sepset): here, Rain. [Run the clusters](do: tab"
            " Clusters; observe Grass=wet; repair; run; select Umbrellas). News of the grass"
            " reaches the umbrellas: many, with a chance of 0.633.",
            "Now break it. Clusters that share a variable need exactly one path for it, a"
            " rule called [running intersection](see: running intersection). [Cut an edge](do:"
            " tab Clusters; observe Grass=wet; sepset 1 2 Rain; sepset 1 3; sepset 2 3; run;"
            " select Umbrellas) and the umbrellas hear nothing: 0.500. [Mend it](do: tab"
            " Clusters; observe Grass=wet; repair; run; select Umbrellas) for 0.633 again.",
            "Two paths are as bad as none. [Close a loop](do: tab Clusters; observe"
            " Grass=wet; sepset 1 2 Rain; sepset 1 3 Rain; sepset 2 3 Rain; run; select Rain)"
            " and the same news is counted on every lap, until rain looks certain: 1.000."
            " [Mend it](do: tab Clusters; observe Grass=wet; repair; run; select Rain) for the"
            " true 0.667.",
            "That is the idea. [Open another example](do: examples), such as Five clusters,"
            " or choose File > New to draw your own. The Help menu has the manual, and a"
            " command palette (Ctrl+K) that finds what you type.",
        ),
    )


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
        numbered(
            "A patient comes to a chest clinic. [With nothing known](do: network; observe),"
            " lung cancer has a chance of 0.055.",
            "[Observe an abnormal X-ray](do: network; observe xray=yes) and lung cancer rises"
            " to 0.489.",
            "[Add a visit to Asia](do: network; observe xray=yes asia=yes). Tuberculosis now"
            " explains the X-ray too, and lung cancer falls to 0.371.",
            "The factor graph has a loop, so these exact answers come from a [junction"
            ' tree](see: junction tree). [Step through it](do: tab "Junction tree"; step) to'
            " see how. The numbers are Lauritzen and Spiegelhalter's (1988).",
        ),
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
        numbered(
            "This factor graph is a tree, so its [beliefs](see: belief) are exact. [Run"
            " it](do: factor-graph; observe; run; show Beliefs): a strong letter has"
            " probability 0.502, and high intelligence 0.300.",
            "[Observe a grade of C](do: factor-graph; observe Grade=C; run; show Beliefs) and"
            " high intelligence falls to 0.079.",
            "[Add a hard course](do: factor-graph; observe Grade=C Difficulty=hard; run; show"
            " Beliefs), which partly explains the grade, and it recovers to 0.109.",
            "[Forget the grade](do: factor-graph; observe Difficulty=hard; run; show"
            " Beliefs), and the difficulty says nothing about intelligence. The numbers are"
            " from Koller and Friedman's Probabilistic Graphical Models.",
        ),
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
