"""Whether clusters can be joined into a legal forest as they are (Graham; Yu and Özsoyoğlu)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sepset.model import Edge


def peeled(scopes: Mapping[str, Sequence[str]]) -> tuple[list[Edge], dict[str, set[str]]]:
    """Take off leaves, whose shared variables are all in one other cluster, until there are none.

    That gives their edges, and the clusters that are left on loops, with what each of those shares.

    >>> peeled({"1": "AB", "2": "BC"})
    ([Edge(between=('1', '2'), sepset=('B',))], {})
    """
    holders: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name, scope in scopes.items():
        for variable in scope:
            holders[variable][name] = None
    left: dict[str, set[str]] = {name: set(scope) for name, scope in scopes.items()}
    edges, waiting = [], list(scopes)
    for name in waiting:
        if name not in left:
            continue
        shared = tuple([variable for variable in scopes[name] if len(holders[variable]) > 1])
        left[name] = set(shared)
        others = min([holders[variable] for variable in shared], key=len, default=())
        parent = next((o for o in others if o != name and left[o] >= left[name]), None)
        if parent is not None:
            edges.append(Edge((name, parent), shared))
            waiting.append(parent)
        if parent is not None or not shared:
            del left[name]
            for variable in shared:
                del holders[variable][name]
    return edges, left
