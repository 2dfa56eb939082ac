"""Looking at one of a graph's problems."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sepset.checks import Finding, UncoveredFactor
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.cover import is_covered
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session


class Diagnosis(NamedTuple):
    """The problem that is being looked at, and the graph that has it."""

    finding: Finding | None = None
    tab: str | None = None

    def after(self, change: Change) -> "Diagnosis":
        def follow(field: str, names: Any) -> Any:
            if isinstance(names, tuple):
                return tuple(follow(field, name) for name in names)
            kind = field if field in ("variable", "factor") else "cluster"
            return change.item(self.tab, Item(kind, names)).name

        if self.finding is None:
            return self
        fields = {field: follow(field, names) for field, names in vars(self.finding).items()}
        return Diagnosis(replace(self.finding, **fields), change.tab(self.tab))


def focused_finding(session: Session) -> Finding | None:
    finding = session.part(Diagnosis).finding
    return finding if finding in session.findings else None


@command("focus-problem")
def focus_problem(session: Session, position: int) -> None:
    if position >= len(session.findings):
        return
    finding = session.findings[position]
    is_focused = finding == focused_finding(session)
    session.keep(Diagnosis() if is_focused else Diagnosis(finding, session.view.tab))
    session.reveal(nodes_at_fault(session, finding))


def nodes_at_fault(session: Session, finding: Finding) -> list[int]:
    """For a factor that fits nowhere, these are the clusters that hold part of it."""
    graph = session.board.graph
    if isinstance(finding, UncoveredFactor):
        scope = session.model.factor(finding.factor).scope
        return sorted({node for name in scope for node in graph.holders.get(name, ())})
    names = [name for group in getattr(finding, "groups", ()) for name in group]
    for field in ("cycle", "between", "clusters"):
        names += getattr(finding, field, ())
    if cluster := getattr(finding, "cluster", None):
        names.append(cluster)
    return [graph.index[name] for name in names]


class Announced(NamedTuple):
    findings: Sequence[Finding] = ()


@reaction
def announce_problems(session: Session) -> None:
    findings, before = session.findings, session.part(Announced).findings
    if findings is before or is_covered(session):
        return
    session.keep(Announced(findings))
    known = set(before)
    if new := next((finding for finding in findings if finding not in known), None):
        session.emit("announce", new.describe())
    elif before and not findings:
        session.emit("announce", "The graph is legal.")
