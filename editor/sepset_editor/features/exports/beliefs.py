"""The beliefs at the debugger's cursor as CSV, beside the exact ones where they are known."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from sepset import Model, Normal, SepsetError, Table, Trace
from sepset.explain.figures import write_exp
from sepset.model.variable import is_known
from sepset.text import write_real
from sepset.text.wording import spreadsheet_text
from sepset_editor.features.debugger import Belief, Exact, Readout, ShownMarginal

_DIGITS = 15


def write_beliefs(trace: Trace, exact: Exact) -> str:
    """A row for each state of a discrete variable, and one for each continuous variable."""
    variables, columns = trace.model.variables, _columns(trace.model, trace.options.reduction)
    figures = [column for column in columns[1:] if column != "state"]
    exact_columns = [f"exact {column}" for column in figures] if exact.marginals else []
    text = io.StringIO()
    writer = csv.DictWriter(text, [*columns, "status", *exact_columns])
    writer.writeheader()
    names, reading = [variable.name for variable in variables], Readout(trace, exact=exact.result)
    shown = dict(zip(names, reading.beliefs(names), strict=True))
    for name, belief in trace.beliefs(names).items():
        common = {"variable": spreadsheet_text(name), "status": _status(reading, shown[name])}
        truth = exact.marginals.get(name)
        if isinstance(belief, Table):
            rows = _states(belief, trace.model.variable(name).states, columns[2])
            for position, row in enumerate(rows):
                known = {exact_columns[0]: f"{truth[position]:.{_DIGITS}g}"} if truth else {}
                writer.writerow(common | row | known)
        else:
            writer.writerow(common | _moments(shown[name].marginal) | _moments(truth, "exact "))
    return text.getvalue()


def write_exact(model: Model, exact: Exact) -> str:
    """The same columns, for a tab that has no run."""
    if exact.result is None:
        raise SepsetError(f"{exact.refusal} Export the beliefs of a run on the factor graph.")
    if exact.result.status == "contradiction":
        raise SepsetError(exact.result.verdict.describe())
    text = io.StringIO()
    writer = csv.DictWriter(text, [*_columns(model, "sum"), "status"])
    writer.writeheader()
    for variable in model.variables:
        marginal = exact.marginals.get(variable.name)
        is_observed = is_known(model.evidence.get(variable.name))
        status = "observed" if is_observed else "exact" if marginal else "too little information"
        common = {"variable": spreadsheet_text(variable.name), "status": status}
        if variable.continuous:
            writer.writerow(common | _moments(marginal))
        for state, share in zip(variable.states, marginal or (), strict=False):
            figure = f"{share:.{_DIGITS}g}"
            writer.writerow(common | {"state": spreadsheet_text(state), "probability": figure})
    return text.getvalue()


def _columns(model: Model, reduction: str) -> list[str]:
    discrete = ["state", "max-marginal" if reduction == "max" else "probability"]
    has_states = len(model.continuous) < len(model.variables)
    return ["variable", *discrete * has_states, *["mean", "variance"] * bool(model.continuous)]


def _status(reading: Readout, belief: Belief) -> str:
    """The word that the screen uses."""
    if belief.marginal is None:
        return "not positive definite" if belief.indefinite else "too little information"
    verdict = reading.verdict
    unsettled = verdict and verdict.status == "not-converged" and belief.standing == "approximate"
    return "approximate (not converged)" if unsettled else belief.standing


def _states(belief: Table, states: tuple[str, ...], column: str) -> Iterator[dict[str, str]]:
    # From the logs, so that a state too rare for a double is not written as impossible.
    total = float(np.logaddexp.reduce(belief.logs))
    for state, log in zip(states, belief.logs.tolist(), strict=True):
        figure = {} if belief.is_zero else {column: write_exp(log - total, _DIGITS)}
        yield {"state": spreadsheet_text(state), **figure}


def _moments(normal: ShownMarginal, prefix: str = "") -> dict[str, str]:
    if not isinstance(normal, Normal):
        return {}
    return {prefix + name: write_real(value) for name, value in normal._asdict().items()}
