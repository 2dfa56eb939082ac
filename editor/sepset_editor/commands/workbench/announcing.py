"""Tells screen readers when an edit makes or mends a problem."""

from collections.abc import Sequence
from typing import NamedTuple

from sepset.checks import Finding
from sepset_editor.commands.table import reaction
from sepset_editor.session import Session


class Announced(NamedTuple):
    findings: Sequence[Finding] = ()


@reaction
def announce_problems(session: Session) -> None:
    findings, before = session.findings, session.part(Announced).findings
    if findings is before:
        return
    session.keep(Announced(findings))
    known = set(before)
    if new := next((finding for finding in findings if finding not in known), None):
        session.emit("announce", new.describe())
    elif before and not findings:
        session.emit("announce", "The graph is legal.")
