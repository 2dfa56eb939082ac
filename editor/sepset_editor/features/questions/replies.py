"""Each question's answer: how it is worked out, how it is shown, and how it is exported."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Protocol, Self

import htpy as h
import numpy as np
from htpy import Node

from sepset import Gaussian, Model, SepsetError, Table, questions
from sepset.model import Potential
from sepset.model.rows import rows_at
from sepset.passing.decoding import Assignment
from sepset.passing.result import written_choice
from sepset.questions.asking import Asking, known, posed
from sepset.questions.best import changes, log_posteriors
from sepset.questions.joints import joint_and_log_z
from sepset.text.wording import counted, equations, listed
from sepset_editor.core.items import Item
from sepset_editor.core.run import PAGE_MEMORY
from sepset_editor.features.beliefs import (
    amount,
    cells_listing,
    joint_table,
    moments_listing,
    share_cell,
)
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import and_more, call, choice, hint, leading_to
from sepset_editor.widgets.exhibits import Listing, Quantity

MOST_JOINT_ROWS = 1 << 14
_MOST_EXPLANATIONS, _MOST_ENTRIES = 64, 256
_STATES_UNFOLDED, _MOST_STATES = 6, 200
_BUDGETS = {"memory": PAGE_MEMORY}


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
    seen = known(model)
    return [name for name in names or model.sizes if name not in seen]


def _open(model: Model, names: Sequence[str]) -> list[str]:
    if left := unknowns(model, names):
        return left
    raise SepsetError("Nothing here is left unknown.")


def why_no_joint(model: Model, names: Sequence[str]) -> str | None:
    sizes = [model.sizes[name] for name in names]
    if any(sizes) and not all(sizes):
        return "A joint can't mix discrete and continuous variables."
    # Fifteen variables that have a choice are too many already.
    cells = math.prod([size for size in sizes if size > 1][:15]) if all(sizes) else len(sizes) ** 2
    if cells > MOST_JOINT_ROWS:
        return f"That joint has more than {MOST_JOINT_ROWS:,} numbers. Select fewer variables."
    return None


@dataclass(frozen=True, eq=False)
class Joint:
    """The whole joint also has each row's product of factors, to check a calculation against."""

    title: ClassVar[str] = "Joint table"
    model: Model
    belief: Potential
    log_z: float | None

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        scope = _open(model, names)
        if reason := why_no_joint(model, scope):
            raise SepsetError(reason)
        belief, log_z = yield from joint_and_log_z(posed(model, None, {}), scope, _BUDGETS)
        is_whole = len(scope) == len(unknowns(model, ()))
        return cls(model, belief, log_z if is_whole and abs(log_z) > 1e-9 else None)

    @property
    def rows(self) -> int:
        belief = self.belief
        return math.prod(belief.shape) if isinstance(belief, Table) else len(belief.scope)

    def shown(self, page: range, decimals: int) -> Node:
        listing = self.listing(page, decimals)
        if isinstance(self.belief, Table):
            fullest = self.belief.probabilities.max()
            table = joint_table(listing, "exact", len(self.belief.scope), fullest)
        else:
            table = joint_table(listing, "exact", None)
        return [h.div(class_={"roomy": len(listing.head) > 5})[table], map(hint, listing.notes)]

    def listing(self, page: range, decimals: int) -> Listing:
        belief = self.belief
        if isinstance(belief, Gaussian):
            return _with_correlations(belief, page, decimals)
        states = rows_at(np.array(page), belief.shape)
        head, rows, _ = cells_listing(self.model, {"Probability": belief}, states, decimals)
        if self.log_z is None:
            return Listing(head, rows)
        logs = belief.normalised().logs.ravel()[page.start : page.stop] + self.log_z
        total = figures.numeral(self.log_z, "unnormalised")
        return Listing(
            [*head, "Product"],
            [(*row, _product(log)) for row, log in zip(rows, logs.tolist(), strict=True)],
            [f"The products of the factors sum to Z = {total}."],
        )


def _product(log: float) -> Quantity | str:
    """One beyond the range of a double is only text."""
    text = figures.numeral(log, "unnormalised")
    return text if 700 < abs(log) < math.inf else Quantity(text, math.exp(log))


def _with_correlations(belief: Gaussian, page: range, decimals: int) -> Listing:
    head, rows, _ = moments_listing({"Mean ± deviation": belief}, decimals)
    deviations = np.sqrt(belief.covariance.diagonal())
    correlations = (belief.covariance / np.outer(deviations, deviations)).tolist()
    return Listing(
        [*head, *belief.scope],
        [
            (*rows[n], *(Quantity(figures.real(r, decimals), r) for r in correlations[n]))
            for n in page
        ],
        ["Under each variable's name are its correlations."],
    )


