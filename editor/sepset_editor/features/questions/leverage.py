"""Which table entries a variable's belief hangs on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import htpy as h
from htpy import Node

from sepset import Model, questions
from sepset.questions.asking import Asking
from sepset.text.wording import counted, equations
from sepset_editor.core.items import Item
from sepset_editor.features.beliefs import (
    amount,
    share_cell,
)
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import call, choice, hint, leading_to
from sepset_editor.widgets.exhibits import Listing, Quantity

from .replies import BUDGETS, left_open, ranked_table

_MOST_ENTRIES = 256


@dataclass(frozen=True, eq=False)
class Leverage:
    title: ClassVar[str] = "What it hangs on"
    states: Sequence[str]
    found: questions.Sensitivity
    entries: Sequence[questions.Influence]
    model: Model

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        [target] = left_open(model, names)
        states = model.variable(target).states
        state = state if state in states else None
        found = yield from questions.varying(model, target, state, **BUDGETS)
        return cls(states, found, found.strongest(_MOST_ENTRIES), model)

    @property
    def rows(self) -> int:
        return len(self.entries)

    def shown(self, page: range, decimals: int) -> Node:
        found = self.found

        def line(entry: questions.Influence) -> Node:
            place = h.button(leading_to(Item("factor", entry.factor)))[
                self.model.title(entry.factor), h.small[equations(entry.states)]
            ]
            size = abs(entry.effect / self.entries[0].effect)
            effect = share_cell(size, _signed(entry.effect, decimals).text)
            return h.tr(class_={"lowers": entry.effect < 0})[
                h.th(".words", scope="row")[place],
                h.td[figures.significant(entry.value, 4)],
                effect,
            ]

        lines = [line(self.entries[place]) for place in page]
        states = {state: state for state in self.states}
        return [
            h.div(".row.subject")[
                f"p({found.target} =",
                choice(f"State of {found.target}", found.state, states, call("ask-about-state")),
                h.span[") = ", h.b[amount(found.probability, decimals).text]],
            ],
            ranked_table(["Entry", "Value", "Effect"], lines) if lines else None,
            hint(self._note()),
        ]

    def listing(self, page: range, decimals: int) -> Listing:
        found = self.found
        rows = [
            (
                self.model.title(entry.factor),
                equations(entry.states),
                Quantity(figures.significant(entry.value, 4), entry.value),
                _signed(entry.effect, decimals),
                _signed(entry.derivative, decimals),
            )
            for entry in self.entries[page.start : page.stop]
        ]
        subject = f"p({found.target} = {found.state}) = {amount(found.probability, decimals).text}."
        head = ["Table", "Entry", "Value", "Effect", "Derivative"]
        return Listing(head, rows, [subject, self._note()])

    def _note(self) -> str:
        if not self.entries:
            return "No small change to a table would move it."
        return (
            f"It hangs on {counted(len(self.found.effects), 'table')}. Raising an entry by 10%, or"
            " a conditional entry's odds, moves it by about a tenth of the effect."
        )


def _signed(value: float, decimals: int) -> Quantity:
    return Quantity("+" * (value > 0) + amount(value, decimals).text, value)
