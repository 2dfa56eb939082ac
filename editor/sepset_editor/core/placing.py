"""Where everything that is not a node goes, so that nothing covers anything else.

Things take their room in one `Space`, those with least choice first: names and beliefs, sepsets,
arrows, labels and badges. Arrows and labels take theirs when they are first shown, and keep it,
so an edit costs only what is on the screen, and no step moves anything.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from sepset.model import Point
from sepset_editor.core.board import Link
from sepset_editor.core.drawing import DETAIL_SCALE, Drawing, Place, Sight
from sepset_editor.core.items import Item
from sepset_editor.core.labelling import MOST_VALUED_LINKS, Slot, take_tags, with_values
from sepset_editor.core.memo import memo
from sepset_editor.core.perches import (
    HEAD,
    Ends,
    Perch,
    cramped_perches,
    directions,
    possible_perches,
    take_perch,
)
from sepset_editor.core.texts import CanvasText
from sepset_editor.core.viewport import Bounds, Viewport, around
from sepset_editor.layout import sizes
from sepset_editor.layout.diagram import Margins, centred
from sepset_editor.layout.sizes import Size
from sepset_editor.layout.space import Space, moved

_MOST_PLACED_WHOLE = 160
"""Of a drawing with more nodes, only the district around the view is placed."""
_DISTRICT = 400
_MOST_LINES = 1200
_NAME_HEIGHT = 13
_LEAST_BERTH = 3
_FURTHER = (0, 16, 36, 60, 90, 125)
_SHARES = [0.5 + side * step / 25 for step in range(10) for side in (1, -1)][1:]
_ANYWHERE, _NARROWEST_VIEW = (-math.inf, math.inf), 400
_EVERYWHERE = Bounds(-math.inf, -math.inf, math.inf, math.inf)
_FLAG, _ARROW = (13, 13), (11, 11)
_PRESENTED_FIGURE, _ZOOMS = 16, (1.3, 1.6, 2)
"""The pixels that a number should have for a room to read it, and the ways to get there."""


class _Habit(NamedTuple):
    """How a kind of box stands by its node: below it (1) or above it (-1) if it can.

    It is `gap` from the node, and likes to be `berth` from edges, which leaves room for arrows.
    It keeps `margin` from other boxes, and goes `reach` rings further out to miss every edge.
    """

    side: int
    gap: float
    berth: float
    margin: float
    reach: int


_NAME = _Habit(side=-1, gap=3, berth=6, margin=2, reach=0)
_BELIEF = _Habit(side=1, gap=sizes.BELIEF_GAP - 2, berth=18, margin=7, reach=1)
_BADGE = _Habit(side=-1, gap=11, berth=3, margin=1, reach=5)
_LABEL = _BADGE._replace(gap=3)


class Spot(NamedTuple):
    """A placed box. One that `is_far` from its node needs a line to it."""

    at: Place
    size: Size
    is_far: bool = False
    is_clear: bool = False
    """Whether it is known to miss every box and every edge."""

    @property
    def box(self) -> Bounds:
        return Bounds(*moved(centred(self.size), self.at[:2]))


class _Fixtures(NamedTuple):
    """`crossed` has, for each that is in the way of edges, their ends. `stuck` ones had no room."""

    companions: dict[int, Spot]
    sepsets: dict[Link, Spot]
    space: Space
    crossed: list[list[object]]
    stuck: int


@dataclass(frozen=True, eq=False)
class Placing:
    """Of a `district` of a drawing. Each kind of thing is placed when it is first asked for.

    Variables have beliefs if it is `carded`. Those and messages' labels are magnified by `zoom`.
    """

    bare: Drawing
    district: Sight
    carded: bool = False
    obstacles: Sequence[Bounds] = ()
    zoom: float = 1
    _perches: dict[Ends, Perch] = field(default_factory=dict, init=False)
    _slots: dict[Ends, Slot | None] = field(default_factory=dict, init=False)
    _valued: set[Ends] = field(default_factory=set, init=False)

    @property
    def is_whole(self) -> bool:
        return self.district.nodes is self.bare.nodes

    @property
    def companions(self) -> dict[int, Spot]:
        """Each factor's name, and each variable's belief."""
        return self._fixtures.companions if self.bare.board.shows_variables else {}

    @property
    def sepsets(self) -> dict[Link, Spot]:
        return self._fixtures.sepsets if self.bare.board.is_drawn else {}

    @cached_property
    def drawing(self) -> Drawing:
        """With its edges led round any of those that could not keep clear of them."""
        if not (self.is_whole and self.bare.board.is_run and self._fixtures.crossed):
            return self.bare
        avoided = [spot.box for spot in self.companions.values()]
        visited = {link: spot.box for link, spot in self.sepsets.items()}
        return self.bare.rerouted(self._diverted, avoided, visited)

    @cached_property
    def _diverted(self) -> list[Link]:
        crossed = {ends for owners in self._fixtures.crossed for ends in owners}
        return [link for link in self.district.links if link[:2] in crossed]

    @cached_property
    def _fixtures(self) -> _Fixtures:
        bare, space, crossed, stuck = self.bare, self._bare_space(), list[list[object]](), 0

        def take(spot: Spot, own: object = ()) -> Spot:
            nonlocal stuck
            box, point = centred(spot.size), spot.at[:2]
            if not spot.is_clear:
                crossed.extend(filter(None, [space.crossing(box, point, own=own)]))
                stuck += not space.is_free(box, point, 0)
            space.take(box, point)
            return spot

        # The arrows of a short edge have nowhere else to go.
        kept = [at for link in self.district.links for at in cramped_perches(bare, link)]
        for at in kept:
            space.take(HEAD, at)
        companions = {
            node: take(_as_before(space, bare.at(node), bare.board.sizes[node], size, habit))
            for node, size, habit in self._companion_sizes()
        }
        for at in kept:
            space.release(HEAD, at)
        links = self.district.links if bare.board.is_drawn else ()
        sepsets = {
            link: take(_on_edge(space, bare, link, sizes.sepset_size(link.sepset), 7), link[:2])
            for link in sorted(links, key=lambda link: bare.length(link.one, link.other))
        }
        return _Fixtures(companions, sepsets, space, crossed, stuck)

    def _companion_sizes(self) -> Iterator[tuple[int, Size, _Habit]]:
        board = self.bare.board
        nodes = self.district.nodes if board.shows_variables else ()
        variables = board.model.variables
        for node in (node for node in nodes if node >= len(variables)):
            title = sizes.shown(board.model.title(board.items[node].name))
            yield node, (sizes.text_width(title, sizes.FACTOR_FONT) + 4, _NAME_HEIGHT), _NAME
        for node in (node for node in nodes if node < len(variables) and self.carded):
            variable = variables[node]
            width, height = sizes.belief_width(variable), sizes.belief_height(variable)
            yield node, ((width + 4) * self.zoom, (height + 4) * self.zoom), _BELIEF

    def _bare_space(self) -> Space:
        space, board = Space(), self.bare.board
        for obstacle in self.obstacles:
            space.take(obstacle, (0, 0))
        for node in self.district.nodes:
            is_round = board.shows_variables and board.items[node].kind == "variable"
            for box in _outline(board.sizes[node], is_round):
                space.take(box, self.bare.points[node])
        for link in self.district.links[:_MOST_LINES]:
            _lay(self.bare, link, space.take_line, space.take)
        return space

    @cached_property
    def _space(self) -> Space:
        """With the fixtures, and the edges as they are drawn."""
        space, bare, drawing = self._fixtures.space, self.bare, self.drawing
        for link in self._diverted if drawing is not bare else ():
            _lay(bare, link, space.release_line, space.release)
            _lay(drawing, link, space.take_line, space.take)
        for at in self.flags.values() if self.sepsets else ():
            space.take(centred(_FLAG), at[:2])
        return space

    @cached_property
    def flags(self) -> dict[Link, Place]:
        """Where a small sign about an edge goes: on it, or on the corner of its sepset."""
        if not self.bare.board.is_drawn:
            space, links = self._space, self.district.links
            self.slots(directions(links))
            return {link: _on_edge(space, self.drawing, link, _FLAG, 0).at for link in links}
        return {
            link: spot.at.shifted(spot.size[0] / 2, -spot.size[1] / 2)
            for link, spot in self.sepsets.items()
        }

    @cached_property
    def _together(self) -> list[Ends]:
        """A small drawing's arrows are placed all at once, and so always in the same way."""
        is_small = self.is_whole and len(self.bare.links) <= MOST_VALUED_LINKS
        return directions(self.bare.links) if is_small and self.bare.board.is_run else []

    @property
    def progress(self) -> int:
        """It grows whenever more takes its place."""
        return len(self._perches) + len(self._slots) + len(self._valued)

    def perches(self, wanted: Sequence[Ends]) -> dict[Ends, Perch]:
        for ends in (*self._together, *wanted):
            if ends not in self._perches:
                self._perches[ends] = take_perch(self._space, self.drawing, *ends)
        return {ends: self._perches[ends] for ends in wanted}

    def perch(self, source: int, target: int) -> Perch:
        """Where an arrow is, or would be. Asking takes no room."""
        placed = self._perches.get((source, target))
        return placed or next(possible_perches(self.drawing, source, target))

    def slots(self, wanted: Sequence[Ends]) -> dict[Ends, Slot]:
        """Of those that there is room for. They have room for values too, if few are wanted."""
        space, board, batch = self._space, self.bare.board, self._together or wanted
        if new := [ends for ends in batch if ends not in self._slots]:
            perches = list(self.perches(new).values())
            self._slots.update(dict.fromkeys(new) | take_tags(space, board, perches, self.zoom))
        if len(batch) <= 2 * MOST_VALUED_LINKS and not self._valued.issuperset(batch):
            tags = [tag for e in batch if e not in self._valued and (tag := self._slots[e])]
            self._slots.update(with_values(space, board, tags, self._frame))
            self._valued.update(batch)
        return {ends: slot for ends in wanted if (slot := self._slots.get(ends))}

    @property
    def _frame(self) -> Bounds:
        """Values may make a drawing squarer, which costs a view of it little."""
        if not (self._together and self._body):
            return _EVERYWHERE
        left, top, right, bottom = self._body
        width, height = right - left, bottom - top
        across, down = max(height - width, 0) / 2 + 40, max(0.6 * width - height, 0) / 2 + 24
        return Bounds(left - across, top - down, right + across, bottom + down)

    def pinned(self, badges: Sequence[tuple[int | Place, Size]]) -> list[Spot]:
        """Places by nodes or by arrows, for boxes that come and go, and so move nothing else."""
        space, board, spots = self._space, self.bare.board, []
        habit = _BADGE if board.is_run else _LABEL
        left, _, right, _ = (self.is_whole and self._body) or _EVERYWHERE
        # A fitted view shows little more than this, unless the drawing is narrow.
        spare = max((_NARROWEST_VIEW - (right - left)) / 2, 10)
        span = left - spare, right + spare
        for by, size in badges:
            if isinstance(by, Place):
                spots.append(_beside(space, by, _ARROW, size, _LABEL, span))
            else:
                spots.append(_beside(space, self.bare.at(by), board.sizes[by], size, habit, span))
            space.take(centred(size), spots[-1].at[:2])
        for spot in spots:
            space.release(centred(spot.size), spot.at[:2])
        return spots

    @cached_property
    def _body(self) -> Bounds | None:
        """The box around the nodes and the edges, with their names, beliefs and sepsets."""
        drawing, board = self.drawing, self.bare.board
        boxes = [moved(centred(board.sizes[n]), drawing.points[n]) for n in self.district.nodes]
        boxes += [spot.box for spot in (*self.companions.values(), *self.sepsets.values())]
        return around([*boxes, *((x, y, x, y) for x, y, *_ in drawing.bends)])

    @cached_property
    def bounds(self) -> Bounds | None:
        """The box around all of the drawing, and around what a run will add."""
        if not self.is_whole:
            return around([self.bare.bounds(self.bare.nodes), *self.obstacles])
        slots = self.slots(self._together).values() if self._together else ()
        return around([self._body, *self.obstacles, *(slot.box for slot in slots)])

    def is_as_clear_as(self, other: "Placing") -> bool:
        own, others = self._fixtures, other._fixtures
        return own.stuck <= others.stuck and len(own.crossed) <= len(others.crossed)


