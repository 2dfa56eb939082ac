"""One variable's rows in the Beliefs tab, and the bars that other views share."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.model import Normal, Observation, RuledOut, Variable
from sepset.model.variable import state_weights
from sepset_editor.core.commands import COMMANDS, command
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session, lasting
from sepset_editor.features.debugger import Belief, Readout, ShownMarginal
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import call, flag, icon, leading_to, rendered
from sepset_editor.widgets.names import is_long, wrapping

MOST_ROWS = 10


@lasting
class Decimals(NamedTuple):
    places: int = 3


@command("set-decimals")
def set_decimals(session: Session, count: str) -> None:
    session.keep(Decimals(int(count)))


class BeliefEntry(NamedTuple):
    """All that a variable's rows show. `views` are its clusters' beliefs, if they disagree."""

    variable: Variable
    seen: Observation | None
    belief: Belief
    former: ShownMarginal = None
    exact: ShownMarginal = None
    best: str | float | None = None
    views: tuple[tuple[str, ShownMarginal], ...] = ()


class BeliefColumns(NamedTuple):
    decimals: int
    former: bool
    exact: bool

    @property
    def numbers(self) -> int:
        return 1 + self.former + 2 * self.exact


def weights_of(variable: Variable, seen: Observation | None) -> list[float]:
    return list(state_weights(variable, RuledOut(()) if seen is None else seen))


def belief_title(reading: Readout) -> str:
    return "Max-belief" if reading.trace.options.reduction == "max" else "Belief"


def bar(share: float, standing: str) -> Node:
    return h.span(class_=f"bar {standing}", style=f"width:{share:.1%}")


def state_button(name: str, state: str, seen: Observation | None, *content: Node) -> Node:
    """Observes the state, or clears that."""
    observed = seen == state
    return h.button(
        ".state",
        type="button",
        aria_label=f"Observe {name} = {state}",
        aria_pressed=flag(observed),
        title=f"Click to {'clear' if observed else 'observe'} {state}",
        data_click=call("click", Item("state", name, state).key),
    )[content, h.span(".name")[wrapping(state)], icon("eye") if observed else None]


def in_a_line(marginal: ShownMarginal, decimals: int) -> str:
    if marginal is None or isinstance(marginal, Normal):
        return figures.spread(marginal, decimals) if marginal else "improper"
    shares = [figures.probability(share, decimals) for share in marginal[:4]]
    return ", ".join(shares + ["…"] * (len(marginal) > 4))


def likeliest(shares: Sequence[float], count: int) -> list[int]:
    """The positions of the largest shares, in their own order."""
    return sorted(sorted(range(len(shares)), key=lambda position: -shares[position])[:count])


def table_head(columns: BeliefColumns, title: str) -> Node:
    titles = ["Before"] * columns.former + [title] + ["Exact", "Error"] * columns.exact
    return h.thead[h.tr[h.th["Variable"], h.th(".text")["State"], (h.th[t] for t in titles)]]


@lru_cache(maxsize=128)
def variable_rows(entry: BeliefEntry, columns: BeliefColumns) -> Node:
    name, item = entry.variable.name, Item("variable", entry.variable.name)
    width = columns.numbers + _state_columns(entry)
    cells = [*(_moments if entry.variable.continuous else _states)(entry, columns)]
    if len(entry.variable.states) > MOST_ROWS:
        cells.append(h.td(".aside", colspan=width)[_rest(entry, columns.decimals)])
    cells += [
        h.td(".aside.view", colspan=width)[
            h.span[f"At {clusters}"], in_a_line(view, columns.decimals)
        ]
        for clusters, view in entry.views
    ]
    label = [
        h.button(leading_to(item))[wrapping(name)],
        h.small(".standing")[entry.belief.standing],
        h.small["clusters differ"] if entry.views else None,
    ]
    if stacked := _state_columns(entry) > 1:
        cells.insert(0, h.th(".above", scope="rowgroup", colspan=width)[label])
    else:
        cells[0] = [h.th(scope="rowgroup", rowspan=len(cells))[label], cells[0]]
    body = h.tbody(class_={"stacked": stacked}, data_variable=name)
    return rendered(body[(h.tr[line] for line in cells)])


def _state_columns(entry: BeliefEntry) -> int:
    """Where names are long, the variable's goes above, and leaves its column to the states."""
    return 1 + any(map(is_long, (entry.variable.name, *entry.variable.states)))


