"""The question that a selection puts, and its answer."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from sepset import Model
from sepset.independence import Judgement, judge, separated
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.items import named
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session

ROLES = {"x": "X", "y": "Y", "given": "Given"}
_MOST_ASKED = 12
"""More than this are selected to be moved or copied."""


class ChosenRoles(NamedTuple):
    by_variable: Mapping[str, str] = {}

    def after(self, change: Change) -> "ChosenRoles":
        return ChosenRoles({change.variable(n): role for n, role in self.by_variable.items()})


def roles_of(session: Session) -> dict[str, str]:
    """Until others are chosen, the first variable selected is X, the next Y, and the rest given.

    Those with evidence come last.
    """
    names = named(session.view.selection, "variable")
    if not 2 <= len(names) == len(session.view.selection) <= _MOST_ASKED:
        return {}
    in_turn = sorted(names, key=session.model.evidence.__contains__)
    usual = dict(zip(in_turn, chain("xy", repeat("given")), strict=False))
    chosen = session.part(ChosenRoles).by_variable
    return {name: chosen.get(name, usual[name]) for name in names}


@command("set-role")
def set_role(session: Session, variable: str, role: str) -> None:
    session.keep(ChosenRoles({**roles_of(session), variable: role}))


@reaction
def forget_roles_with_the_selection(session: Session) -> None:
    if session.part(ChosenRoles).by_variable and not roles_of(session):
        session.keep(ChosenRoles())


def _sides(roles: Mapping[str, str]) -> list[list[str]]:
    return [[name for name in roles if roles[name] == role] for role in ROLES]


def judgement_of(session: Session) -> Judgement | None:
    x, y, given = _sides(roles_of(session))
    return _judged(session.model, x, y, given) if x and y else None


def asked_about(session: Session) -> list[str]:
    x, y, _ = _sides(roles_of(session))
    return named(session.view.selection, "variable") if session.subject else x + y


def cut_off(session: Session) -> Sequence[str]:
    """The variables that are independent of those being asked about."""
    names, given = asked_about(session), _sides(roles_of(session))[-1]
    return _separated(session.model, names, given) if names else ()


@memo
def _judged(model: Model, x: list[str], y: list[str], given: list[str]) -> Judgement:
    return judge(model, x, y, given)


@memo
def _separated(model: Model, names: list[str], given: list[str]) -> Sequence[str]:
    return separated(model, names, given)