def _lay(
    drawing: Drawing,
    link: Link,
    line: Callable[[Point, Point, object], None],
    box: Callable[[Margins, Point], None],
) -> None:
    """Give an edge's stretches and its arrowhead to a space, to take or to release."""
    for start, end in pairwise(drawing.route(link.one, link.other)):
        line(start[:2], end[:2], link[:2])
    if link in drawing.board.arrows:
        box(HEAD, drawing.arrowhead(link.one, link.other)[0][:2])


def _as_before(space: Space, at: Place, own: Size, size: Size, habit: _Habit) -> Spot:
    """What `_beside` gives, with no search unless an edit has changed the node's surroundings."""
    around = space.contents(_first_ring_area(own, size, habit), at[:2])
    known = _found_beside(at[:2], own, size, habit, around)
    if known:
        return Spot(at.moved_to(known[0]), size, is_clear=True)
    spot = _beside(space, at, own, size, habit)
    known += [spot.at[:2]] * (spot.is_clear and not spot.is_far)
    return spot


@lru_cache(maxsize=1 << 9)
def _found_beside(*circumstances: Hashable) -> list[Point]:
    """Empty until a search in those circumstances has found a clear place."""
    return []


@lru_cache(maxsize=1 << 10)
def _first_ring_area(own: Size, size: Size, habit: _Habit) -> Margins:
    reaches = (max(map(abs, axis)) for axis in zip(*_ring(own, size, habit, 0), strict=True))
    across, down = (2 * (reach + max(habit.berth, habit.margin)) for reach in reaches)
    return centred((size[0] + across, size[1] + down))


