"""Messages grouped into rounds, as a worked example on a tree groups them."""

from sepset.trace import Trace


def rounds(trace: Trace, count: int) -> list[int]:
    """The round of each of the first `count` messages: the next after all that its sender heard.

    So the leaves send in round 1, and nothing in a round depends on anything else in it.

    >>> from sepset import Factor, Model, Options, Variable, bethe
    >>> model = Model([Variable("A")], [Factor("f", "A", [1, 2]), Factor("g", "A", [3, 4])])
    >>> trace = Trace(model, bethe(model), Options(root="A"))
    >>> rounds(trace, trace.seek(4))
    [1, 1, 2, 2]
    """
    sources, targets = (ends.tolist() for ends in trace.routes(0, count))
    heard, delivered = [0] * len(trace.graph.clusters), 0
    found: list[int] = []
    for number, source in enumerate(sources, 1):
        readable = trace.computed_at(number)
        for earlier in range(delivered, readable):
            heard[targets[earlier]] = max(heard[targets[earlier]], found[earlier])
        delivered = readable
        found.append(heard[source] + 1)
    return found
