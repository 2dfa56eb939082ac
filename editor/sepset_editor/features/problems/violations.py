"""A graph's problems, drawn where they are: islands for "no path", a loop for "two paths"."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sepset.checks import Cycle, Disconnected, Finding, RepeatedFactor, StraySepset, UncoveredFactor
from sepset_editor.canvas.highlights import halo, links_carrying, stroke
from sepset_editor.canvas.marks import Badge, Layer, Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Drawing
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.edits.basics import kept
from sepset_editor.layout.sizes import scope_label, shown

from .diagnosing import focused_finding, nodes_at_fault

_MOST_DRAWN = 40
_MOST_BADGES = 3


@painter(30)
def violations(session: Session) -> Sequence[Mark | Badge]:
    focused = focused_finding(session)
    if isinstance(focused, UncoveredFactor):
        return _near_misses(session, focused)
    return _violations(session.drawing, [focused] if focused else session.findings[:_MOST_DRAWN])


def _near_misses(session: Session, finding: UncoveredFactor) -> list[Mark | Badge]:
    """What each cluster that holds part of a factor lacks of the rest."""
    drawing, scope = session.drawing, session.model.factor(finding.factor).scope
    marks: list[Mark | Badge] = []
    for node in nodes_at_fault(session, finding)[:_MOST_DRAWN]:
        missing = scope_label(kept(scope, drawing.board.clusters[node].scope), drawing.board.names)
        marks.append(_outline(drawing, node))
        marks.append(_badge(node, f"Lacks {missing}"))
    return marks


@memo
def _violations(drawing: Drawing, findings: Sequence[Finding]) -> list[Mark | Badge]:
    marks: list[Mark | Badge] = []
    stacked: Counter[int] = Counter()
    for finding in findings:
        for part in _parts(drawing, finding):
            if not isinstance(part, _Caption):
                marks.append(part)
            elif stacked[part.node] < _MOST_BADGES:
                marks.append(_badge(part.node, part.text))
                stacked[part.node] += 1
    # Translucent marks would darken where findings overlap.
    return list(dict.fromkeys(marks))


class _Caption:
    def __init__(self, drawing: Drawing, nodes: Sequence[int], text: str) -> None:
        self.node = min(nodes, key=lambda node: drawing.points[node][::-1])
        self.text = text


def _parts(drawing: Drawing, finding: Finding) -> Iterator[Mark | _Caption]:
    index, among = drawing.board.graph.index, drawing.board.names
    match finding:
        case Cycle():
            loop = [index[name] for name in finding.cycle]
            yield from _faulty_path(drawing, [*loop, loop[0]])
            yield from (halo(drawing, node, Ink.DANGER_GLOW) for node in loop)
            yield _Caption(drawing, loop, f"{shown(finding.variable, among)} loops")
        case Disconnected():
            for number, group in enumerate(finding.groups, 1):
                island = [index[name] for name in group]
                for link in links_carrying(drawing, finding.variable, island):
                    yield from stroke(drawing, link.one, link.other, Ink.DANGER_GLOW)
                yield from (_outline(drawing, node) for node in island)
                count = len(finding.groups)
                yield _Caption(
                    drawing, island, f"{shown(finding.variable, among)}: island {number} of {count}"
                )
        case StraySepset():
            ends = [index[name] for name in finding.between]
            yield from _faulty_path(drawing, ends)
            yield _Caption(drawing, ends, f"{shown(finding.variable, among)} is not shared")
        case RepeatedFactor():
            for name in finding.clusters:
                yield _outline(drawing, index[name])
                yield _Caption(
                    drawing, [index[name]], f"{shown(finding.factor, among)} is repeated"
                )
        case _ if cluster := getattr(finding, "cluster", None):
            yield _outline(drawing, index[cluster])
            factor = getattr(finding, "factor", None)
            text = f"{shown(factor, among)} does not fit" if factor else "Discrete and continuous"
            yield _Caption(drawing, [index[cluster]], text)


def _faulty_path(drawing: Drawing, nodes: Sequence[int]) -> Iterator[Mark]:
    for one, other in map(sorted, pairwise(nodes)):
        yield from stroke(drawing, one, other, Ink.DANGER_GLOW)
        yield from stroke(drawing, one, other, Ink.DANGER, Layer.STRONG)


def _outline(drawing: Drawing, node: int) -> Mark:
    return halo(drawing, node, Ink.DANGER_SOFT, Ink.DANGER, dashed=True)


def _badge(node: int, text: str) -> Badge:
    return Badge(node, text, Ink.DANGER, Ink.ON_ACCENT)