def _beside(
    space: Space, at: Place, own: Size, size: Size, habit: _Habit, span: Point = _ANYWHERE
) -> Spot:
    """Next to a thing of that `own` size, clear of edges; or else across few, and further off.

    It stays between the two x of the `span`.
    """
    box = centred(size)
    low, high = span[0] - at.x + box[2], span[1] - at.x - box[2]

    def ring(further: float) -> Iterator[Point]:
        offsets = _ring(own, size, habit, further)
        return ((at.x + x, at.y + y) for x, y in offsets if low <= x <= high)

    wishes = [(0, habit.berth), *((further, _LEAST_BERTH) for further in _FURTHER)]
    for further, berth in dict.fromkeys(wishes[: habit.reach + 2]):
        for point in ring(further):
            if not space.is_crossed(box, point, berth) and space.is_free(box, point, habit.margin):
                return Spot(at.moved_to(point), size, further > 0, is_clear=True)
    for further in _FURTHER:
        if found := space.best(box, ring(further), margin=habit.margin):
            return Spot(at.moved_to(found), size, further > 0)
    return Spot(at.shifted(*_ring(own, size, habit, 0)[0]), size)


def _on_edge(space: Space, drawing: Drawing, link: Link, size: Size, margin: float) -> Spot:
    """As near to the middle as it can be, and `margin` from all else if that can be."""
    box, tried = centred(size), dict[Point, Place]()
    places = (drawing.along(link.one, link.other, share) for share in _SHARES)
    points = (tried.setdefault(at[:2], at)[:2] for at in places)
    point = space.best(box, points, margin=margin, own=link[:2]) or space.best(box, tried, margin=0)
    return Spot(tried[point or next(iter(tried))], size)


