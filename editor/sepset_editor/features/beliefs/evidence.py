"""A variable's belief and evidence: ruling out, likelihoods, and measured values."""

import math

import htpy as h
from htpy import Node

from sepset import ModelError
from sepset.model import Likelihood, Normal, Observation, RuledOut, Variable
from sepset.text import write_real
from sepset.text.numbers import read_real
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.edits import variables
from sepset_editor.edits.basics import with_model
from sepset_editor.features.debugger import Belief, Readout, standing_pill, started_reading
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import (
    button,
    call,
    flag,
    hint,
    rendered,
    section,
    setting,
    text_field,
)
from sepset_editor.widgets.names import shrinking
from sepset_editor.widgets.slots import inspects

from .at_once import answer_at_once
from .rows import Decimals, bar, belief_title, in_a_line, likeliest, state_button, weights_of

_MOST_STATES = 100


def _observe(session: Session, name: str, seen: Observation | None, gesture: str = "") -> None:
    label = f"Clear evidence on {name}" if seen is None else f"Evidence on {name}"
    session.edit(variables.observe(session.document, name, seen), label, gesture=gesture)


@command("observe")
def observe(session: Session, name: str, state: str) -> None:
    """A continuous variable's `state` is its value, as typed."""
    _observe(session, name, read_real(state) if session.model.variable(name).continuous else state)


@command("clear-evidence")
def clear_evidence(session: Session, name: str) -> None:
    _observe(session, name, None)


@command(
    "clear-all-evidence",
    "Clear all evidence",
    menu="Debug",
    order=40,
    icon="eye-off",
    blocked=lambda session: None if session.model.evidence else "There is no evidence.",
)
def clear_all_evidence(session: Session) -> None:
    session.edit(with_model(session.document, evidence={}), "Clear all evidence")


@command("rule-out")
def rule_out(session: Session, name: str, state: str) -> None:
    """Or rule it back in. The other states keep their weights."""
    variable, seen = session.model.variable(name), session.model.evidence.get(name)
    weights, position = weights_of(variable, seen), variable.index(state)
    if isinstance(seen, Likelihood):
        set_weight(session, name, state, "0" if weights[position] else "1")
        return
    weights[position] = 1 - weights[position]
    _require_a_state(name, weights)
    excluded = tuple(s for s, weight in zip(variable.states, weights, strict=True) if not weight)
    _observe(session, name, RuledOut(excluded) if excluded else None)


@command("set-weight")
def set_weight(session: Session, name: str, state: str, text: str) -> None:
    variable = session.model.variable(name)
    weights = weights_of(variable, session.model.evidence.get(name))
    weights[variable.index(state)] = read_real(text)
    _require_a_state(name, weights)
    _observe(session, name, None if set(weights) == {1} else Likelihood(tuple(weights)))


@command("observe-value")
def observe_value(session: Session, name: str, value: str | float) -> None:
    """Text is typed, and clears the evidence if it is blank. A number comes from the slider."""
    if isinstance(value, str):
        _observe(session, name, read_real(value) if value.strip() else None)
    else:
        _observe(session, name, float(value), gesture=f"observe {name}")


def _require_a_state(name: str, weights: list[float]) -> None:
    if not any(weights):
        raise ModelError(f"That would leave “{name}” with no possible state.")


@inspects("variable", 10)
def belief_and_evidence(session: Session, item: Item) -> Node:
    model, reading = session.model, started_reading(session)
    variable, decimals = model.variable(item.name), session.part(Decimals).places
    name = variable.name
    belief = reading.beliefs([name])[0] if reading else None
    if not session.board.is_run:
        belief = answer_at_once(session).belief(model, name)
    if variable.continuous:
        content = [_curve(name, belief, decimals) if belief else None, _value(session, name)]
    else:
        content = [_states(variable, model.evidence.get(name), belief, decimals)]
    clear = button("Clear evidence", call("clear-evidence", name), look="quiet")
    title = belief_title(reading) if reading else "Belief"
    return section(
        f"{title} and evidence" if reading or not session.board.is_run else "Evidence",
        content,
        _views(reading, name, decimals) if reading and not session.board.shows_variables else None,
        _threshold(variable) if session.board.is_run else None,
        actions=h.div(".row")[
            clear if name in model.evidence else None,
            standing_pill(belief.standing) if belief else None,
        ],
    )


