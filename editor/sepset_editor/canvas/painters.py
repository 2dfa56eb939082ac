"""The table of painters, and the scene that they make together."""

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from sepset_editor.canvas.marks import Badge, Layer, Mark, badge, badge_size, leader
from sepset_editor.core.cover import covering
from sepset_editor.core.memo import memo
from sepset_editor.core.placing import Placing
from sepset_editor.core.session import Session

Paint: TypeAlias = Callable[[Session], Sequence[Mark | Badge]]
SomePaint = TypeVar("SomePaint", bound=Paint)
MarksByLayer: TypeAlias = dict[Layer, list[Mark]]


class Painter(NamedTuple):
    order: int
    stage: str
    passing: bool
    paint: Paint
    layered: Callable[[Sequence[Mark | Badge]], tuple[MarksByLayer, list[Badge]]]


_PAINTERS: list[Painter] = []


def painter(
    order: int, *, stage: str = "", passing: bool = False
) -> Callable[[SomePaint], SomePaint]:
    """Within a layer, a higher `order` is on top, and a lower has first choice for its badges.

    `passing` marks are left out of exports.
    """

    def enter(paint: SomePaint) -> SomePaint:
        _PAINTERS.append(Painter(order, stage, passing, paint, memo(_by_layer)))
        _PAINTERS.sort(key=lambda entry: entry.order)
        return paint

    return enter


def scene_of(session: Session, *, passing: bool = True) -> MarksByLayer:
    scene: MarksByLayer = {layer: [] for layer in Layer}
    badges: list[Badge] = []
    for entry in _PAINTERS:
        is_wanted = entry.stage == session.view.stage and (passing or not entry.passing)
        if is_wanted and not covering(session, entry.paint):
            layers, own_badges = entry.layered(entry.paint(session))
            badges += own_badges
            for layer, marks in layers.items():
                scene[layer] += marks
    for mark in _pinned(session.placing, session.placing.progress, badges) if badges else ():
        scene[mark.layer].append(mark)
    return scene


def _by_layer(marks: Sequence[Mark | Badge]) -> tuple[MarksByLayer, list[Badge]]:
    scene: MarksByLayer = {}
    badges: list[Badge] = []
    for layer, run in groupby(marks, attrgetter("layer")):
        (badges if layer is None else scene.setdefault(layer, [])).extend(cast(Any, run))
    return scene, badges


@memo
def _pinned(placing: Placing, progress: int, badges: Sequence[Badge]) -> list[Mark]:
    spots = placing.pinned([(entry.by, badge_size(entry.text)) for entry in badges])
    marks: list[Mark] = []
    for (by, text, fill, ink, target, _), spot in zip(badges, spots, strict=True):
        marks += badge(spot.at, text, fill, ink, target)
        marks += [
            leader(placing.drawing.at(by) if isinstance(by, int) else by, spot.at)
        ] * spot.is_far
    return marks
