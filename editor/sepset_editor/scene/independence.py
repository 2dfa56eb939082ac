"""The selected variable's Markov blanket, and the variables that the evidence cuts off from it."""

from collections.abc import Sequence

from sepset_editor.drawing import Drawing, Sight
from sepset_editor.independence import Independence, independence_of
from sepset_editor.layout import sizes
from sepset_editor.memo import memo
from sepset_editor.scene.highlights import halo
from sepset_editor.scene.marks import Box, Layer, Mark, Text
from sepset_editor.scene.painters import painter
from sepset_editor.session import Session
from sepset_editor.theme import Ink


@painter(22, passing=True)
def independence(session: Session) -> Sequence[Mark]:
    found = independence_of(session) if session.view.tab is None else None
    if found is None:
        return ()
    # With no evidence, "separated" only means not connected yet, which is plain to see.
    found = found if session.model.evidence else found._replace(separated=())
    return _marks(session.drawing, session.sight, found)


@memo
def _marks(drawing: Drawing, sight: Sight, found: Independence) -> list[Mark]:
    roles = dict.fromkeys(found.blanket, "blanket") | dict.fromkeys(found.separated, "separated")
    marks: list[Mark] = []
    for node in sight.nodes:
        kind, name, _ = drawing.board.items[node]
        if kind != "variable" or name not in roles:
            continue
        role, inside = roles[name], roles[name] == "blanket"
        ink, fill = (Ink.GOOD, Ink.GOOD_SOFT) if inside else (Ink.MUTED, Ink.SUNKEN)
        # Arrows arrive above a variable, and its belief hangs below.
        width = sizes.text_width(role, sizes.CHIP_FONT) + 10
        beside = drawing.at(node).shifted((drawing.board.sizes[node][0] + width) / 2 + 2, -26)
        marks += [
            halo(drawing, node, fill, ink if inside else Ink.NONE, dashed=True),
            Box(Layer.CHIP, beside, width, 15, fill),
            Text(Layer.SMALL, beside, role, ink),
        ]
    return marks
