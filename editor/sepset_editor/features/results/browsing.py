"""Which kind of job a document has, and the user's place in its result."""

from typing import NamedTuple

from sepset import Document, Model
from sepset.model.parity import is_parity
from sepset_editor.core.changes import Change
from sepset_editor.core.memo import memo

TAB, SOLVING = "Result", "curves"


class Browsing(NamedTuple):
    """The row of a long result that is on show, and a `variable`'s state whose curves are."""

    row: int = 0
    variable: str = ""
    state: str = ""

    def after(self, change: Change) -> "Browsing":
        state = change.state(self.variable, self.state)
        return Browsing(self.row, change.variable(self.variable), state)


@memo
def is_bare_code(model: Model) -> bool:
    """Whether the model is bits and parity checks and nothing else, as an alist file's is."""
    checks = map(is_parity, model.factors)
    return bool(model.factors) and all(checks) and set(model.sizes.values()) == {2}


def is_chain(document: Document) -> bool:
    return _kind(document) == "chain"


def is_code(document: Document) -> bool:
    return _kind(document) == "code" or is_bare_code(document.model)


def is_map(document: Document) -> bool:
    return _kind(document) == "colouring"


def _kind(document: Document) -> object:
    return job.get("kind") if isinstance(job := document.extras.get("job"), dict) else None
