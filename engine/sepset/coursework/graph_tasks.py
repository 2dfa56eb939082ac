"""Grading the judging and the mending of a cluster graph."""

from collections.abc import Sequence

from sepset.checks import Finding, check
from sepset.coursework.exercise import ILLEGAL, LEGAL
from sepset.coursework.ledger import Grade
from sepset.errors import ModelError
from sepset.model import ClusterGraph, Model
from sepset.text.wording import listed


def judged(model: Model, graph: ClusterGraph, answer: Sequence[str]) -> Grade:
    """The verdict must be right, and so must the variables and factors that it blames."""
    findings, blamed = check(model, graph), set(answer[1:])
    truth = tuple(finding.describe() for finding in findings) or ("It is legal.",)
    if not answer:
        return Grade("missing", remarks=truth)
    accused = answer[0] == ILLEGAL
    missed = [f for f in findings if not (accused and blamed >= _culprits(f))]
    innocent = sorted(blamed.difference(*map(_culprits, findings)))
    mistakes = [f"missed-{finding.kind}" for finding in missed]
    if answer[0] != LEGAL and (innocent or not findings):
        mistakes.append("false-alarm")
        truth += (f"Nothing is wrong with {listed(innocent)}.",) * bool(findings)
    return Grade("wrong" if mistakes else "right", None, tuple(dict.fromkeys(mistakes)), truth)


def _culprits(finding: Finding) -> set[str]:
    return {getattr(finding, key) for key in ("variable", "factor") if hasattr(finding, key)}


def mended(model: Model, given: ClusterGraph, copy: ClusterGraph | None) -> Grade:
    """Any legal graph will do that keeps each cluster, and all of its variables.

    A cluster is known by its name, or if it was renamed or drawn again, by its variables.
    """
    if copy is None or (_drawn(copy) == _drawn(given) and check(model, given)):
        return Grade("missing")
    try:
        troubles = [(finding.kind, finding.describe()) for finding in check(model, copy)]
    except ModelError as error:
        troubles = [("unreadable", str(error))]
    scopes = {cluster.name: set(cluster.scope) for cluster in copy.clusters}
    renamed = [scope for name, scope in scopes.items() if name not in given.index]
    lost = []
    for cluster in sorted(given.clusters, key=lambda cluster: -len(cluster.scope)):
        if not set(cluster.scope) <= scopes.get(cluster.name, set()):
            if holders := [scope for scope in renamed if scope.issuperset(cluster.scope)]:
                renamed.remove(min(holders, key=len))
            else:
                lost.append(cluster.name)
    if lost:
        troubles.append(("lost-cluster", f"It no longer has the whole of cluster {listed(lost)}."))
    kinds = tuple(dict.fromkeys(kind for kind, _ in troubles))
    return Grade("wrong" if troubles else "right", None, kinds, tuple(text for _, text in troubles))


def _drawn(graph: ClusterGraph) -> object:
    return set(graph.clusters), {(frozenset(e.between), frozenset(e.sepset)) for e in graph.edges}
