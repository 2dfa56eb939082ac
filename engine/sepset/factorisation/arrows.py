"""Arrows such as `A -> B -> C`, as the conditional tables that they stand for."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import TypeAlias

from sepset.errors import FormatError

ARROWS = ("→", "←")
ParentAndChild: TypeAlias = tuple[str, str]


def take_arrows(tokens: Sequence[str]) -> tuple[list[str], list[ParentAndChild]]:
    """The tokens of the terms, and the arrows among them, each as its parent's and child's.

    A comma lists the variables at either end of a chain, or else it parts two chains.

    >>> take_arrows("A , B → C , D ← C f ( C )".split())
    (['f', '(', 'C', ')'], [('A', 'C'), ('B', 'C'), ('C', 'D')])
    """
    if not any(token in ARROWS for token in tokens):
        return list(tokens), []
    # A letter for each token: n for a name, and > for an arrow.
    shape = "".join(">" if t in ARROWS else t if t in "(),;." else "n" for t in tokens)
    terms, arrows = list[str](), list[ParentAndChild]()
    for found in re.finditer(r"(n\([^)]*\)?)|((?:n,)*n(?:>n)+(?:,n(?![>(]))*)|[^,;.]", shape):
        part, (term, chain) = tokens[found.start() : found.end()], found.groups()
        if term:
            terms += part
        elif not chain:
            raise FormatError(f"{part[0]!r} is not part of an arrow, as in A -> B, or of a term.")
        elif chain[-2] == "," and re.match(",n>", shape[found.end() :]):
            raise FormatError(f"Put a semicolon before or after {part[-1]!r}, to part the arrows.")
        else:
            arrows += _arrows_of(part)
    return terms, arrows


def _arrows_of(chain: Sequence[str]) -> Iterator[ParentAndChild]:
    groups: list[list[str]] = [[]]
    for token in chain:
        if token in ARROWS:
            groups.append([])
        elif token != ",":
            groups[-1].append(token)
    ways = (token for token in chain if token in ARROWS)
    for (left, right), way in zip(pairwise(groups), ways, strict=True):
        yield from product(left, right) if way == "→" else product(right, left)