def _heights(entry: BeliefEntry) -> list[float]:
    """The most that any column gives each state, so that no column's likeliest is left out."""
    series = [shares for shares in (entry.belief.marginal, entry.exact, entry.former) if shares]
    return [max(shares) for shares in zip(*series, strict=True)]


def _shown(entry: BeliefEntry) -> list[int]:
    pairs = zip(entry.variable.states, _heights(entry), strict=True)
    return likeliest([math.inf if s == entry.best else height for s, height in pairs], MOST_ROWS)


def _rest(entry: BeliefEntry, decimals: int) -> str:
    shown = _shown(entry)
    hidden = [height for position, height in enumerate(_heights(entry)) if position not in shown]
    if not any(hidden):
        return f"And {len(hidden):,} more, at 0."
    ceiling = max(math.ceil(round(max(hidden) * 10**decimals, 3)), 1) / 10**decimals
    return f"And {len(hidden):,} more, none above {figures.probability(ceiling, decimals)}."


def _states(entry: BeliefEntry, columns: BeliefColumns) -> Iterator[Node]:
    variable, (shares, standing, _) = entry.variable, entry.belief
    assert shares
    for position in _shown(entry):
        state, share = variable.states[position], shares[position]
        former, exact = (m[position] if m else None for m in (entry.former, entry.exact))
        best = h.span(".best", title="In the best assignment")["★"] if state == entry.best else None
        forced = share == 0 and entry.seen is None
        why = call("why", variable.name, state) if forced and "why" in COMMANDS else None
        yield [
            h.td(colspan=_state_columns(entry))[
                state_button(variable.name, state, entry.seen, bar(share, standing), best)
            ],
            _numbers(share, former, exact, columns, figures.probability, why),
        ]


def _moments(entry: BeliefEntry, columns: BeliefColumns) -> Iterator[Node]:
    def moments(normal: ShownMarginal) -> Sequence[float | None]:
        return (normal[0], math.sqrt(normal[1])) if normal else (None, None)

    if entry.belief.marginal is None:
        lack = entry.belief.lack(entry.variable.name)
        words = f"{lack} so far." if entry.belief.standing == "partial" else f"Improper. {lack}."
        yield h.td(".aside", colspan=columns.numbers + _state_columns(entry))[words]
        return
    series = map(moments, (entry.belief.marginal, entry.former, entry.exact))
    write = partial(figures.on_scale_of, math.sqrt(entry.belief.marginal[1]))
    for title, value, former, exact in zip(("mean", "deviation"), *series, strict=True):
        yield [
            h.td(".aside", colspan=_state_columns(entry))[title],
            _numbers(value, former, exact, columns, write),
        ]


def _numbers(
    value: float,
    former: float | None,
    exact: float | None,
    columns: BeliefColumns,
    write: Callable[[float, int], str],
    why: str | None = None,
) -> Iterator[Node]:
    def text(number: float | None) -> str:
        return "" if number is None else write(number, columns.decimals)

    if columns.former:
        moved = former is not None and text(former) != text(value)
        way = " ↗" if value > (former or 0) else " ↘"
        yield h.td(".former")[text(former) + way if moved else ""]
    asking = h.button(".why", type="button", title="Why is it impossible?", data_click=why)
    yield h.td(".belief")[asking[text(value)] if why else text(value)]
    if columns.exact:
        error = "" if exact is None else figures.real(abs(value - exact), columns.decimals)
        yield [h.td(".exact")[text(exact)], h.td(".error")[error]]
