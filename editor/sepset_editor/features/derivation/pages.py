"""Which part of a long derivation is on show."""

from typing import NamedTuple

from sepset.explain.derivation import Rule
from sepset.explain.terms import ScopeCells, terms_of
from sepset_editor.core.commands import command
from sepset_editor.core.session import Session


class Pages(NamedTuple):
    """The result's chosen `cell`, and a cell and the first term on show.

    They are `about` one derivation, by a name of its panel's choosing. Any other starts afresh.
    """

    about: str = ""
    cell: int | None = None
    cell_shown: int = 0
    first_term: int = 0


def pages_of(session: Session, about: str) -> Pages:
    pages = session.part(Pages)
    return pages if pages.about == about else Pages(about)


def about_message(number: int) -> str:
    return f"message {number}"


def show_cell(session: Session, number: int, rule: Rule, cell: int) -> None:
    """Have the derivation of a message open at the terms of one cell."""
    places = {} if rule.is_continuous else ScopeCells(rule.model, rule.kept).places(cell)
    terms = terms_of(rule).under(places)
    session.keep(Pages(about_message(number), cell, cell, terms.start))


@command("show-terms")
def show_terms(session: Session, cell: int, first_term: int, about: str) -> None:
    pages = pages_of(session, about)
    if cell == pages.cell:
        session.keep(pages._replace(cell=None))
    else:
        session.keep(Pages(about, cell, cell, first_term))


@command("page-terms")
def page_terms(session: Session, first: int, about: str) -> None:
    session.keep(pages_of(session, about)._replace(first_term=first))


@command("page-cells")
def page_cells(session: Session, first: int, about: str) -> None:
    session.keep(pages_of(session, about)._replace(cell_shown=first, cell=None))
