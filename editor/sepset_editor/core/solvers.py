"""A solver that outlives edits, so that new evidence and new numbers need no new plan."""

from dataclasses import dataclass, field, replace
from typing import Any

from sepset import Model, Solver
from sepset_editor.core.session import Session


@dataclass
class KeptSolvers:
    """The last solver of each builder's graph. It is only a cache, which work may fill in."""

    _last: dict[str, tuple[dict[str, Any], Solver]] = field(default_factory=dict)

    @classmethod
    def of(cls, session: Session) -> "KeptSolvers":
        session.keep(kept := session.part(cls))
        return kept

    def solver(self, model: Model, builder: str, **options: Any) -> Solver:
        # A drawn graph may have taken the builder's name.
        bare = replace(model, graphs=()) if model.graphs else model
        settings, last = self._last.get(builder, (None, None))
        if last and settings == options:
            solver = last.with_model(bare)
        else:
            solver = Solver(bare, builder, **options)
        self._last[builder] = options, solver
        return solver
