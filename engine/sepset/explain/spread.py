"""How far one cluster's information has spread, and when it first comes back."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from sepset.errors import SepsetError
from sepset.trace import Trace


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Hop:
    """The first message one way along an edge to carry the information, and the hop before it.

    `variable` is one that every sepset on the way has held, or None to ask for no such thing.
    """

    number: int
    source: int
    target: int
    variable: str | None
    before: "Hop | None"

    @property
    def route(self) -> list[int]:
        """The clusters from the origin to this hop's target."""
        clusters, hop = [self.target], self
        while hop.before:
            clusters.append(hop.source)
            hop = hop.before
        return [hop.source, *reversed(clusters)]


class Spread:
    """Follows a trace's messages in order, as far as it is asked to `advance`.

    `hops` are the edges reached, in order. `echo` is the first return to the origin. `loop` is the
    first that carried one variable all the way round, which running intersection forbids. Any
    other is feedback through correlated variables, which a legal graph has too.
    """

    def __init__(self, trace: Trace, origin: int) -> None:
        self.trace, self.origin = trace, origin
        self.count = 0
        self.hops: list[Hop] = []
        self.echo: Hop | None = None
        self.loop: Hop | None = None
        self._heard: defaultdict[tuple[int, str | None], dict[int, Hop]] = defaultdict(dict)
        self._taken_in: set[Hop] = set()

    def hops_by(self, count: int) -> int:
        """How many of the hops were among the first `count` messages."""
        return bisect_right(self.hops, count, key=lambda hop: hop.number)

    def returns_by(self, count: int) -> list[Hop]:
        """The echo and then the loop, if among the first `count` messages."""
        returns = {hop.number: hop for hop in (self.echo, self.loop) if hop}
        return [hop for number, hop in returns.items() if number <= count]

    def advance(self) -> None:
        """Take in one more message, which the trace must have recorded."""
        trace, number = self.trace, self.count + 1
        if number < trace.first:
            raise SepsetError("The start of this run is no longer kept.")
        _, source, target, *_ = trace.sent(number)
        clusters = trace.graph.clusters
        edge = trace.graph.edge(clusters[source].name, clusters[target].name)
        assert edge
        for variable in (None, *edge.sepset):
            if source in self._heard[target, variable]:
                continue
            before = None if source == self.origin else self._read(number, source, target, variable)
            if before or source == self.origin:
                self._note(Hop(number, source, target, variable, before))
        self.count = number

    def _read(self, number: int, source: int, target: int, variable: str | None) -> Hop | None:
        """The earliest hop that this message read. One of its own wave came too late."""
        heard = self._heard[source, variable].values()
        hop = next((hop for hop in heard if hop.source != target), None)
        if hop and hop not in self._taken_in:
            read = next(m for m in self.trace.inputs(number).messages if m.source == hop.source)
            if (read.number or 0) < hop.number:
                return None
            self._taken_in.add(hop)
        return hop

    def _note(self, hop: Hop) -> None:
        self._heard[hop.target, hop.variable][hop.source] = hop
        if hop.variable is None:
            self.hops.append(hop)
        if hop.target == self.origin:
            self.echo = self.echo or hop
            if hop.variable is not None:
                self.loop = self.loop or hop
