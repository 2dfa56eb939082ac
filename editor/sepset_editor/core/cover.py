"""Putting features out of sight for a while, as a handout does with all that knows the answer.

It is a list of those that stay, so a new feature gives nothing away by being forgotten.
"""

from collections.abc import Callable, Container
from typing import NamedTuple

from sepset_editor.core.session import Session


class Cover(NamedTuple):
    """While there is a `reason`, only the features that are `spared` paint, show or act."""

    reason: str = ""
    spared: Container[str] = ()


def is_covered(session: Session) -> bool:
    return bool(session.part(Cover).reason)


def covering(session: Session, entry: Callable[..., object]) -> str | None:
    """Why a painter, fragment or command is out of use, if it is."""
    reason, spared = session.part(Cover)
    feature = reason and entry.__module__.partition(".features.")[2].partition(".")[0]
    return reason if feature and feature not in spared else None