@memo
def _states(
    variable: Variable, seen: Observation | None, belief: Belief | None, decimals: int
) -> Node:
    name, states, weights = variable.name, variable.states, weights_of(variable, seen)
    shares = belief.marginal if belief and belief.marginal else [0.0] * len(states)
    shown = likeliest(shares, _MOST_STATES)

    def state_row(position: int) -> Node:
        state, share, out = states[position], shares[position], not weights[position]
        action = call("rule-out", name, state)
        return h.div(".belief-row")[
            state_button(name, state, seen, bar(share, belief.standing) if belief else None),
            h.span(".belief")[figures.probability(share, decimals)] if belief else None,
            button(f"Rule out {state}", action, symbol="ban", look="icon", aria_pressed=flag(out)),
        ]

    def weight_row(position: int) -> Node:
        state, weight = states[position], f"{weights[position]:.10g}"
        field = text_field(f"Likelihood of {state}", weight, call("set-weight", name, state))
        return setting(shrinking(state, states), field)

    rest = len(states) - len(shown)
    likelihood = h.details(".more", open=isinstance(seen, Likelihood))
    parts = [
        h.div[map(state_row, shown)],
        hint(f"And {rest:,} no more likely.") if rest else None,
        hint("Click a state to observe it.") if seen is None else None,
        likelihood[h.summary["Likelihood"], map(weight_row, shown)],
    ]
    return rendered(parts)


def _curve(name: str, belief: Belief, decimals: int) -> Node:
    normal = belief.marginal
    if not isinstance(normal, Normal):
        if belief.standing == "partial":
            return hint(f"Improper so far. {belief.lack(name)} until more messages arrive.")
        if belief.indefinite:
            return hint(f"Improper. {belief.lack(name)}. Check the factors' matrices.")
        return hint(f"Improper. {belief.lack(name)}. Give it a prior or a measurement.")
    if not normal.variance:
        return None
    deviation = math.sqrt(normal.variance)
    heights = ((x, 1 - math.exp(-x * x / 200)) for x in range(-30, 31))
    outline = " ".join(f"{x},{height:.3f}" for x, height in heights)
    ends = [figures.on_scale_of(deviation, normal.mean + z * deviation, 1) for z in (-3, 3)]
    return h.figure(".bell")[
        h.svg(viewBox="-30 -0.05 60 1.05", preserveAspectRatio="none", aria_hidden="true")[
            h.rect(x="-10", y="-0.05", width="20", height="1.05"), h.polyline(points=outline)
        ],
        h.figcaption[h.span[ends[0]], h.strong[figures.spread(normal, decimals)], h.span[ends[1]]],
    ]


def _value(session: Session, name: str) -> Node:
    """The slider is centred on the value as it was before the drag, so that it holds still."""
    history, seen = session.history, session.model.evidence.get(name)
    before = history.past[-1] if history.present.gesture and history.past else history.present
    held = before.document.model.evidence.get(name)
    middle = held if isinstance(held, int | float) else 0
    step = 10.0 ** math.floor(math.log10(max(abs(middle), 5) / 50))
    value, action = seen if isinstance(seen, int | float) else None, call("observe-value", name)
    return h.div(".parameter")[
        h.span(".label")["Observed value"],
        h.input(
            type="range",
            aria_label="Observed value slider",
            min=f"{(round(middle / step) - 100) * step:.12g}",
            max=f"{(round(middle / step) + 100) * step:.12g}",
            step=f"{step:.12g}",
            value=f"{value or 0:.12g}",
            data_input=action,
        ),
        text_field(
            "Observed value", "" if value is None else write_real(value), action, placeholder="None"
        ),
    ]


@memo
def _views(reading: Readout, name: str, decimals: int) -> Node:
    views = reading.views(name)
    lines = (
        h.p(".view")[h.span[f"At {', '.join(clusters)}"], in_a_line(view, decimals)]
        for clusters, view in views
    )
    note = hint("Its clusters differ. The belief above is that of the first.")
    return rendered([note, h.div[lines]]) if views[1:] else None


@memo
def _threshold(variable: Variable) -> Node:
    states = (h.option(value=state)[state] for state in variable.states[:_MOST_STATES])
    form = h.form(".setting", data_submit=call("break-on-crossing", variable.name))[
        h.select(".field", name="state", aria_label="State")[states]
        if variable.states
        else h.span["The mean"],
        h.span(".label")["crosses"],
        h.input(".field", name="level", aria_label="Level", placeholder="0.5", required=True),
        h.button(".button.plain", type="submit")["Set"],
    ]
    return rendered(h.details(".more")[h.summary["Stop when its belief crosses a level"], form])
