"""The table of painters, and the scene that they make together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sepset_editor.canvas.marks import Layer, Mark
from sepset_editor.core.cover import covering
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session

Paint: TypeAlias = Callable[[Session], Sequence[Mark]]
MarksByLayer: TypeAlias = dict[Layer, list[Mark]]


class Painter(NamedTuple):
    order: int
    stage: str
    passing: bool
    paint: Paint
    layered: Callable[[Sequence[Mark]], MarksByLayer]


_PAINTERS: list[Painter] = []


def painter(order: int, *, stage: str = "", passing: bool = False) -> Callable[[Paint], Paint]:
    """Within a layer, a higher `order` is on top. `passing` marks are left out of exports."""

    def enter(paint: Paint) -> Paint:
        _PAINTERS.append(Painter(order, stage, passing, paint, memo(_by_layer)))
        _PAINTERS.sort(key=lambda entry: entry.order)
        return paint

    return enter


def scene_of(session: Session, *, passing: bool = True) -> MarksByLayer:
    scene: MarksByLayer = {layer: [] for layer in Layer}
    for entry in _PAINTERS:
        is_wanted = entry.stage == session.view.stage and (passing or not entry.passing)
        if is_wanted and not covering(session, entry.paint):
            for layer, marks in entry.layered(entry.paint(session)).items():
                scene[layer] += marks
    return scene


def _by_layer(marks: Sequence[Mark]) -> MarksByLayer:
    scene: MarksByLayer = {}
    for mark in marks:
        scene.setdefault(mark.layer, []).append(mark)
    return scene
