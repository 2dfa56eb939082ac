"""Independence in words: in the inspector of one variable, and of several."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset.independence import Judgement
from sepset.network import has_stray_rows, is_all_arrows
from sepset.text.wording import listed
from sepset_editor.core.board import NETWORK, structure_of
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.layout.sizes import shown
from sepset_editor.widgets.controls import (
    abreast,
    and_more,
    call,
    chips,
    hint,
    option,
    pill,
    pointing_at,
    section,
)
from sepset_editor.widgets.names import wrapping
from sepset_editor.widgets.slots import fills, inspects

from .asking import ROLES, asked_about, cut_off, judgement_of, roles_of
from .painter import blanket_of, shaded

_MOST_LISTED = 24


@inspects("variable", 70)
def independences(session: Session, item: Item) -> Node:
    name, given = item.name, ", given the evidence" if session.model.evidence else ""
    blanket, others = blanket_of(structure_of(session.model), name), cut_off(session)
    return [
        section(
            "Markov blanket",
            _variables(session, blanket),
            hint(
                f"Given these, {name} is independent of every other variable."
                if blanket
                else f"Empty: {name} shares no factor with another variable."
            ),
        ),
        section(
            "Separated",
            _variables(session, others),
            hint(
                f"These are independent of {name}{given}: every trail to them is blocked."
                if others
                else f"Nothing is separated from {name}{given}.",
                " Shift-click another to see the trails.",
            ),
        ),
    ]


def _variables(session: Session, names: Sequence[str]) -> Node:
    listing = chips(session.model, (Item("variable", name) for name in names[:_MOST_LISTED]))
    return [listing, and_more(len(names) - _MOST_LISTED)] if names else None


@fills("inspector.many", 10)
def question(session: Session) -> Node:
    if not (roles := roles_of(session)):
        return None
    rows = h.div(".roles")[(_role(name, role) for name, role in roles.items())]
    if (found := judgement_of(session)) is None:
        return section("Independence", rows, hint("Choose at least one X, and one Y."))
    verdict = pill("Independent", "good") if found.independent else pill("Not separated", "accent")
    return section(
        "Independence",
        rows,
        h.p("#independence", role="status")[found.describe()],
        _why_not_directed(session, found),
        _trails(found),
        hint(rest) if (rest := found.about_other_trails()) else None,
        None if found.given else hint("Shift-click or observe a variable to give it."),
        actions=verdict,
    )


def _role(name: str, role: str) -> Node:
    choices = (
        option(text, key == role, call("set-role", name, key)) for key, text in ROLES.items()
    )
    return h.div(pointing_at(Item("variable", name)))[
        h.span[name], abreast(f"Role of {name}", choices)
    ]


def _why_not_directed(session: Session, found: Judgement) -> Node:
    """Someone who sees only arrows expects d-separation."""
    model = session.model
    if found.criterion == "d-separation" or not is_all_arrows(model):
        return None
    stray = [factor.title for factor in model.factors if has_stray_rows(factor)]
    cause = f"Rows of {listed(stray)} don't sum to 1" if stray else "The arrows form a cycle"
    return hint(f"{cause}, so this is no Bayesian network, and d-separation does not hold.")


def _trails(found: Judgement) -> Node:
    entries = (
        h.li(pointing_at(Item("trail", str(trail))))[
            h.span[wrapping(str(trail))], hint(trail.describe())
        ]
        for trail in found.trails
    )
    title = "Blocked trails" if found.independent else "An active trail"
    return h.ul(".trails", aria_label=title)[entries] if found.trails else None


@fills("canvas.corner", 60)
def legend(session: Session) -> Node:
    if session.view.tab != NETWORK or not shaded(session):
        return None
    among = session.board.names
    names = listed([shown(name, among) for name in asked_about(session)])
    known = [shown(name, among) for name, role in roles_of(session).items() if role == "given"]
    known += ["the evidence"] * bool(session.model.evidence)
    given = f", given {listed(known)}" if known else ""
    return h.div("#legend")[h.span[h.b["Faded"], f"independent of {names}{given}"]]
