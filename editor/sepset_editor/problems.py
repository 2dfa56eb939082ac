"""A drawn graph's findings and fixes, worked out again only when it or the scopes change."""

from collections.abc import Sequence
from itertools import islice

from sepset.checks import Finding, check
from sepset.draft import Fix
from sepset.graph import ClusterGraph
from sepset.model import Model
from sepset.reshape import Slack, slack_sepsets
from sepset_editor.board import Structure, structure_of
from sepset_editor.memo import memo

_MOST_ADVICE = 4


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


@memo
def fixes_of(structure: Structure, graph: ClusterGraph, finding: Finding) -> Sequence[Fix]:
    from sepset.repair import fixes

    return fixes(structure.model, graph, finding)


@memo
def advice_on(graph: ClusterGraph) -> Sequence[Slack]:
    """The first few sepsets of a legal graph that could carry more."""
    return list(islice(slack_sepsets(graph), _MOST_ADVICE))
