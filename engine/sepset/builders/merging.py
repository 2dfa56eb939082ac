"""A tree of fewer, larger clusters. Small tables cost more in calls than in arithmetic."""

import math
from collections.abc import Iterable, Mapping

from sepset.builders.junction_tree import CliqueTree
from sepset.model.cost import SMALL

_SIBLINGS_TRIED = 3
_CROWD = 8
_JOINT_MESSAGE_CELLS = 256


class _Group:
    """Cliques that have become one cluster. A continuous variable counts as two states."""

    def __init__(self, position: int, scope: Iterable[str], sizes: Mapping[str, int]) -> None:
        self.members = [position]
        self.scope = {name: sizes[name] or 2 for name in scope}
        self.sepset: tuple[str, ...] = ()
        self.children: list[_Group] = []

    def absorbs(self, other: "_Group", most_cells: int) -> bool:
        """Take in another group and its children, if the two together are small enough."""
        scope = self.scope | other.scope
        if math.prod(scope.values()) > most_cells:
            return False
        self.scope = scope
        self.members += other.members
        self.children += other.children
        return True


def most_merged(sizes: Mapping[str, int], memory: int, small: int = SMALL) -> int:
    """The cells that clusters are merged up to: they stay `small`, and within the memory."""
    return min(small, memory // (32 * len(sizes) + 1000))


def merged_tree(tree: CliqueTree, sizes: Mapping[str, int], most_cells: int) -> CliqueTree:
    """From the leaves up, a clique takes in its smallest children. Then siblings are merged.

    >>> chain = CliqueTree([("A", "B"), ("B", "C")], [(1, 0, ("B",))], [0, 1])
    >>> merged_tree(chain, dict.fromkeys("ABC", 2), 8)
    CliqueTree(scopes=[('A', 'B', 'C')], links=[], homes=[0, 0])
    """
    groups = [_Group(position, scope, sizes) for position, scope in enumerate(tree.scopes)]
    roots = dict(enumerate(groups))
    for below, above, sepset in tree.links:
        groups[below].sepset = sepset
        groups[above].children.append(roots.pop(below))
    for group in reversed(groups):
        children, group.children = group.children, []
        if len(children) > 1:
            children.sort(key=_cells)
        for child in children:
            if not group.absorbs(child, most_cells):
                group.children.append(child)
    kept = list(roots.values())
    links: list[tuple[int, int, tuple[str, ...]]] = []
    for position, group in enumerate(kept):
        for child in _delegated(group, _merged_siblings(group.children, most_cells)):
            links.append((len(kept), position, child.sepset))
            kept.append(child)
    places = {member: place for place, group in enumerate(kept) for member in group.members}
    return CliqueTree([tuple(g.scope) for g in kept], links, [places[home] for home in tree.homes])


def _delegated(parent: _Group, children: list[_Group]) -> list[_Group]:
    """Many children with one sepset hang from the smallest of them, if it is far smaller.

    The product of all their messages needs logs, which a large table is thus spared.
    """
    if len(children) < _CROWD:
        return children
    alike: dict[frozenset[str], list[_Group]] = {}
    for child in children:
        alike.setdefault(frozenset(child.sepset), []).append(child)
    kept: list[_Group] = []
    for siblings in alike.values():
        smallest, *others = sorted(siblings, key=_cells)
        if len(siblings) >= _CROWD and _CROWD * _cells(smallest) <= _cells(parent):
            smallest.children += others
            kept.append(smallest)
        else:
            kept += siblings
    return kept


def _cells(group: _Group) -> int:
    return math.prod(group.scope.values())


def _may_join(one: _Group, other: _Group, most_cells: int) -> bool:
    """A large cluster is never multiplied out, but its message is."""
    if most_cells <= SMALL:
        return True
    sepset = {name: group.scope[name] for group in (one, other) for name in group.sepset}
    return math.prod(sepset.values()) <= _JOINT_MESSAGE_CELLS


def _merged_siblings(children: list[_Group], most_cells: int) -> list[_Group]:
    hosts: list[_Group] = []
    for child in children:
        for host in hosts[-_SIBLINGS_TRIED:]:
            if _may_join(host, child, most_cells) and host.absorbs(child, most_cells):
                host.sepset = tuple(dict.fromkeys(host.sepset + child.sepset))
                break
        else:
            hosts.append(child)
    return hosts
