"""A message's direction along an edge: what it is called, and how it is pointed at."""

from sepset_editor.core.board import TabBoard
from sepset_editor.core.items import Item
from sepset_editor.layout import sizes
from sepset_editor.widgets.names import left_to_right


def message_name(board: TabBoard, source: int, target: int) -> str:
    """As in "μ f→B" on the factor graph, and "δ 2→4 (B)" on a cluster graph."""
    ends = (board.model.title(board.items[end].name) for end in (source, target))
    way = left_to_right("→".join(sizes.shown(end, board.names) for end in ends))
    if board.shows_variables:
        return f"μ {way}"
    return f"δ {way} ({sizes.scope_label(board.neighbours[source][target].sepset, board.names)})"


def direction(board: TabBoard, source: int, target: int) -> Item:
    clusters = board.graph.clusters
    return Item("direction", clusters[source].name, clusters[target].name)


def ends_of(board: TabBoard, item: Item | None) -> tuple[int, int] | None:
    """The source and target of a direction that this board has."""
    if board.is_run and item and item.kind == "direction" and board.graph.edge(*item[1:]):
        return board.graph.index[item.name], board.graph.index[item.other]
    return None


def directions_from(board: TabBoard, item: Item | None) -> list[tuple[int, int]]:
    """All that a node can send, or the two ways along an edge."""
    if not board.is_run:
        return []
    if item and item in board.index:
        node = board.index[item]
        return [(node, neighbour) for neighbour in board.neighbours[node]]
    link = board.links_by_item.get(item) if item else None
    return [(link.one, link.other), (link.other, link.one)] if link else []
