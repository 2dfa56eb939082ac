"""A graph's problems, drawn where they are: islands for "no path", a loop for "two paths"."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sepset.checks import Cycle, Disconnected, Finding, StraySepset
from sepset_editor.commands.diagnosing import focused_finding
from sepset_editor.drawing import Drawing
from sepset_editor.layout.sizes import shown
from sepset_editor.memo import memo
from sepset_editor.scene.highlights import halo, links_carrying, stroke
from sepset_editor.scene.marks import Layer, Mark, badge
from sepset_editor.scene.painters import painter
from sepset_editor.session import Session
from sepset_editor.theme import Ink

_MOST_DRAWN = 40
_MOST_BADGES = 3


@painter(30)
def violations(session: Session) -> Sequence[Mark]:
    focused = focused_finding(session)
    return _violations(session.drawing, [focused] if focused else session.findings[:_MOST_DRAWN])


@memo
def _violations(drawing: Drawing, findings: Sequence[Finding]) -> list[Mark]:
    marks: list[Mark] = []
    stacked: Counter[int] = Counter()
    for finding in findings:
        for part in _parts(drawing, finding):
            if not isinstance(part, _Caption):
                marks.append(part)
            elif stacked[part.node] < _MOST_BADGES:
                rise = drawing.board.sizes[part.node][1] / 2 + 22 + 23 * stacked[part.node]
                at = drawing.at(part.node).shifted(0, -rise)
                marks += badge(at, part.text, Ink.DANGER, Ink.ON_ACCENT)
                stacked[part.node] += 1
    # Translucent marks would darken where findings overlap.
    return list(dict.fromkeys(marks))


class _Caption:
    def __init__(self, drawing: Drawing, nodes: Sequence[int], text: str) -> None:
        self.node = min(nodes, key=lambda node: drawing.points[node][::-1])
        self.text = text


def _parts(drawing: Drawing, finding: Finding) -> Iterator[Mark | _Caption]:
    index = drawing.board.graph.index
    match finding:
        case Cycle():
            loop = [index[name] for name in finding.cycle]
            yield from _faulty_path(drawing, [*loop, loop[0]])
            yield from (halo(drawing, node, Ink.DANGER_GLOW) for node in loop)
            yield _Caption(drawing, loop, f"{shown(finding.variable)} loops")
        case Disconnected():
            for number, group in enumerate(finding.groups, 1):
                island = [index[name] for name in group]
                for link in links_carrying(drawing, finding.variable, island):
                    yield stroke(drawing, link.one, link.other, Ink.DANGER_GLOW)
                for node in island:
                    yield halo(drawing, node, Ink.DANGER_SOFT, Ink.DANGER, dashed=True)
                count = len(finding.groups)
                yield _Caption(
                    drawing, island, f"{shown(finding.variable)}: island {number} of {count}"
                )
        case StraySepset():
            ends = [index[name] for name in finding.between]
            yield from _faulty_path(drawing, ends)
            yield _Caption(drawing, ends, f"{shown(finding.variable)} is not shared")
        case _ if cluster := getattr(finding, "cluster", None):
            yield halo(drawing, index[cluster], Ink.DANGER_SOFT, Ink.DANGER, dashed=True)
            factor = getattr(finding, "factor", None)
            text = f"{shown(factor)} does not fit" if factor else "Discrete and continuous"
            yield _Caption(drawing, [index[cluster]], text)


def _faulty_path(drawing: Drawing, nodes: Sequence[int]) -> Iterator[Mark]:
    for one, other in map(sorted, pairwise(nodes)):
        yield stroke(drawing, one, other, Ink.DANGER_GLOW)
        yield stroke(drawing, one, other, Ink.DANGER, Layer.STRONG)
