"""Writing the native file: one item a line, so that it is easy to read and to diff."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from sepset.formats.exporting import borrowing
from sepset.formats.native.schema import CARDS, TOP_KEYS, likely_meant
from sepset.formats.numbers import spell_list, spell_numbers
from sepset.model import (
    AnyFactor,
    Array,
    Cluster,
    ClusterGraph,
    Document,
    Edge,
    Likelihood,
    Observation,
    Point,
    RuledOut,
    Variable,
)

Spellable: TypeAlias = Variable | AnyFactor | Cluster | Edge

_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class _Spelt(NamedTuple):
    text: str
    point: Point | None
    position: str


# The editor saves after every edit, and an edit leaves most items as they were. So the text of
# the last document's items is kept, and only new items are spelt.
_last_spelt: dict[tuple[Spellable, bool], _Spelt] = {}
_last_lines: dict[bytes, str] = {}
_VALUES_PER_LINE = 1000


def dumps(document: Document) -> str:
    """The text of a native file, from which `loads` gives the same document, bit for bit."""
    global _last_spelt
    model, positions = document.model, document.positions
    borrowers = borrowing(model.factors)
    lines = _Lines(_last_spelt, borrowers)
    graphs = [_graph(g, positions.clusters.get(g.name, {}), lines) for g in model.graphs]
    evidence = [f"{_json(name)}: {_observation(seen)}" for name, seen in model.evidence.items()]
    fields = {
        "format": '"sepset"',
        "version": str(max([2 if borrowers else 1, *{factor.version for factor in model.factors}])),
        "name": _json(document.name),
        "notes": _json(document.notes),
        "variables": _block("[]", lines.placed(model.variables, positions.variables), 1),
        "factors": _block("[]", lines.placed(model.factors, positions.factors), 1),
        "evidence": _block("{}", evidence, 1),
        "graphs": _block("[]", graphs, 1),
    }
    _last_spelt = lines.spelt
    extras = {key: _json(value) for key, value in document.extras.items() if key not in TOP_KEYS}
    if cards := _cards(model.sizes, positions.cards):
        extras = {CARDS: _block("{}", cards, 1)} | extras
    # An extra would be taken for a misspelling if the key that it resembles were left out.
    needed = {likely_meant(extra, [key]) for extra in extras for key in TOP_KEYS}
    blanks = {"name": _json(Document.name), "notes": '""', "evidence": "{}", "graphs": "[]"}
    kept = {key: text for key, text in fields.items() if text != blanks.get(key) or key in needed}
    return _block("{}", [f"{_json(key)}: {text}" for key, text in (kept | extras).items()], 0, "\n")


class _Lines:
    """Items' lines, reusing the `earlier` text of any that it has."""

    def __init__(
        self, earlier: Mapping[tuple[Spellable, bool], _Spelt], borrowers: set[AnyFactor]
    ) -> None:
        self.earlier, self.borrowers = earlier, borrowers
        self.spelt: dict[tuple[Spellable, bool], _Spelt] = {}

    def line(self, item: Spellable, point: Point | None = None) -> str:
        key = item, item in self.borrowers
        spelt = self.earlier.get(key)
        if spelt is None or spelt.point is not point:
            spelt = _Spelt(spelt.text if spelt else _item(*key), point, _position(point))
        self.spelt[key] = spelt
        return f"{{{spelt.text}{spelt.position}}}"

    def placed(
        self, nodes: Iterable[Variable | AnyFactor | Cluster], points: Mapping[str, Point]
    ) -> list[str]:
        return [self.line(node, points.get(node.name)) for node in nodes]


def _position(point: Point | None) -> str:
    """JSON can't spell one that isn't finite, and it is not worth the whole file."""
    if point is None or not all(map(math.isfinite, point)):
        return ""
    return f', "position": [{spell_numbers(point, ", ")}]'


def _cards(names: Iterable[str], points: Mapping[str, Point]) -> list[str]:
    placed = ((name, points[name]) for name in names if name in points)
    return [_card(name, *at) for name, at in placed if all(map(math.isfinite, at))]


@lru_cache(maxsize=1 << 12)
def _card(name: str, x: float, y: float) -> str:
    return f"{_json(name)}: [{spell_numbers((x, y), ', ')}]"


def _graph(graph: ClusterGraph, points: Mapping[str, Point], lines: _Lines) -> str:
    clusters = _block("[]", lines.placed(graph.clusters, points), 3)
    edges = _block("[]", [lines.line(edge) for edge in graph.edges], 3)
    fields = [f'"name": {_json(graph.name)}', f'"clusters": {clusters}', f'"edges": {edges}']
    return _block("{}", fields, 2)


def _block(brackets: str, lines: list[str], depth: int, end: str = "") -> str:
    if not lines:
        return brackets
    margin = "\n" + "  " * depth
    return f"{brackets[0]}{margin}  {f',{margin}  '.join(lines)}{margin}{brackets[1]}{end}"


def _item(item: Spellable, borrows: bool) -> str:
    """An item's keys and values, without its position or braces."""
    if isinstance(item, Cluster | Edge):
        return _pairs(**item._asdict())
    if isinstance(item, Variable):
        return _pairs(
            name=item.name,
            label=item.label or None,
            states=item.states or None,
            continuous=item.continuous or None,
        )
    texts = {key: getattr(item, key) for key in item.text_keys}
    recipe = item.recipe and item.recipe._asdict()
    numbers = {key: getattr(item, key) for key in item.number_keys}
    arrays = {} if borrows else item.arrays()
    return ", ".join(
        [
            _pairs(name=item.name, scope=item.scope, **texts, recipe=recipe),
            *(f'"{key}": {_array(array)}' for key, array in arrays.items()),
            *(f'"{key}": {spell_numbers([number])}' for key, number in numbers.items() if number),
        ]
    )


def _array(values: Array) -> str:
    """A large table takes several lines, so that changing a cell changes only one of them."""
    global _last_lines
    if values.ndim == 2 or values.size <= _VALUES_PER_LINE:
        return spell_list(values)
    parts = np.split(values, range(_VALUES_PER_LINE, values.size, _VALUES_PER_LINE))
    keys = [part.tobytes() for part in parts]
    _last_lines = {
        key: _last_lines.get(key) or spell_numbers(part.tolist(), ", ")
        for key, part in zip(keys, parts, strict=True)
    }
    return _block("[]", [_last_lines[key] for key in keys], 2)


def _observation(observation: Observation) -> str:
    match observation:
        case RuledOut(states):
            return _json({"ruled_out": states})
        case Likelihood(weights):
            return f'{{"likelihood": {spell_list(weights)}}}'
    return _json(observation if isinstance(observation, str) else float(observation))


def _pairs(**fields: object) -> str:
    return _json({key: value for key, value in fields.items() if value is not None})[1:-1]
