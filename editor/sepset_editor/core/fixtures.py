"""The nodes and edges as a `Space`, with the names, beliefs and sepsets placed among them.

An edit touches little, so each drawing amends the last one's space, and searches again only
for the boxes whose surroundings have changed.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from sepset.model import Point
from sepset_editor.core.board import Link
from sepset_editor.core.drawing import Drawing, Place, Sight
from sepset_editor.core.perches import HEAD, cramped_perches
from sepset_editor.core.spots import Habit, Spot, beside, on_edge, searched, surroundings
from sepset_editor.core.viewport import Bounds
from sepset_editor.layout.diagram import Margins, centred
from sepset_editor.layout.sizes import Size, sepset_size
from sepset_editor.layout.space import ORIGIN, Space, moved

_MOST_LINES = 1200
_SEPSET_MARGIN = 7


class Fixtures(NamedTuple):
    """`crossed` has, for each that is in the way of edges, those. `stuck` ones had no room."""

    companions: dict[int, Spot]
    sepsets: dict[Link, Spot]
    space: Space
    crossed: list[list[object]]
    stuck: int


class Footprint(NamedTuple):
    """What a node or an edge takes of a space. Names and beliefs also leave it the `reserved`."""

    boxes: Sequence[Margins]
    path: Sequence[Point] = ()
    owner: object = None
    reserved: Sequence[Margins] = ()

    def take(self, space: Space) -> None:
        for box in (*self.boxes, *self.reserved):
            space.take(box, ORIGIN)
        for start, end in pairwise(self.path):
            space.take_line(start, end, self.owner)

    def release(self, space: Space) -> None:
        for box in (*self.boxes, *self.reserved):
            space.release(box, ORIGIN)
        for start, end in pairwise(self.path):
            space.release_line(start, end, self.owner)


def footprint(drawing: Drawing, link: Link) -> Footprint:
    """An edge's stretches and its arrowhead."""
    one, other, item, _ = link
    is_arrow = link in drawing.board.arrows
    heads = [moved(HEAD, drawing.arrowhead(one, other)[0][:2])] if is_arrow else []
    return Footprint(heads, [at[:2] for at in drawing.route(one, other)], item)


class _Found(NamedTuple):
    """A spot, which holds until something changes in that `area`."""

    spot: Spot
    area: Margins
    crossed: list[object]
    is_stuck: bool


class _Ground(NamedTuple):
    """The `space` has only the footprints. Those and the spots are filed by what shapes them."""

    space: Space
    footprints: dict[Hashable, Footprint]
    found: dict[Hashable, _Found]


_Search: TypeAlias = Callable[[Space], _Found]
_last = _Ground(Space(), {}, {})


def fixtures_of(
    drawing: Drawing,
    district: Sight,
    obstacles: Sequence[Bounds],
    companions: Iterable[tuple[int, Size, Habit]],
    sepsets: Sequence[Link],
) -> Fixtures:
    """Companions, or sepsets, choose in the order given."""
    global _last
    footprints, changes = _footprints(drawing, district, obstacles, _last.footprints), Space()
    gone = [old for key, old in _last.footprints.items() if key not in footprints]
    last = _last
    if 2 * len(gone) > len(last.footprints):
        last, gone = _Ground(Space(), {}, {}), []
    ground = last.space.copy()
    for old in gone:
        old.release(ground)
        old.take(changes)
    for new in (new for key, new in footprints.items() if key not in last.footprints):
        new.take(ground)
        if last.found:
            new.take(changes)

    searches, nodes = dict[Hashable, _Search](), []
    for node, size, habit in companions:
        nodes.append(node)
        search = partial(_by_node, drawing, node, size, habit)
        searches[_of_node(drawing, node), size, habit] = search
    for link in sepsets:
        searches[_of_link(drawing, link), link.sepset] = partial(_on_link, drawing, link)
    space = ground.copy()
    found = _settle(space, searches, last.found, changes)
    for box in (box for entry in footprints.values() for box in entry.reserved):
        space.release(box, ORIGIN)
    _last = _Ground(ground, footprints, found)

    spots = (entry.spot for entry in found.values())
    return Fixtures(
        {node: _following(next(spots), node, node) for node in nodes},
        {link: _following(next(spots), link.one, link.other) for link in sepsets},
        space,
        [entry.crossed for entry in found.values() if entry.crossed],
        sum(entry.is_stuck for entry in found.values()),
    )


