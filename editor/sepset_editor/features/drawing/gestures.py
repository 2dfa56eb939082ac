"""What the same gesture makes on each kind of board."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sepset import ModelError, reshape
from sepset.model import Cluster, ClusterGraph, Document, Model, Point, Variable
from sepset.model.names import numbered_name
from sepset.network import CycleError
from sepset_editor.core.board import ClusterBoard, FactorBoard, NetworkBoard, TabBoard
from sepset_editor.core.cover import is_covered
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session, transient
from sepset_editor.core.trail import followed
from sepset_editor.edits.arrows import add_arrow, add_card, is_undirected
from sepset_editor.edits.factors import add_factor, link
from sepset_editor.edits.graphs import add_cluster, set_cluster_scope, set_sepset
from sepset_editor.edits.variables import add_variable

_CHILD_DROP = 130


@dataclass(frozen=True)
class Gestures(ABC):
    """Drawing on one kind of board.

    Each gives the edited document and, if it makes a node or an edge, that item.
    """

    session: Session

    @abstractmethod
    def add_variable(self, new: Variable, at: Point, onto: Item | None) -> Document:
        """A variable is dropped at a point, or onto a node."""

    @abstractmethod
    def join(self, document: Document, one: Item, other: Item) -> tuple[Document, Item]:
        """Two nodes are connected."""

    @abstractmethod
    def sprout(self, start: Item, at: Point) -> tuple[Document, Item]:
        """A connection is dropped on nothing, and makes the node that it would have needed."""


class _OnFactorGraph(Gestures):
    def add_variable(self, new: Variable, at: Point, onto: Item | None) -> Document:
        document = add_variable(self.session.document, new, None if onto else at)
        return link(document, onto.name, new.name) if onto and onto.kind == "factor" else document

    def join(self, document: Document, one: Item, other: Item) -> tuple[Document, Item]:
        if one.kind == other.kind == "factor":
            raise ModelError("Factors connect to variables, not to each other.")
        if one.kind == other.kind:
            name = numbered_name("f", document.model.factors_by_name)
            (x0, y0), (x1, y1) = (document.positions.variables[end.name] for end in (one, other))
            middle = ((x0 + x1) / 2, (y0 + y1) / 2)
            while middle in document.positions.factors.values():
                middle = (middle[0] + (y1 - y0) / 4, middle[1] - (x1 - x0) / 4 - (x0 == x1))
            return add_factor(document, name, (one.name, other.name), middle), Item("factor", name)
        factor, variable = sorted((one, other))
        return link(document, followed(document, factor).name, variable.name), factor

    def sprout(self, start: Item, at: Point) -> tuple[Document, Item]:
        document, model = self.session.document, self.session.model
        if start.kind == "variable":
            new = Item("factor", numbered_name("f", model.factors_by_name))
            return add_factor(document, new.name, [start.name], at), new
        new = Item("variable", numbered_name("x", model.variables_by_name))
        continuous = not model.continuous.isdisjoint(model.factor(start.name).scope)
        document = add_variable(document, Variable(new.name, continuous=continuous), at)
        return self.join(document, start, new)[0], new


@transient
class RefusedArrow(NamedTuple):
    """The cycle that it would have closed, which shows for as long as the `notice` does."""

    cycle: Sequence[str] = ()
    notice: str = ""


class _OnNetwork(Gestures):
    def add_variable(self, new: Variable, at: Point, onto: Item | None) -> Document:
        document = self.session.document
        if onto is None:
            return add_card(document, new, at)
        x, y = self.session.drawing.points[self.session.board.index[onto]]
        document = add_card(document, new, (x, y + _CHILD_DROP))
        return self.join(document, onto, Item("variable", new.name))[0]

    def join(self, document: Document, one: Item, other: Item) -> tuple[Document, Item]:
        if is_undirected(document.model):
            name = numbered_name("f", document.model.factors_by_name)
            return add_factor(document, name, (one.name, other.name)), Item("factor", name)
        try:
            return add_arrow(document, one.name, other.name), other
        except CycleError as error:
            self.session.keep(RefusedArrow(error.cycle, str(error)))
            raise

    def sprout(self, start: Item, at: Point) -> tuple[Document, Item]:
        model = self.session.model
        new = Item("variable", numbered_name("x", model.variables_by_name))
        variable = Variable(new.name, continuous=start.name in model.continuous)
        return self.join(add_card(self.session.document, variable, at), start, new)[0], new


def first_sepset(
    session: Session, model: Model, graph: ClusterGraph, one: str, other: str
) -> tuple[str, ...]:
    """That of a new edge. A student who is mending the graph must see any loop unaided."""
    unaided = ClusterGraph(graph.name, graph.clusters)
    return reshape.safe_sepset(model, unaided if is_covered(session) else graph, one, other)


class _OnClusterGraph(Gestures):
    def add_variable(self, new: Variable, at: Point, onto: Item | None) -> Document:
        document, graph = add_variable(self.session.document, new), self.session.board.graph
        if onto:
            scope = (*graph.cluster(onto.name).scope, new.name)
            return set_cluster_scope(document, graph.name, onto.name, scope)
        return with_new_cluster(document, graph.name, [new.name], at)[0]

    def join(self, document: Document, one: Item, other: Item) -> tuple[Document, Item]:
        graph, between = document.model.graph(self.session.board.graph.name), (one.name, other.name)
        if edge := graph.edge(*between):
            return document, Item("edge", *edge.between)
        sepset = first_sepset(self.session, document.model, graph, *between)
        return set_sepset(document, graph.name, between, sepset), Item("edge", *between)

    def sprout(self, start: Item, at: Point) -> tuple[Document, Item]:
        tab = self.session.board.graph.name
        document, new = with_new_cluster(self.session.document, tab, (), at)
        return self.join(document, start, new)[0], new


_GESTURES: Mapping[type[TabBoard], type[Gestures]] = {
    NetworkBoard: _OnNetwork,
    FactorBoard: _OnFactorGraph,
    ClusterBoard: _OnClusterGraph,
}


def gestures_of(session: Session) -> Gestures:
    return _GESTURES[type(session.board)](session)


def with_new_cluster(
    document: Document, tab: str, scope: Iterable[str], at: Point
) -> tuple[Document, Item]:
    name = numbered_name("", document.model.graph(tab).index)
    return add_cluster(document, tab, Cluster(name, tuple(scope)), at), Item("cluster", name)
