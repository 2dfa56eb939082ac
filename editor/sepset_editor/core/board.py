"""The graph of one tab: the network, the factor graph or a cluster graph."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

from sepset import Cluster, ClusterGraph, Document, Model
from sepset.builders import bethe
from sepset.checks import assign_factors, is_forest
from sepset.model import Point
from sepset.model.document import Positions
from sepset.network import child_of, is_all_arrows
from sepset_editor import layout
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.layout import cards, sizes

NETWORK = ""
"""The network's tab. Like the factor graph's, which is None, it is false: it names no graph."""


class Link(NamedTuple):
    """An edge on a board, between the nodes at two positions."""

    one: int
    other: int
    item: Item
    sepset: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TabBoard(ABC):
    """The nodes and links of a tab.

    Node i is cluster i of `graph`. `tab` is a drawn graph's name, None for the factor graph,
    or `NETWORK`. Each kind of tab is a subclass. All that differs between kinds is asked of it
    here. `clusters` lists every factor where it ends up, also those that the file leaves
    unassigned. `arrows` are the links that point from `one` to `other`. Only the names and
    scopes of its `model` are current.
    """

    title: ClassVar[str]
    node_kind: ClassVar[str]
    """What a double click adds."""
    is_drawn: ClassVar[bool]
    """Whether its clusters are the document's own, to be edited, checked and rebuilt."""
    shows_variables: ClassVar[bool]
    """Whether each variable is a node beside the factors, with its belief below it."""
    is_run: ClassVar[bool] = True
    """Whether messages are passed on it."""
    margins: ClassVar[tuple[float, float]] = (24, 10)
    """The room for what is drawn above a node, and below it."""
    hop: ClassVar[int]
    """The edges from a node to the next of its kind."""

    model: Model
    tab: str | None
    graph: ClusterGraph
    clusters: tuple[Cluster, ...]
    items: tuple[Item, ...]
    sizes: tuple[tuple[float, float], ...]
    links: tuple[Link, ...]
    arrows: frozenset[Link]

    @cached_property
    def index(self) -> Mapping[Item, int]:
        return {item: node for node, item in enumerate(self.items)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All that a shortened name must not be mistaken for."""
        titles = (factor.title for factor in self.model.factors)
        return tuple(sorted({*self.model.sizes, *titles, *(item.name for item in self.items)}))

    @cached_property
    def links_by_item(self) -> Mapping[Item, Link]:
        return {link.item: link for link in self.links}

    @cached_property
    def has_loops(self) -> bool:
        return not is_forest(self.graph)

    @cached_property
    def neighbours(self) -> list[dict[int, Link]]:
        neighbours: list[dict[int, Link]] = [{} for _ in self.items]
        for link in self.links:
            neighbours[link.one][link.other] = neighbours[link.other][link.one] = link
        return neighbours

    def nodes_of(self, item: Item) -> list[int]:
        """The nodes at which an item is to be seen on this board."""
        if item in self.index:
            return [self.index[item]]
        if link := self.links_by_item.get(item):
            return [link.one, link.other]
        if item.kind == "variable":
            return self.graph.holders.get(item.name, [])
        if item.kind == "factor":
            return [i for i, cluster in enumerate(self.clusters) if item.name in cluster.factors]
        return []

    def links_of(self, item: Item) -> Sequence[Link]:
        return [link] if (link := self.links_by_item.get(item)) else []

    @abstractmethod
    def points(self, positions: Positions) -> list[Point]:
        """Where each node is."""

    @abstractmethod
    def tidied(self, document: Document) -> Positions:
        """The document's positions, with this board laid out afresh."""


class FactorBoard(TabBoard):
    title, node_kind, is_drawn, shows_variables, hop = "Factor graph", "variable", False, True, 2
    margins = (24, 50)

    def points(self, positions: Positions) -> list[Point]:
        places = {"variable": positions.variables, "factor": positions.factors}
        return [places[item.kind][item.name] for item in self.items]

    def tidied(self, document: Document) -> Positions:
        variables, factors = layout.arrange_model(document.model)
        return replace(document.positions, variables=variables, factors=factors)


class ClusterBoard(TabBoard):
    title, node_kind, is_drawn, shows_variables, hop = "Cluster graph", "cluster", True, False, 1

    def points(self, positions: Positions) -> list[Point]:
        return [positions.clusters[self.graph.name][item.name] for item in self.items]

    def tidied(self, document: Document) -> Positions:
        clusters = {
            **document.positions.clusters,
            self.graph.name: layout.arrange_graph(layout.as_shown(self.model, self.graph)),
        }
        return replace(document.positions, clusters=clusters)


class NetworkBoard(TabBoard):
    """A card for each variable. An arrow is a link to a table, and a line is a whole factor.

    Its `graph` is the factor graph, whose first nodes are the same variables.
    """

    title, node_kind, is_drawn, shows_variables, hop = "Network", "variable", False, False, 1
    is_run, margins = False, (0, 0)

    def nodes_of(self, item: Item) -> list[int]:
        if item.kind == "factor" and (factor := self.model.factors_by_name.get(item.name)):
            names = [child] if (child := child_of(factor)) else factor.scope
            return [self.index[Item("variable", name)] for name in names]
        return super().nodes_of(item)

    def links_of(self, item: Item) -> Sequence[Link]:
        if item.kind == "factor":
            return [link for link in self.links if link.item.name == item.name]
        return super().links_of(item)

    def points(self, positions: Positions) -> list[Point]:
        places = _cards(self, positions)
        return [places[item.name] for item in self.items]

    def tidied(self, document: Document) -> Positions:
        return replace(document.positions, cards=layout.arrange_cards(document.model))


@memo
def _cards(board: NetworkBoard, positions: Positions) -> Mapping[str, Point]:
    return layout.complete_cards(board.model, positions)


class Structure:
    """A model that compares by its variables and scopes alone, for work that ignores numbers."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._shape = (
            model.variables,
            [(f.name, f.scope, child_of(f)) for f in model.factors],
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Structure) and self._shape == other._shape


structure_of = memo(Structure)


def tabs_of(model: Model) -> list[str | None]:
    return [NETWORK, None, *(graph.name for graph in model.graphs)]


def home_tab(document: Document) -> str | None:
    """Where it opens, unless it says otherwise. A generated job's result is beside a run."""
    is_network = "job" not in document.extras and _is_all_arrows(structure_of(document.model))
    return NETWORK if is_network else None


@memo
def _is_all_arrows(structure: Structure) -> bool:
    return is_all_arrows(structure.model)


@memo
def board_for(model: Model, tab: str | None) -> TabBoard:
    structure = structure_of(model)
    if tab:
        return _cluster_board(structure, model.graph(tab))
    return _network_board(structure) if tab == NETWORK else _factor_board(structure)


@memo
def _network_board(structure: Structure) -> TabBoard:
    model = structure.model
    graph = bethe(model)
    node_of = {variable.name: node for node, variable in enumerate(model.variables)}
    links = [
        Link(
            node_of[one],
            node_of[other],
            Item("link", factor, one) if is_arrow else Item("factor", factor),
            (one, other),
        )
        for one, other, factor, is_arrow in cards.ties_of(model)
    ]
    return NetworkBoard(
        model,
        NETWORK,
        graph,
        graph.clusters,
        items=tuple(Item("variable", name) for name in node_of),
        sizes=tuple(map(cards.card_size, model.variables)),
        links=tuple(links),
        arrows=frozenset(link for link in links if link.item.kind == "link"),
    )


@memo
def _factor_board(structure: Structure) -> TabBoard:
    model = structure.model
    graph = bethe(model)
    node_of = {variable.name: node for node, variable in enumerate(model.variables)}
    factors = list(enumerate(model.factors, len(node_of)))
    links = tuple(
        Link(node, node_of[name], Item("link", factor.name, name), (name,))
        for node, factor in factors
        for name in factor.scope
    )
    children = {node: node_of[child] for node, factor in factors if (child := factor.child)}
    return FactorBoard(
        model,
        None,
        graph,
        graph.clusters,
        items=(
            *(Item("variable", name) for name in node_of),
            *(Item("factor", factor.name) for factor in model.factors),
        ),
        sizes=(
            *map(sizes.variable_size, model.variables),
            *[(sizes.FACTOR_SIDE, sizes.FACTOR_SIDE)] * len(factors),
        ),
        links=links,
        arrows=frozenset(link for link in links if children.get(link.one) == link.other),
    )


@memo
def _cluster_board(structure: Structure, graph: ClusterGraph) -> TabBoard:
    clusters = tuple(
        cluster._replace(factors=tuple(factor.name for factor in factors))
        for cluster, factors in zip(
            graph.clusters, assign_factors(structure.model, graph), strict=True
        )
    )
    return ClusterBoard(
        structure.model,
        graph.name,
        graph,
        clusters,
        items=tuple(Item("cluster", cluster.name) for cluster in clusters),
        sizes=tuple(sizes.cluster_size(sizes.titled(structure.model, c)) for c in clusters),
        links=tuple(
            Link(graph.index[one], graph.index[other], Item("edge", one, other), sepset)
            for (one, other), sepset in graph.edges
        ),
        arrows=frozenset(),
    )
