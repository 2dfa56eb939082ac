"""Where everything that is not a node goes, so that nothing covers anything else.

Things take their room in one `Space`, those with least choice first: names and beliefs, sepsets,
arrows, labels and badges. Arrows and labels take theirs when they are first shown, and keep it,
so an edit costs only what is on the screen, and no step moves anything.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise

from sepset_editor.core.board import Link
from sepset_editor.core.drawing import DETAIL_SCALE, Drawing, Place, Sight
from sepset_editor.core.fixtures import Fixtures, fixtures_of, footprint
from sepset_editor.core.items import Item
from sepset_editor.core.labelling import MOST_VALUED_LINKS, Slot, take_tags, with_values
from sepset_editor.core.memo import memo
from sepset_editor.core.perches import (
    Ends,
    Perch,
    directions,
    possible_perches,
    take_perch,
)
from sepset_editor.core.spots import BADGE, BELIEF, LABEL, NAME, Habit, Spot, beside, on_edge
from sepset_editor.core.texts import CanvasText
from sepset_editor.core.viewport import EVERYWHERE, PAPER, Bounds, Viewport, around
from sepset_editor.layout import sizes
from sepset_editor.layout.diagram import centred
from sepset_editor.layout.sizes import Size
from sepset_editor.layout.space import ORIGIN, Space, moved

_MOST_PLACED_WHOLE = 160
"""Of a drawing with more nodes, only the district around the view is placed."""
_DISTRICT = 400
_NAME_HEIGHT = 13
_NARROWEST_VIEW, _FLATTEST_VIEW = 400, 240
_FLAG, _ARROW = (13, 13), (11, 11)
_PRESENTED_FIGURE, _ZOOMS = 16, (1.3, 1.6, 2)
"""The pixels that a number should have for a room to read it, and the ways to get there."""
_TEXT_FONT, _NAME_FONT = 0.8 * sizes.NAME_FONT, 1.5 * sizes.FACTOR_FONT
"""As if: the user's words should be larger than numbers, and factors' names may be smaller."""


@dataclass(frozen=True, eq=False)
class Placing:
    """Of a `district` of a drawing. Each kind of thing is placed when it is first asked for.

    Variables have beliefs if it is `carded`. Those and messages' labels are magnified by `zoom`,
    factors' names by `name_zoom`, and the user's texts, which are the `obstacles`, by `text_zoom`.
    """

    bare: Drawing
    district: Sight
    carded: bool = False
    obstacles: Sequence[Bounds] = ()
    zoom: float = 1
    name_zoom: float = 1
    text_zoom: float = 1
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
        crossed = {item for owners in self._fixtures.crossed for item in owners}
        return [link for link in self.district.links if link.item in crossed]

    @cached_property
    def _fixtures(self) -> Fixtures:
        bare, links = self.bare, self.district.links if self.bare.board.is_drawn else ()
        shortest_first = sorted(links, key=lambda link: bare.length(link.one, link.other))
        return fixtures_of(
            bare, self.district, self.obstacles, self._companion_sizes(), shortest_first
        )

    def _companion_sizes(self) -> Iterator[tuple[int, Size, Habit]]:
        board = self.bare.board
        nodes = self.district.nodes if board.shows_variables else ()
        variables = board.model.variables
        for node in (node for node in nodes if node >= len(variables)):
            yield node, _name_size(board.model.title(board.items[node].name), self.name_zoom), NAME
        for node in (node for node in nodes if node < len(variables) and self.carded):
            variable = variables[node]
            width, height = sizes.belief_width(variable), sizes.belief_height(variable)
            yield node, ((width + 4) * self.zoom, (height + 4) * self.zoom), BELIEF

    @cached_property
    def _space(self) -> Space:
        """With the fixtures, and the edges as they are drawn."""
        space, bare, drawing = self._fixtures.space, self.bare, self.drawing
        for link in self._diverted if drawing is not bare else ():
            footprint(bare, link).release(space)
            footprint(drawing, link).take(space)
        for at in self.flags.values() if self.sepsets else ():
            space.take(centred(_FLAG), at[:2])
        return space

    @cached_property
    def flags(self) -> dict[Link, Place]:
        """Where a small sign about an edge goes: on it, or on the corner of its sepset."""
        if not self.bare.board.is_drawn:
            space, links = self._space, self.district.links
            self.slots(directions(links))
            return {link: on_edge(space, self.drawing, link, _FLAG, 0).at for link in links}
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
            return EVERYWHERE
        left, top, right, bottom = self._body
        width, height = right - left, bottom - top
        across, down = max(height - width, 0) / 2 + 40, max(0.6 * width - height, 0) / 2 + 24
        return Bounds(left - across, top - down, right + across, bottom + down)

    def pinned(self, badges: Sequence[tuple[int | Place, Size]]) -> list[Spot]:
        """Places by nodes or by arrows, for boxes that come and go, and so move nothing else."""
        space, board, spots = self._space, self.bare.board, []
        habit = BADGE if board.is_run else LABEL
        left, top, right, bottom = (self.is_whole and self._body) or EVERYWHERE
        # A fitted view shows little more than this, unless the drawing is narrow or flat.
        across = max((_NARROWEST_VIEW - (right - left)) / 2, 10)
        down = max((_FLATTEST_VIEW - (bottom - top)) / 2, 6)
        frame = Bounds(left - across, top - down, right + across, bottom + down)
        column = frame._replace(top=-math.inf, bottom=math.inf)
        for by, size in badges:
            if isinstance(by, Place):
                search = partial(beside, space, by, _ARROW, size, LABEL)
            else:
                search = partial(beside, space, self.bare.at(by), board.sizes[by], size, habit)
            spot = search(frame)
            if not spot.is_clear and frame != column and (outer := search(column)).is_clear:
                spot = outer
            spots.append(spot)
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
        is_as_free = own.stuck <= others.stuck and self._covered <= other._covered
        return is_as_free and len(own.crossed) <= len(others.crossed)

    @cached_property
    def _covered(self) -> int:
        """How often the user's texts are on a node, an edge or each other."""
        space, covered = self._fixtures.space, 0
        for box in dict.fromkeys(self.obstacles):
            space.release(box, ORIGIN)
            covered += (not space.is_free(box, ORIGIN, 0)) + len(space.crossing(box, ORIGIN, 0))
            space.take(box, ORIGIN)
        return covered


