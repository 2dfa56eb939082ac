"""Which observation would tell most about a variable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import htpy as h
from htpy import Node

from sepset import Model, questions
from sepset.questions.asking import Asking
from sepset.text.wording import listed
from sepset_editor.core.items import Item
from sepset_editor.features.beliefs import (
    amount,
    share_cell,
)
from sepset_editor.widgets.controls import hint, leading_to
from sepset_editor.widgets.exhibits import Listing
from sepset_editor.widgets.names import wrapping

from .replies import BUDGETS, left_open, ranked_table


@dataclass(frozen=True, eq=False)
class Advice:
    title: ClassVar[str] = "What to observe"
    found: questions.Information
    telling: Sequence[tuple[str, float]]

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        found = yield from questions.informing(model, *left_open(model, names), **BUDGETS)
        return cls(found, [(name, bits) for name, bits in found.bits.items() if bits])

    @property
    def rows(self) -> int:
        return len(self.telling)

    def shown(self, page: range, decimals: int) -> Node:
        head, _, notes = self.listing(range(0), decimals)
        lines = [
            h.tr[
                h.th(scope="row")[h.button(leading_to(Item("variable", name)))[wrapping(name)]],
                share_cell(bits / self.telling[0][1], amount(bits, decimals).text),
            ]
            for name, bits in self.telling[page.start : page.stop]
        ]
        return [ranked_table(head, lines, ".advice") if lines else None, map(hint, notes)]

    def listing(self, page: range, decimals: int) -> Listing:
        target, entropy, every = self.found
        silent = [name for name, bits in every.items() if not bits]
        notes = {
            f"Seeing {target} itself would tell {amount(entropy, decimals).text} bits.": (
                entropy < math.inf
            ),
            f"Nothing would be learnt from {listed(silent)}.": silent,
            "There is nothing else to observe.": not every,
        }
        return Listing(
            ["Observe", f"Bits about {target}"],
            [(name, amount(b, decimals)) for name, b in self.telling[page.start : page.stop]],
            [note for note, applies in notes.items() if applies],
        )
