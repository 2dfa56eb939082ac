"""Examples without loops, where two passes give the exact answer."""

from sepset.generators import hidden_markov, kalman_chain, markov_chain
from sepset.model import Document, Factor, Model, Variable
from sepset.model.document import Positions

from .annotation import annotated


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
        "Press Step, and read each message's formula. A variable passes on the product of what"
        " its other factors told it. A factor multiplies in its table, and sums out its other"
        " variables. This graph is a tree, so 14 messages, one each way along every edge, give"
        " every marginal exactly: P(x1=1) is 0.547. Now observe x5=1, and see the news travel to"
        " x1, which moves to 0.587.",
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
        "What is the marginal of X2? Press Step. From the left, fb sends (7, 7). From the right,"
        " fd sends (3, 5), which fc turns into (14, 13). Select X2 to see their product, (98, 91)."
        " It adds up to Z = 189, so P(X2=1) is 0.481. Nest a message to see it as sums of the"
        " factors themselves. The messages that then go outwards give the other three marginals.",
        schedule="two-pass",
        root="X2",
    )


def weather() -> Document:
    return annotated(
        markov_chain(5, [[0.5, 0.5], [0.1, 0.9]], [0, 1], ["rain", "sun"], name="Day"),
        "Day 1 is sunny, and each day depends only on the one before. Press Step: the chance of"
        " rain goes 0.100, 0.140, 0.156, 0.162, on its way to 1/6. The messages that come back are"
        " flat, because an unobserved future says nothing. Observe rain on day 5 and they are"
        " not: day 4 rises to 0.480. The steps share one table, so editing it changes them all.",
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
        "You can't see the sky, only whether a visitor carries an umbrella: yes, yes, then no."
        " The forward pass filters: given the days so far, the chance of rain is 0.818, 0.883,"
        " 0.191. The backward pass smooths: day 3 casts doubt on day 2, which drops to 0.799."
        " Step, and the run's dots land on one curve and then on the other. The likeliest story,"
        " the Viterbi path, is rain, rain, dry. The numbers are from"
        " Russell and Norvig's Artificial Intelligence: A Modern Approach.",
        schedule="two-pass",
        root="Sky3",
    )


def kalman() -> Document:
    return annotated(
        kalman_chain([0.4, 1.6, 1.3, None, None, 4.9, 4.4, 5.6], process_noise=0.8),
        "A quantity wanders, and is measured at every step but the fourth and fifth. Press Play."
        " The forward pass is the Kalman filter: across the gap its mean stays at 1.23, while its"
        " standard deviation grows to 1.36. The backward pass is the smoother, which also knows"
        " what came later: it moves x5 to 3.44, and narrows it to 0.85. Click a measurement in the"
        " chart, and drag the slider of its value in the inspector. The means follow it, and the"
        " deviations don't change at all.",
        schedule="two-pass",
        root="x8",
    )