def _of_node(drawing: Drawing, node: int) -> Hashable:
    board = drawing.board
    return board.items[node], drawing.points[node], board.sizes[node], board.shows_variables


def _of_link(drawing: Drawing, link: Link) -> Hashable:
    one, other, item, _ = link
    bends = tuple([bend[:2] for bend in drawing.route(one, other)[1:-1]])
    is_arrow = link in drawing.board.arrows
    return item, _of_node(drawing, one), _of_node(drawing, other), bends, is_arrow


def _footprints(
    drawing: Drawing, district: Sight, obstacles: Sequence[Bounds], known: dict[Hashable, Footprint]
) -> dict[Hashable, Footprint]:
    board = drawing.board
    footprints: dict[Hashable, Footprint] = {box: Footprint([box]) for box in obstacles}
    for node in district.nodes:
        if (entry := known.get(key := _of_node(drawing, node))) is None:
            is_round = board.shows_variables and board.items[node].kind == "variable"
            outline = _outline(board.sizes[node], is_round)
            entry = Footprint([moved(box, drawing.points[node]) for box in outline])
        footprints[key] = entry
    for link in district.links[:_MOST_LINES]:
        if (entry := known.get(key := _of_link(drawing, link))) is None:
            # The arrows of a short edge have nowhere else to go.
            perches = cramped_perches(drawing, link) if board.shows_variables else ()
            entry = footprint(drawing, link)._replace(reserved=[moved(HEAD, at) for at in perches])
        footprints[key] = entry
    return footprints


def _settle(
    space: Space, searches: dict[Hashable, _Search], known: dict[Hashable, _Found], changes: Space
) -> dict[Hashable, _Found]:
    """A box that moves is one more change for those that come after it."""
    found = {}
    for key in known.keys() - searches.keys():
        changes.take(known[key].spot.box, ORIGIN)
    for key, search in searches.items():
        entry = old = known.get(key)
        if entry is None or not changes.is_clear(entry.area, ORIGIN):
            entry = search(space)
            if known and (old is None or old.spot.box != entry.spot.box):
                for shifted in filter(None, (old, entry)):
                    changes.take(shifted.spot.box, ORIGIN)
        space.take(centred(entry.spot.size), entry.spot.at[:2])
        found[key] = entry
    return found


def _by_node(drawing: Drawing, node: int, size: Size, habit: Habit, space: Space) -> _Found:
    own, at = drawing.board.sizes[node], drawing.at(node)
    spot = beside(space, at, own, size, habit)
    crossed, is_stuck = _troubles(space, spot)
    area = surroundings(own, size, habit, None if is_stuck else searched(spot, habit))
    return _Found(spot, moved(area, at[:2]), crossed, is_stuck)


def _on_link(drawing: Drawing, link: Link, space: Space) -> _Found:
    spot = on_edge(space, drawing, link, sepset_size(link.sepset), _SEPSET_MARGIN)
    xs, ys, *_ = zip(*drawing.route(link.one, link.other), strict=True)
    across, down = (side / 2 + _SEPSET_MARGIN for side in spot.size)
    area = min(xs) - across, min(ys) - down, max(xs) + across, max(ys) + down
    return _Found(spot, area, *_troubles(space, spot, link.item))


def _troubles(space: Space, spot: Spot, own: object = ()) -> tuple[list[object], bool]:
    """The edges that cross it, and whether it covers a box."""
    if spot.is_clear:
        return [], False
    box, point = centred(spot.size), spot.at[:2]
    return space.crossing(box, point, own=own), not space.is_free(box, point, 0)


def _following(spot: Spot, one: int, other: int) -> Spot:
    """An edit may have given its nodes other numbers."""
    x, y, *ends, share = spot.at
    return spot if ends == [one, other] else Spot(Place(x, y, one, other, share), *spot[1:])


@lru_cache(maxsize=1 << 10)
def _outline(size: Size, is_round: bool) -> list[Margins]:
    """Boxes that cover a node, and little more."""
    width, height = size
    if not is_round:
        return [centred(size)]
    cuts = (0, 0.42), (0.18, 0.18), (0.42, 0)
    return [centred((width - across * height, height - down * height)) for across, down in cuts]
