"""Looking at one of a graph's problems."""

from typing import NamedTuple

from sepset.checks import Finding
from sepset_editor.board import Board
from sepset_editor.commands.table import command
from sepset_editor.items import Item
from sepset_editor.session import Session


class Diagnosis(NamedTuple):
    finding: Finding | None = None


def focused_finding(session: Session) -> Finding | None:
    finding = session.part(Diagnosis).finding
    return finding if finding in session.findings else None


@command("focus-problem")
def focus_problem(session: Session, position: int) -> None:
    if position >= len(session.findings):
        return
    finding = session.findings[position]
    session.keep(Diagnosis(None if finding == focused_finding(session) else finding))
    session.reveal(_nodes_at_fault(session.board, finding))


def _nodes_at_fault(board: Board, finding: Finding) -> list[int]:
    names = [name for group in getattr(finding, "groups", ()) for name in group]
    for field in ("cycle", "between", "clusters"):
        names += getattr(finding, field, ())
    if cluster := getattr(finding, "cluster", None):
        names.append(cluster)
    return [board.index[Item("cluster", name)] for name in names]
