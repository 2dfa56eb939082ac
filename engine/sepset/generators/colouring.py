"""Map colouring: neighbouring regions get different colours."""

import re
from collections.abc import Iterable, Set
from typing import Any, NamedTuple

from sepset.errors import FormatError, ModelError
from sepset.generators.jobs import (
    MAX_STATES,
    Beliefs,
    JobData,
    Mismatch,
    favourites,
    is_broken,
    repeated,
    require_size,
    stacked,
    variables_in,
)
from sepset.model import AnyFactor, Array, Document, Json, Model, Variable, plain
from sepset.model.arguments import plain_arguments
from sepset.model.model import Evidence
from sepset.templates import TEMPLATES
from sepset.text.reprs import brief


@plain_arguments
def map_colouring(
    borders: object,
    colours: Iterable[str] = ("red", "green", "blue"),
    fixed: Evidence | None = None,
) -> Document:
    """Each region with its neighbours; as text, a line such as `WA: NT, SA` for each.

    A networkx graph will do, as will its edges, or any pairs of regions.
    Colours are interchangeable, so beliefs stay flat unless some regions are `fixed`.
    """
    neighbours = _read_borders(borders) if isinstance(borders, str) else _neighbours(borders)
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    regions = dict.fromkeys(neighbours)
    for region, others in neighbours.items():
        for other in others:
            if other == region:
                raise ModelError(f"{region!r} can't border on itself.")
            regions[other] = None
            pairs.setdefault(frozenset((region, other)), (region, other))
    require_size(len(regions), "regions")
    colours = tuple(colours)
    require_size(len(colours), "colours", MAX_STATES)
    table = TEMPLATES["all-different"].table("≠", [Variable(end, colours) for end in "ab"])
    factors = [repeated(table, f"≠{n}", pair, "≠") for n, pair in enumerate(pairs.values(), 1)]
    model = Model([Variable(region, colours) for region in regions], factors, fixed)
    job: Json = {"kind": "colouring", "variables": [*regions]}
    return Document(model, "Map colouring", extras={"job": job})


def _neighbours(borders: Any) -> dict[str, list[str]]:
    if hasattr(type(borders), "columns"):
        raise ModelError("A DataFrame of borders could be pairs or a matrix. Give a list of pairs.")
    borders = borders.adj if hasattr(type(borders), "adj") else borders
    # A graph's edges are a set of pairs, though they also map each pair to its attributes.
    if hasattr(borders, "items") and not isinstance(borders, Set):
        given = plain.by_name(borders, "The borders").items()
        return {
            region: [*plain.texts(plain.one_or_more(near), "The neighbours", any_order=True)]
            for region, near in given
        }
    neighbours: dict[str, list[str]] = {}
    for border in plain.listing(borders, "The borders"):
        if len(pair := plain.texts(plain.one_or_more(border), "A border", any_order=True)) != 2:
            raise ModelError("Each border in a list must be a pair of regions.")
        neighbours.setdefault(pair[0], []).append(pair[1])
    return neighbours


def _read_borders(text: str) -> dict[str, list[str]]:
    """A line is a region, then its neighbours. Spaces part names only if nothing else does."""
    separator = r"[:,\t]" if re.search(r"[,\t]|^[^:\n]*\w +\w[^:\n]*:", text, re.M) else r"[:\s]"
    borders: dict[str, list[str]] = {}
    for line in re.split(r"[;\r\n]", text):
        if line.count(":") > 1:
            raise FormatError(f"Give each region a line of its own, not {line[:40]!r}.")
        if names := [name for part in re.split(separator, line) if (name := part.strip())]:
            borders.setdefault(names[0], []).extend(names[1:])
    return borders


@brief
class Colouring(NamedTuple):
    """A map's colours.

    `probabilities` is (regions, colours). A region's `chosen` colour is None for a tie. `clashes`
    are the neighbours whose chosen colours are the same, against their factor's wish.
    """

    colours: tuple[str, ...]
    probabilities: Array
    chosen: dict[str, str | None]
    clashes: list[tuple[str, str]]


def read_colouring(model: Model, job: JobData, beliefs: Beliefs) -> Colouring:
    regions, colours = variables_in(job, model)
    if not colours:
        raise Mismatch
    probabilities = stacked(beliefs, regions, colours)
    chosen = {
        region: None if state is None else colours[state]
        for region, state in zip(regions, favourites(probabilities), strict=True)
    }

    def clash(border: AnyFactor) -> bool:
        one, other = map(chosen.get, border.scope)
        if one is None or one != other:
            return False
        return is_broken(border, dict.fromkeys(border.scope, colours.index(one)))

    borders = [f for f in model.factors if len(f.scope) == 2]
    clashes = [(border.scope[0], border.scope[1]) for border in borders if clash(border)]
    return Colouring(colours, probabilities, chosen, clashes)