@lru_cache(maxsize=1 << 10)
def _outline(size: Size, is_round: bool) -> list[Margins]:
    """Boxes that cover a node, and little more."""
    width, height = size
    if not is_round:
        return [centred(size)]
    cuts = (0, 0.42), (0.18, 0.18), (0.42, 0)
    return [centred((width - across * height, height - down * height)) for across, down in cuts]


@lru_cache(maxsize=1 << 10)
def _ring(own: Size, size: Size, habit: _Habit, further: float) -> list[Point]:
    """Offsets from a node: square on, and then askew, just past a level or an upright edge."""
    side, gap, past = habit.side, habit.gap + further, habit.berth + 2
    across, down = (own[0] + size[0]) / 2 + gap, ((own[1] + size[1]) / 2 + gap) * side
    past_level, past_upright = (size[1] / 2 + past) * side, size[0] / 2 + past
    askew = [
        (across, past_level),
        (past_upright, down),
        (across, down),
        (size[0] / 4, down),
        (across, size[1] / 2 * side + 5 * side),
        (size[0] / 2 + 5, down),
    ]
    mirrors = (1, 1), (-1, 1), (1, -1), (-1, -1)
    square_on = [(0, down), (0, -down), (across, 0), (-across, 0)]
    return [*square_on, *((x * u, y * v) for x, y in askew for u, v in mirrors)]


@memo
def placing_of(
    drawing: Drawing, viewport: Viewport, carded: bool, texts: Mapping[Item, CanvasText]
) -> Placing:
    obstacles = [text.bounds for text in texts.values()]
    if len(drawing.nodes) > _MOST_PLACED_WHOLE:
        return _district(drawing, _window(viewport), carded, obstacles)
    plain = _whole(drawing, carded, obstacles)
    return _presented(plain, viewport.room) if viewport.presenting else plain


def _window(viewport: Viewport) -> Bounds | None:
    """More than is in sight, in round figures, so that most pans leave it as it is."""
    if viewport.scale < DETAIL_SCALE:
        return None
    left, top, right, bottom = (side // _DISTRICT for side in viewport.bounds(margin=100))
    return Bounds(*(side * _DISTRICT for side in (left, top, right + 1, bottom + 1)))


@memo
def _district(
    drawing: Drawing, window: Bounds | None, carded: bool, obstacles: Sequence[Bounds]
) -> Placing:
    return Placing(drawing, drawing.within(window) if window else Sight(), carded, obstacles)


@memo
def _whole(drawing: Drawing, carded: bool, obstacles: Sequence[Bounds]) -> Placing:
    return Placing(drawing, Sight(drawing.nodes, drawing.links), carded, obstacles)


@memo
def _presented(plain: Placing, room: Size) -> Placing:
    """With the fitted drawing's numbers as near to large enough as there is room for."""

    def scale(placing: Placing) -> float:
        left, top, right, bottom = placing.bounds or Bounds(0, 0, 0, 0)
        return min(room[0] / max(right - left, 1), room[1] / max(bottom - top, 1))

    best = plain
    for zoom in _ZOOMS if plain.bare.board.is_run else ():
        if scale(best) * best.zoom * sizes.CHIP_FONT >= _PRESENTED_FIGURE:
            break
        larger = replace(plain, zoom=zoom)
        if not larger.is_as_clear_as(plain) or scale(larger) < DETAIL_SCALE:
            break
        best = larger
    return best
