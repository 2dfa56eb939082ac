"""Evidence other than a click on a state: ruling out, likelihoods, and measured values."""

from sepset.errors import ModelError
from sepset.model import Model
from sepset.typed.numbers import read_real
from sepset.variable import Likelihood, Observation, RuledOut, state_weights
from sepset_editor.commands.table import command
from sepset_editor.edits import variables
from sepset_editor.edits.basics import with_model
from sepset_editor.session import Session


def weights_of(model: Model, name: str) -> tuple[float, ...]:
    variable, observation = model.variable(name), model.evidence.get(name)
    return state_weights(variable, RuledOut(()) if observation is None else observation)


def _observe(session: Session, name: str, seen: Observation | None, gesture: str = "") -> None:
    label = f"Clear evidence on {name}" if seen is None else f"Evidence on {name}"
    session.edit(variables.observe(session.document, name, seen), label, gesture=gesture)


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
    variable, weights = session.model.variable(name), list(weights_of(session.model, name))
    position = variable.index(state)
    if isinstance(session.model.evidence.get(name), Likelihood):
        set_weight(session, name, state, "0" if weights[position] else "1")
        return
    weights[position] = 1 - weights[position]
    _require_a_state(name, weights)
    excluded = tuple(s for s, weight in zip(variable.states, weights, strict=True) if not weight)
    _observe(session, name, RuledOut(excluded) if excluded else None)


@command("set-weight")
def set_weight(session: Session, name: str, state: str, text: str) -> None:
    weights = list(weights_of(session.model, name))
    weights[session.model.variable(name).index(state)] = read_real(text)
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
