"""Room beside each arrow for its message's number and values, whatever those come to be.

Every arrow first gets room for a number. Then all the slots grow by turns, so none starves another.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from sepset_editor.core.board import Link, TabBoard
from sepset_editor.core.drawing import Place
from sepset_editor.core.perches import Ends, Perch
from sepset_editor.core.viewport import Bounds
from sepset_editor.layout.diagram import Margins, centred
from sepset_editor.layout.sizes import Size
from sepset_editor.layout.space import Space, moved

LINE, SPACE, TAG_HEIGHT = 12, 3, 14
MOST_VALUES = 4
MOST_VALUED_LINKS = 40

MOST_LED_LINKS = 16
"""In a larger drawing, lines to far labels would be a thicket. So would far values among loops."""
_TWO_DIGITS, _FOUR_DIGITS, _MOST_BRIEFLY_NUMBERED = 20, 32, 24
_VALUE_WIDTHS = (24, 41, 54)
_ARROW_REACH = 8
_NEAR = [(along, out) for out in (0, 5) for along in (-4, 4, -12, 12, -20)]
"""How far along the arrow, and how far out from it, a label may be and plainly belong to it."""
_FAR = sorted(
    product(range(-48, 49, 16), range(-112, 81, 16)), key=lambda shift: math.hypot(*shift)
)
"""The same, for a label with a line to its arrow. Many of these are across the edge."""


class Slot(NamedTuple):
    """A box that has the tag, centred `at`, in one corner, and reaches from there that `way`.

    Its `size` and `tag_width` are as before the `zoom`.
    """

    perch: Perch
    at: Place
    tag_width: float
    zoom: float
    size: Size
    way: tuple[int, int] = (1, 1)
    is_far: bool = False

    @property
    def has_values(self) -> bool:
        return self.size != (self.tag_width, TAG_HEIGHT)

    @property
    def margins(self) -> Margins:
        return _margins(self.tag_width, self.size, self.way, self.zoom)

    @property
    def box(self) -> Bounds:
        return Bounds(*moved(self.margins, self.at[:2]))


def _margins(tag_width: float, size: Size, way: tuple[int, int], zoom: float) -> Margins:
    left = -tag_width / 2 if way[0] > 0 else tag_width / 2 - size[0]
    top = -TAG_HEIGHT / 2 if way[1] > 0 else TAG_HEIGHT / 2 - size[1]
    return left * zoom, top * zoom, (left + size[0]) * zoom, (top + size[1]) * zoom


def take_tags(
    space: Space, board: TabBoard, perches: Sequence[Perch], zoom: float
) -> dict[Ends, Slot]:
    """Slots for numbers alone. An arrow with no room has none."""
    is_brief = len(board.links) <= _MOST_BRIEFLY_NUMBERED and not board.has_loops
    width, slots = _TWO_DIGITS if is_brief else _FOUR_DIGITS, dict[Ends, Slot]()
    reaches = (False, True) if len(board.links) <= MOST_LED_LINKS else (False,)
    for own_zoom, is_far in product(dict.fromkeys((zoom, (zoom + 1) / 2, 1)), reaches):
        tag = centred((width * own_zoom, TAG_HEIGHT * own_zoom))
        for perch in (perch for perch in perches if perch.ends not in slots):
            if at := next(_tag_places(space, perch, tag, is_far), None):
                space.take(tag, at[:2])
                size = width, TAG_HEIGHT
                slots[perch.ends] = Slot(perch, at, width, own_zoom, size, is_far=is_far)
    return slots


def with_values(
    space: Space, board: TabBoard, tags: Sequence[Slot], frame: Bounds
) -> dict[Ends, Slot]:
    """The same slots, grown as far as they can within the `frame`."""
    can_lead = len(board.links) <= MOST_LED_LINKS and not board.has_loops
    slots = {slot.perch.ends: slot for slot in tags}
    counts = {ends: _count(board, board.neighbours[ends[0]][ends[1]]) for ends in slots}
    growing = [ends for ends in slots if counts[ends] <= MOST_VALUES]
    for value_width in _VALUE_WIDTHS:
        for ends in list(growing):
            old = slots[ends]
            forms = _forms(old.tag_width, value_width, counts[ends])
            space.release(old.margins, old.at[:2])
            new = _grown(space, old, forms, frame, is_far=False)
            if not new and can_lead and (old.is_far or value_width < _VALUE_WIDTHS[-1]):
                new = _grown(space, old, forms, frame, is_far=True)
            slot = slots[ends] = new or old
            space.take(slot.margins, slot.at[:2])
            if not new:
                growing.remove(ends)
    return slots


def _count(board: TabBoard, link: Link) -> float:
    """How many numbers its messages have. Those of one continuous variable are K and h."""
    variables = [board.model.variables_by_name.get(name) for name in link.sepset]
    if any(variable and variable.continuous for variable in variables):
        return 2 if len(variables) == 1 else math.inf
    return math.prod(len(variable.states) for variable in variables if variable)


def _forms(tag: float, value: float, count: float) -> list[Size]:
    """A column beside the tag, a column past it, and a row."""
    return [
        (tag + SPACE + value, count * LINE + 2),
        (max(tag, value), (count + 1) * LINE + 3),
        (tag + count * (value + 2 * SPACE), TAG_HEIGHT),
    ]


def _tag_places(space: Space, perch: Perch, tag: Margins, is_far: bool) -> Iterator[Place]:
    """The clear ones, counted from the side of the arrow that is away from its edge."""
    right, down = -math.sin(perch.angle), math.cos(perch.angle)
    clear = _ARROW_REACH + abs(right) * tag[2] + abs(down) * tag[3]
    x, y = perch.at[:2]
    for along, out in _FAR if is_far else _NEAR:
        point = x + (clear + out) * right + along * down, y + (clear + out) * down - along * right
        if space.is_clear(tag, point):
            yield perch.at.moved_to(point)


def _grown(space: Space, slot: Slot, forms: list[Size], frame: Bounds, is_far: bool) -> Slot | None:
    right, down = -math.sin(slot.perch.angle), math.cos(slot.perch.angle)
    outward = {(x, y): x * right + y * down for x in (1, -1) for y in (1, -1)}
    ways = [way for way in outward if is_far or outward[way] > -0.3]
    ways.sort(key=lambda way: -outward[way])
    shapes = [
        (size, way, _margins(slot.tag_width, size, way, slot.zoom))
        for size in forms
        for way in ways
    ]
    tag = centred((slot.tag_width * slot.zoom, TAG_HEIGHT * slot.zoom))
    for at in _tag_places(space, slot.perch, tag, is_far):
        for size, way, box in shapes:
            if space.is_clear(box, at[:2]) and frame.contains(Bounds(*moved(box, at[:2]))):
                return slot._replace(at=at, size=size, way=way, is_far=is_far)
    return None
