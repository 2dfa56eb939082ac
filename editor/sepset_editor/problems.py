"""The findings of every drawn graph, checked again only when it or the model's scopes change."""

from collections.abc import Sequence

from sepset.checks import Finding, check
from sepset.graph import ClusterGraph
from sepset.model import Model
from sepset_editor.board import Structure, structure_of
from sepset_editor.memo import memo


def findings_of(model: Model, tab: str | None) -> Sequence[Finding]:
    """The factor graph, whose tab is None, is always legal."""
    if tab is None:
        return ()
    graph, checked = model.graph(tab), _checked(structure_of(model))
    if tab not in checked or checked[tab][0] is not graph:
        checked[tab] = (graph, check(model, graph))
    return checked[tab][1]


@memo
def _checked(structure: Structure) -> dict[str, tuple[ClusterGraph, Sequence[Finding]]]:
    return {}
