"""Remembering the beliefs from before an edit, so that what it changed can be shown."""

from collections.abc import Sequence
from typing import NamedTuple

from sepset import Trace
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import reaction
from sepset_editor.core.history import SHOWING, Entry
from sepset_editor.core.run import verdict_at_cursor
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import AGREEMENT, Readout, ShownMarginal, gap, reading_of


class WhatIf(NamedTuple):
    """The beliefs before the last edit, and the latest.

    `past` is the undo stack under the `latest` reading. It stays the same through a drag.
    """

    latest: Readout | None = None
    tab: str | None = None
    past: tuple[Entry, ...] = ()
    before: Readout | None = None

    def after(self, change: Change) -> "WhatIf":
        return self._replace(tab=change.tab(self.tab))


@reaction
def remember_what_was(session: Session) -> None:
    reading, last = reading_of(session), session.part(WhatIf)
    if reading is None or _is_unmoved(last, reading):
        return
    tab, past, before = session.view.tab, session.history.past, None
    same_run = last.latest and last.latest.started and reading.started and tab == last.tab
    if last.latest and same_run and last.latest.trace.model is not reading.trace.model:
        before = Readout(last.latest.trace)
        if session.history.present.gesture == SHOWING:
            before = before if _are_comparable(before.trace, reading.trace) else None
        elif past is last.past and last.before:
            before = last.before
    session.keep(WhatIf(reading, tab, past, before))


def _are_comparable(one: Trace, other: Trace) -> bool:
    """Unlike an edit, a scene may change the step and the options too."""
    have_ended = all(map(verdict_at_cursor, (one, other)))
    return one.options == other.options and (one.cursor == other.cursor or have_ended)


def former_reading(session: Session) -> Readout | None:
    """The run as it stood before the last edit, until the cursor moves."""
    what_if = session.part(WhatIf)
    return what_if.before if _is_unmoved(what_if, reading_of(session)) else None


def _is_unmoved(what_if: WhatIf, now: Readout | None) -> bool:
    return bool(now and what_if.latest and what_if.latest.moment == now.moment)


def changes(now: Readout, before: Readout | None, names: Sequence[str]) -> dict[str, ShownMarginal]:
    """The former beliefs of those of these variables that the edit changed."""
    if before is None:
        return {}
    old, new = before.trace.model.variables_by_name, now.trace.model.variables_by_name
    kept = [name for name in names if old.get(name) == new[name]]
    return {
        name: was.marginal
        for name, was, belief in zip(kept, before.beliefs(kept), now.beliefs(kept), strict=True)
        if was.marginal and gap(was.marginal, belief.marginal) > AGREEMENT
    }