@lru_cache(maxsize=1 << 10)
def _name_size(title: str, zoom: float) -> Size:
    return sizes.text_width(sizes.shown(title), sizes.FACTOR_FONT) * zoom + 4, _NAME_HEIGHT * zoom


@memo
def placing_of(
    drawing: Drawing, viewport: Viewport, carded: bool, texts: Mapping[Item, CanvasText]
) -> Placing:
    obstacles = [text.bounds for text in texts.values()]
    if len(drawing.nodes) > _MOST_PLACED_WHOLE:
        return _district(drawing, _window(viewport), carded, obstacles)
    if viewport == PAPER:  # Afresh, or it would depend on what the screen has shown.
        return Placing(drawing, Sight(drawing.nodes, drawing.links), carded, obstacles)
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

    def grown(best: Placing, font: float, larger: Callable[[Placing, float], Placing]) -> Placing:
        for least, zoom in pairwise((1, *_ZOOMS)):
            if scale(best) * least * font >= _PRESENTED_FIGURE:
                break
            trial = larger(best, zoom)
            if not trial.is_as_clear_as(plain) or scale(trial) < DETAIL_SCALE:
                break
            best = trial
        return best

    def with_texts(placing: Placing, zoom: float) -> Placing:
        obstacles = [box.magnified(zoom) for box in plain.obstacles]
        return replace(placing, obstacles=obstacles, text_zoom=zoom)

    best, board = plain, plain.bare.board
    if plain.obstacles:
        best = grown(best, _TEXT_FONT, with_texts)
    if board.is_run:
        best = grown(best, sizes.CHIP_FONT, lambda placing, zoom: replace(placing, zoom=zoom))
    if board.shows_variables:
        best = grown(best, _NAME_FONT, lambda placing, zoom: replace(placing, name_zoom=zoom))
    return best
