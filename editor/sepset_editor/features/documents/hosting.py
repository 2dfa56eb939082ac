"""The document of a `sepset_editor.Editor`, as the Python that hosts the page changes it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sepset import Document, SepsetError
from sepset.formats import native
from sepset.model.document import Positions
from sepset_editor import layout
from sepset_editor.core.commands import command
from sepset_editor.core.session import Session

from .keeping import Kept, autosave
from .starting import announce_ready, enter_typing, open_document, with_named_graphs

_CLASH = "Python changed the same thing at the same time. Undo brings back your version."


@command("host-offers")
def host_offers(
    session: Session,
    file: str,
    known: str | None,
    has_clashed: bool = False,
    typing: Sequence[Sequence[Any]] = (),
) -> None:
    """Take the host's `file`, if the document is still as the host has `known` it.

    If it is not, the host is about to hear of an edit, and will then offer a file with both.
    """
    autosave(session)
    if known is not None and not "\n".join(session.part(Kept).lines).startswith(known):
        return
    session.jobs.doing("Reading the document from Python")
    if known is None:
        open_document(session, native.loads(file))
        announce_ready(session)
    else:
        _change_to(session, with_named_graphs(native.loads(file)))
    autosave(session)
    session.emit("host-taken", file)
    enter_typing(session, typing)
    if has_clashed:
        session.tell(_CLASH, "loss")


def _change_to(session: Session, offered: Document) -> None:
    shown = session.document
    is_same_picture = _shares_most_variables(shown, offered)
    if is_same_picture:
        offered = replace(offered, positions=_overlaid(shown.positions, offered.positions))
    offered = layout.complete(offered)
    if native.dumps(offered) == native.dumps(shown):
        return
    try:
        session.edit(offered, "Change from Python")
    except SepsetError:
        # A handout refuses edits to its question.
        open_document(session, offered)
    if not is_same_picture:
        session.fit()


def _shares_most_variables(shown: Document, offered: Document) -> bool:
    names = offered.model.sizes.keys()
    return 2 * len(names & shown.model.sizes.keys()) > len(names)


def _overlaid(shown: Positions, given: Positions) -> Positions:
    """Nodes stay where they are, unless the host says where they go."""

    def clusters(graph: str) -> Mapping[str, tuple[float, float]]:
        return {**shown.clusters.get(graph, {}), **given.clusters.get(graph, {})}

    return Positions(
        {**shown.variables, **given.variables},
        {**shown.factors, **given.factors},
        {graph: clusters(graph) for graph in {*shown.clusters, *given.clusters}},
        {**shown.cards, **given.cards},
    )
