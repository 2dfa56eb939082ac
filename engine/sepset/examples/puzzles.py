"""Examples made of hard constraints."""

from dataclasses import replace

from sepset.builders import ltrip
from sepset.generators import map_colouring, sudoku
from sepset.model import Cluster, Document
from sepset.model.document import Positions

from .annotation import annotated, numbered

_PUZZLE = """
..2 ..1 ...
78. 3.. .4.
3.. .67 .8.

.38 .1. ..7
.79 ... 56.
2.. .7. 83.

.2. 73. ..8
.6. ..8 .59
... 9.. 6..
"""


def australia() -> Document:
    borders = "WA: NT, SA; NT: SA, Q; SA: Q, NSW, V; Q: NSW; NSW: V; T"
    document = map_colouring(borders, fixed={"WA": "red"})
    clusters = [
        Cluster("west", ("WA", "NT", "SA"), ("≠1", "≠2", "≠3")),
        Cluster("north", ("NT", "SA", "Q"), ("≠4", "≠5")),
        Cluster("east", ("SA", "Q", "NSW"), ("≠6", "≠8")),
        Cluster("south", ("SA", "NSW", "V"), ("≠7", "≠9")),
        Cluster("island", ("T",)),
    ]
    graph = replace(ltrip(document.model, clusters), name="triangles")
    regions = {"WA": (0, 220), "NT": (280, 0), "SA": (280, 280), "Q": (560, 40)}
    regions |= {"NSW": (660, 300), "V": (520, 500), "T": (700, 620)}
    between = {}
    for factor in document.model.factors:
        (x1, y1), (x2, y2) = (regions[name] for name in factor.scope)
        between[factor.name] = ((x1 + x2) / 2, (y1 + y2) / 2)
    places = {"west": (0, 180), "north": (260, 0), "east": (520, 180), "south": (460, 380)}
    positions = Positions(regions, between, {graph.name: places | {"island": (520, 520)}})
    return annotated(
        replace(document, model=replace(document.model, graphs=(graph,)), positions=positions),
        numbered(
            "Neighbours must differ, and WA is red. NT and SA then take green and blue"
            " between them, so Q has to be red. [Run the factor graph](do: factor-graph;"
            " observe WA=red; run; show Beliefs). Its messages speak of one region at a time,"
            " and give Q only 0.632.",
            "[Run the triangles](do: tab triangles; observe WA=red; run; select Q), where a"
            " message covers NT and SA together, and Q is certain.",
            "[Make NT green](do: tab triangles; observe WA=red NT=green; run; show Result),"
            " and the whole mainland follows.",
        ),
    )


def small_sudoku() -> Document:
    return annotated(
        sudoku("1... ..2. .3.. ...4"),
        numbered(
            "[See the board](do: factor-graph; reset; show Result). Each empty cell is a"
            " variable, whose states are the digits that the givens leave it. Each row, column"
            " and box is an all-different factor.",
            "Under [max-product](see: max-product), a message just says which digits are"
            " still possible. [Play it](do: factor-graph; reset; play; show Result), and watch"
            " the candidates go.",
            "[Run to the end](do: factor-graph; run; show Result), and one is left in each of"
            " the 12 cells.",
        ),
        reduction="max",
    )


def large_sudoku() -> Document:
    return annotated(
        sudoku(_PUZZLE),
        numbered(
            "[Run it](do: tab LTRIP; run; show Result), and this puzzle is solved with no"
            " guessing. The [LTRIP](see: ltrip) graph joins its 27 factors by sepsets of up to"
            " three cells, so that a box can tell a row which digits go together.",
            "[Run the factor graph](do: factor-graph; run; show Result), whose messages speak"
            " of one cell at a time. It stalls with 30 of its 49 empty cells undecided.",
        ),
        tab="LTRIP",
        reduction="max",
    )
