"""What every kind of answer has: a way to be worked out, to be shown, and to be exported."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Protocol, Self

import htpy as h
from htpy import Node

from sepset import Model, SepsetError
from sepset.model.model import known_values
from sepset.questions.asking import Asking
from sepset_editor.core.run import PAGE_MEMORY
from sepset_editor.widgets.exhibits import Listing
from sepset_editor.widgets.names import wrapping

BUDGETS: Mapping[str, Any] = {"memory": PAGE_MEMORY}


class Response(Protocol):
    """An answer of so many `rows`, of which a page is shown at a time."""

    title: ClassVar[str]

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        """With no `names`, it is about the whole model."""

    @property
    def rows(self) -> int: ...

    def shown(self, page: range, decimals: int) -> Node: ...

    def listing(self, page: range, decimals: int) -> Listing: ...


def unknowns(model: Model, names: Sequence[str]) -> list[str]:
    """Of these variables, or else of all, those that the evidence leaves open."""
    seen = known_values(model)
    return [name for name in names or model.sizes if name not in seen]


def left_open(model: Model, names: Sequence[str]) -> list[str]:
    if left := unknowns(model, names):
        return left
    raise SepsetError("Nothing here is left unknown.")


def ranked_table(head: Sequence[str], lines: Iterable[Node], kind: str = "") -> Node:
    titles = (h.th(class_={"text": title == "States"})[wrapping(title)] for title in head)
    return h.table(f".figures.ranked{kind}")[h.thead[h.tr[titles]], h.tbody[lines]]
