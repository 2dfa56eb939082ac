"""One variable's belief on each of the compared graphs."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

import htpy as h
from htpy import Node

from sepset import Model, Normal
from sepset.model.potentials import Marginal
from sepset.text.wording import written_mean
from sepset_editor.core.items import named
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import call, choice, hint, rendered, section
from sepset_editor.widgets.names import wrapping
from sepset_editor.widgets.slots import fills

from .commands import TAB, Results
from .tab import row_heading

if TYPE_CHECKING:
    from sepset.compare import Row

_MOST_OFFERED = 200
_MOST_STATES = 16
_QUALITIES = {"converged": "approximate", "not-converged": "not converged", "waiting": ""}


@fills(f"dock.{TAB}", 20)
def side_by_side(session: Session) -> Node:
    """Of the selected variable, or else the first that is not observed."""
    model, comparison = session.model, session.part(Results).comparison
    if comparison is None or not model.variables:
        return None
    unobserved = (name for name in model.sizes if name not in model.evidence)
    names = named(session.view.selection, "variable") or [next(unobserved, model.variables[0].name)]
    return _beliefs(model, comparison.rows, names[0])


@memo
def _beliefs(model: Model, rows: Sequence["Row"], name: str) -> Node:
    variable = model.variable(name)
    columns = ("Mean", "Variance") if variable.continuous else variable.states[:_MOST_STATES]
    # A legal tree's verdict is the model's own. A loop may settle without noticing it.
    hopeless = any(r.status in ("contradiction", "improper") and _is_reliable(r) for r in rows)
    qualities = _QUALITIES | ({"converged": "meaningless"} if hopeless else {})
    head = h.tr[
        h.th(scope="col")["Graph"],
        h.th(".text", scope="col")["Belief"],
        (h.th(".of-state", scope="col")[wrapping(column)] for column in columns),
    ]
    body = (
        h.tr[
            row_heading(number, row),
            h.td(".text.label")[qualities.get(row.status, row.status)],
            _figures(row.marginals[name]) if name in row.marginals else [h.td["–"]] * len(columns),
        ]
        for number, row in enumerate(rows, 1)
    )
    offered = {other: other for other in (*islice(model.sizes, _MOST_OFFERED), name)}
    table = h.table(".figures", aria_label=f"Beliefs about {name}")[h.thead[head], h.tbody[body]]
    rest = len(variable.states) - _MOST_STATES
    return rendered(
        [
            section(
                "Beliefs side by side",
                h.div(".compared", tabindex="0")[table],
                hint(f"And {rest:,} more states.") if rest > 0 else None,
                actions=choice("Variable to compare", name, offered, call("compare-variable")),
            )
        ]
    )


def _is_reliable(row: "Row") -> bool:
    return row.shape is not None and row.shape.legal and row.shape.tree


def _figures(belief: Marginal) -> Node:
    if isinstance(belief, Normal):
        return [
            h.td[written_mean(belief.mean, belief.deviation, 4)],
            h.td[f"{belief.variance:.4g}"],
        ]
    return [
        h.td(".share", style=f"--share:{p:.1%}")[f"{p:.3f}"] for p in belief[:_MOST_STATES].tolist()
    ]