@dataclass(frozen=True, eq=False)
class Explanations:
    """Continuous variables have no runners-up, so they are summed out where any others are left."""

    title: ClassVar[str] = "Most probable"
    found: Sequence[Assignment]
    logs: Sequence[float]
    is_partial: bool

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        over = [name for name in _open(model, names) if name not in model.continuous]
        if not over:
            raise SepsetError("A continuous variable's most probable value is its mean.")
        found = yield from questions.ranking(model, _MOST_EXPLANATIONS, over=over, **_BUDGETS)
        logs = yield from log_posteriors(model, found, **_BUDGETS)
        return cls(found, logs, len(over) < len(unknowns(model, ())))

    @property
    def rows(self) -> int:
        return len(self.found)

    def shown(self, page: range, decimals: int) -> Node:
        def line(rank: int) -> Node:
            states = changes(self.found[0], self.found[rank]) if rank else self._states(0)
            return h.tr[
                h.th(scope="row")[rank + 1],
                h.td(".words")[h.small["As 1, but "] if rank else None, _written(states)],
                share_cell(
                    math.exp(self.logs[rank] - self.logs[0]), self._probability(rank, decimals)
                ),
            ]

        return [_table(["", "States", "Probability"], map(line, page)), map(hint, self._notes())]

    def listing(self, page: range, decimals: int) -> Listing:
        rows = [
            (
                Quantity(str(rank + 1), rank + 1),
                Quantity(self._probability(rank, decimals), math.exp(self.logs[rank])),
                *self._states(rank).values(),
            )
            for rank in page
        ]
        return Listing(["Rank", "Probability", *self.found[0].states], rows, self._notes())

    def _states(self, rank: int) -> dict[str, str]:
        return {n: written_choice(state, None) for n, state in self.found[rank].states.items()}

    def _probability(self, rank: int, decimals: int) -> str:
        log = self.logs[rank]
        return (
            amount(math.exp(log), decimals).text
            if log > -700
            else figures.numeral(log, "normalised")
        )

    def _notes(self) -> list[str]:
        notes = {
            "The other variables are summed out.": self.is_partial,
            "No other is possible.": self.rows < _MOST_EXPLANATIONS,
        }
        return [note for note, applies in notes.items() if applies]


def _written(states: Mapping[str, str]) -> Node:
    """The first few, and the rest folded away. An export has even those past the limit."""
    pairs = [
        h.span(".pair")[f"{name} = {state}", " "]
        for name, state in islice(states.items(), _MOST_STATES)
    ]
    if len(pairs) <= _STATES_UNFOLDED + 2:
        return pairs
    more = h.summary[f"and {len(states) - _STATES_UNFOLDED:,} more"]
    rest = [more, pairs[_STATES_UNFOLDED:], and_more(len(states) - len(pairs))]
    return [pairs[:_STATES_UNFOLDED], h.details(".more")[rest]]


@dataclass(frozen=True, eq=False)
class Advice:
    title: ClassVar[str] = "What to observe"
    found: questions.Information
    telling: Sequence[tuple[str, float]]

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        found = yield from questions.informing(model, *_open(model, names), **_BUDGETS)
        return cls(found, [(name, bits) for name, bits in found.bits.items() if bits])

    @property
    def rows(self) -> int:
        return len(self.telling)

    def shown(self, page: range, decimals: int) -> Node:
        head, _, notes = self.listing(range(0), decimals)
        lines = [
            h.tr[
                h.th(scope="row")[h.button(leading_to(Item("variable", name)), title=name)[name]],
                share_cell(bits / self.telling[0][1], amount(bits, decimals).text),
            ]
            for name, bits in self.telling[page.start : page.stop]
        ]
        return [_table(head, lines, ".advice") if lines else None, map(hint, notes)]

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


@dataclass(frozen=True, eq=False)
class Leverage:
    title: ClassVar[str] = "What it hangs on"
    states: Sequence[str]
    found: questions.Sensitivity
    entries: Sequence[questions.Influence]

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        [target] = _open(model, names)
        states = model.variable(target).states
        state = state if state in states else None
        found = yield from questions.varying(model, target, state, **_BUDGETS)
        return cls(states, found, found.strongest(_MOST_ENTRIES))

    @property
    def rows(self) -> int:
        return len(self.entries)

    def shown(self, page: range, decimals: int) -> Node:
        found = self.found

        def line(entry: questions.Influence) -> Node:
            place = h.button(leading_to(Item("factor", entry.factor)))[
                entry.factor, h.small[equations(entry.states)]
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
            _table(["Entry", "Value", "Effect"], lines) if lines else None,
            hint(self._note()),
        ]

    def listing(self, page: range, decimals: int) -> Listing:
        found = self.found
        rows = [
            (
                entry.factor,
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


def _table(head: Sequence[str], lines: Iterable[Node], kind: str = "") -> Node:
    titles = (h.th(class_={"text": title == "States"})[title] for title in head)
    return h.table(f".figures.ranked{kind}")[h.thead[h.tr[titles]], h.tbody[lines]]
