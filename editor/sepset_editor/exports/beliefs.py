"""The beliefs at the debugger's cursor as CSV, with how far each can be trusted."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from sepset.explain.figures import write_exp
from sepset.potentials import Gaussian, Table
from sepset.trace import Trace
from sepset.typed import write_real
from sepset.wording import spreadsheet_text
from sepset_editor.debugger.reading import Reading

_DIGITS = 15


def write_beliefs(trace: Trace) -> str:
    """A row for each state of a discrete variable, and one for each continuous variable."""
    variables = trace.model.variables
    columns = ["variable"]
    if not all(variable.continuous for variable in variables):
        columns += ["state", "max-marginal" if trace.options.reduction == "max" else "probability"]
    if any(variable.continuous for variable in variables):
        columns += ["mean", "variance"]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*columns, "status"])
    writer.writeheader()
    names, reading = [variable.name for variable in variables], Reading(trace)
    reading.beliefs(names)  # All at once is much quicker than one by one.
    for name, belief in trace.beliefs(names).items():
        common = {"variable": spreadsheet_text(name), "status": _status(reading, name)}
        if isinstance(belief, Table):
            rows = _states(belief, trace.model.variable(name).states, columns[2])
            writer.writerows(common | row for row in rows)
        else:
            writer.writerow(common | _moments(belief))
    return text.getvalue()


def _status(reading: Reading, variable: str) -> str:
    """The word that the screen uses."""
    [belief], verdict = reading.beliefs([variable]), reading.verdict
    unsettled = verdict and verdict.status == "not-converged" and belief.standing == "approximate"
    return "approximate (not converged)" if unsettled else belief.standing


def _states(belief: Table, states: tuple[str, ...], column: str) -> Iterator[dict[str, str]]:
    # From the logs, so that a state too rare for a double is not written as impossible.
    total = float(np.logaddexp.reduce(belief.logs))
    for state, log in zip(states, belief.logs.tolist(), strict=True):
        figure = {} if belief.is_zero else {column: write_exp(log - total, _DIGITS)}
        yield {"state": spreadsheet_text(state), **figure}


def _moments(belief: Gaussian) -> dict[str, str]:
    if not belief.is_proper:
        return {"status": "too little information"}
    return {
        "mean": write_real(belief.mean.item()),
        "variance": write_real(belief.covariance.item()),
    }
