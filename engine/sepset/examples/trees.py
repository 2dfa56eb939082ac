"""Examples without loops, where two passes give the exact answer."""

from sepset.generators import hidden_markov, kalman_chain, markov_chain
from sepset.model import Document, Factor, Model, Variable
from sepset.model.document import Positions

from .annotation import annotated, numbered


def three_factors() -> Document:
    model = Model(
        [Variable("x1"), Variable("x2", 3), Variable("x3"), Variable("x4"), Variable("x5")],
        [
            Factor("fa", ["x2", "x3", "x4", "x5"], [1 + 7 * cell % 11 for cell in range(24)]),
            Factor("fb", ["x1", "x2"], [1, 4, 2, 3, 1, 5]),
            Factor("fc", ["x5"], [3, 1]),
        ],
    )
    positions = Positions(
        {"x1": (0, 0), "x2": (200, 0), "x3": (400, -150), "x4": (400, 130), "x5": (440, 0)},
        {"fa": (320, 0), "fb": (100, 0), "fc": (540, 0)},
    )
    return annotated(
        Document(model, positions=positions),
        numbered(
            "[Send a message](do: factor-graph; step) or two, and read each formula. A"
            " variable passes on the product of what its other factors told it. A factor"
            " multiplies in its table, and sums out its other variables.",
            "This graph is a tree, so 14 messages, one each way along every edge, give every"
            " [marginal](see: marginal) exactly. [Send them all](do: factor-graph; observe;"
            " run; show Beliefs): P(x1=1) is 0.547.",
            "[Observe x5=1](do: factor-graph; observe x5=1; run; show Beliefs). The news"
            " travels to x1, which moves to 0.587.",
        ),
        schedule="two-pass",
    )


def chain() -> Document:
    model = Model(
        [Variable(f"X{place}") for place in range(1, 5)],
        [
            Factor("fa", ["X1"], [3, 1]),
            Factor("fb", ["X1", "X2"], [2, 1, 1, 4]),
            Factor("fc", ["X2", "X3"], [3, 1, 1, 2]),
            Factor("fd", ["X3", "X4"], [1, 2, 4, 1]),
        ],
    )
    positions = Positions(
        {variable.name: (220 * place + 110, 0) for place, variable in enumerate(model.variables)},
        {factor.name: (220 * place, 0) for place, factor in enumerate(model.factors)},
    )
    return annotated(
        Document(model, positions=positions),
        numbered(
            "What is the [marginal](see: marginal) of X2? [Hear from the left](do:"
            " factor-graph; message 6): fb sends (7, 7).",
            "[Hear from the right](do: factor-graph; message 4): fd sends (3, 5). [Pass it"
            " on](do: factor-graph; message 7), and fc turns it into (14, 13).",
            "[Select X2](do: factor-graph; message 7; select X2; derive; show Inspector) to"
            " see their product, (98, 91). It adds up to Z = 189, so P(X2=1) is 0.481.",
            "[Send the rest](do: factor-graph; run; show Beliefs). The messages that go"
            " outwards give the other three marginals.",
        ),
        schedule="two-pass",
        root="X2",
    )


def weather() -> Document:
    return annotated(
        markov_chain(5, [[0.5, 0.5], [0.1, 0.9]], [0, 1], ["rain", "sun"], name="Day"),
        numbered(
            "Day 1 is sunny, and each day depends only on the one before. [Pass forwards](do:"
            " factor-graph; observe; message 9; show Beliefs): the chance of rain goes 0.100,"
            " 0.140, 0.156, 0.162, on its way to 1/6.",
            "[Step on](do: factor-graph; step). The messages that come back are flat, because"
            " an unobserved future says nothing.",
            "[Observe rain on day 5](do: factor-graph; observe Day5=rain; run; show Beliefs)"
            " and they are not: day 4 rises to 0.480.",
            "The days share one table, so editing it changes them all. [Open the table](do:"
            " select T2; show Inspector).",
        ),
        schedule="two-pass",
        root="Day5",
    )


def umbrella() -> Document:
    document = hidden_markov(
        ["umbrella", "umbrella", "none"],
        transition=[[0.7, 0.3], [0.3, 0.7]],
        emission=[[0.9, 0.1], [0.2, 0.8]],
        states=["rain", "dry"],
        symbols=["umbrella", "none"],
        names=("Sky", "Seen"),
    )
    return annotated(
        document,
        numbered(
            "You can't see the sky, only whether a visitor carries an umbrella: yes, yes,"
            " then no. [Pass forwards](do: factor-graph; message 11; show Beliefs) to filter:"
            " given the days so far, the chance of rain is 0.818, 0.883, 0.191.",
            "[Pass backwards](do: factor-graph; run; show Beliefs) to smooth. Day 3 casts"
            " doubt on day 2, which drops to 0.799.",
            "[Show both curves](do: factor-graph; show Result). The shading is the likeliest"
            " story, the Viterbi path: rain, rain, dry. The numbers are from Russell and"
            " Norvig's Artificial Intelligence: A Modern Approach.",
        ),
        schedule="two-pass",
        root="Sky3",
    )


def kalman() -> Document:
    return annotated(
        kalman_chain([0.4, 1.6, 1.3, None, None, 4.9, 4.4, 5.6], process_noise=0.8),
        numbered(
            "A quantity wanders, and is measured at every step but the fourth and fifth."
            " [Pass forwards](do: factor-graph; message 21; show Beliefs), as the Kalman"
            " filter does. Across the gap the mean stays at 1.23, while the standard deviation"
            " grows to 1.36.",
            "[Pass backwards](do: factor-graph; run; show Beliefs), as the smoother does. It"
            " also knows what came later, so it moves x5 to 3.44, and narrows it to 0.85.",
            "[Select a measurement](do: factor-graph; run; select y6; show Result), and drag"
            " the slider of its value in the inspector. The means follow it, and the"
            " deviations don't change at all.",
        ),
        schedule="two-pass",
        root="x8",
    )
