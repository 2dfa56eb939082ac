"""Reading the native file, which people also write by hand."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from sepset import limits
from sepset.errors import FormatError, SepsetError
from sepset.factor import Recipe
from sepset.formats.lines import excerpt
from sepset.formats.native.schema import CARDS, TOP_KEYS, VERSIONS, Fields, likely_meant
from sepset.formats.numbers import TINY_EXPONENT, without_underflow
from sepset.model import (
    AnyFactor,
    Cluster,
    ClusterGraph,
    Document,
    Edge,
    Factor,
    Json,
    Likelihood,
    Model,
    Observation,
    Point,
    RuledOut,
    Variable,
)
from sepset.model.document import Positions
from sepset.model.kinds import KINDS
from sepset.model.names import require_distinct

_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}'))


def loads(text: str) -> Document:
    """The document in a native file's text."""
    # Counted in the text, since parsing a million variables takes seconds.
    declared = max(text.count('"states":'), text.count('"continuous":'))
    limits.require_within(limits.MAX_VARIABLES, declared, "The file", "variables")
    file = Fields(_parsed(text), "The file")
    _require_known_version(file)
    extras = _extras(file)
    variables = list(file.parts("variables", "Variable"))
    limits.require_within(limits.MAX_VARIABLES, len(variables), "The file", "variables")
    factors = list(file.parts("factors", "Factor"))
    graphs = list(file.parts("graphs", "Graph"))
    evidence = file.part("evidence")
    model = Model(
        map(_variable, variables),
        _factors(factors),
        {name: _observation(evidence, name) for name in evidence.values},
        map(_graph, graphs),
    )
    clusters = {graph.text("name"): _positions(_clusters(graph)) for graph in graphs}
    placed = {name: points for name, points in clusters.items() if points}
    cards = file.part(CARDS)
    points = {name: _position(cards, name) for name in cards.values if name in model.sizes}
    positions = Positions(_positions(variables), _positions(factors), placed, points)
    name = file.text("name", Document.name)
    return Document(model, name, file.text("notes", ""), positions, extras)


def _parsed(text: str) -> object:
    # In a browser, the parser would overflow the stack before Python noticed its depth.
    limits.require_nesting_within_limit(_depth(text) - 1)
    parse_float = without_underflow if TINY_EXPONENT.search(text) else float
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=parse_float)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"Line {error.lineno}, column {error.colno} is not valid JSON. {_slip(error)}"
        ) from None
    except SepsetError:
        raise
    except ValueError:
        raise FormatError("The file has a number with thousands of digits.") from None


def _depth(text: str) -> int:
    """How deeply lists and objects are nested.

    >>> _depth('{"a": [[1], "[[["]}')
    3
    """
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_MARKS), np.uint8)
    brackets = marks[~np.logical_xor.accumulate(marks == ord('"'))]
    opens, closes = (np.isin(brackets, list(pair)).view(np.int8) for pair in (b"[{", b"]}"))
    return int(np.cumsum(opens - closes, dtype=np.int32).max(initial=0))


def _slip(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if re.match(r",\s*[\]}]", before[-1:] + after) or re.match(r",\s*[\]}]", after):
        return "Remove the comma before the closing bracket."
    if after.startswith(("//", "/*", "#")):
        return 'JSON has no comments. Put them in "notes".'
    if after.startswith("```"):
        return "Remove the lines of backticks around it."
    if after.startswith(("'", "“", "‘")):
        return 'Text goes in straight double quotes: ".'
    nearby = excerpt(before[-15:] + after[:25])
    return f"{error.msg.removesuffix(' at')}, near {nearby}."


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        owner = f"The entry {fields['name']!r}" if "name" in fields else "An object in the file"
        require_distinct([key for key, _ in pairs], owner, "key")
    return fields


def _require_known_version(file: Fields) -> None:
    if file.values.get("format") != "sepset":
        raise FormatError('This is not a Sepset file: it has no "format": "sepset".')
    if "version" not in file:
        raise FormatError(f'The file has no "version". Add "version": {VERSIONS[0]}.')
    if (version := file.number("version")) not in VERSIONS:
        raise FormatError(
            f"The file is in version {version:.15g} of the format, and this Sepset reads"
            f" up to version {VERSIONS[-1]}."
        )


def _extras(file: Fields) -> dict[str, Json]:
    """Other programs' keys are welcome, but a misspelt "evidence" would change every answer."""
    extras = {key: value for key, value in file.values.items() if key not in (*TOP_KEYS, CARDS)}
    absent = [key for key in TOP_KEYS if key not in file.values]
    for key, value in extras.items():
        if meant := likely_meant(key, absent):
            raise FormatError(f'The file has the unknown key "{key}". Did you mean "{meant}"?')
        _require_writable(key, value)
    return extras


def _require_writable(key: str, value: Json) -> None:
    try:
        json.dumps(value, allow_nan=False)
    except ValueError:
        raise FormatError(f'"{key}" has a value that is infinite or not a number.') from None


def _variable(fields: Fields) -> Variable:
    fields.allow("name", "states", "continuous", "label", "position")
    continuous = fields.flag("continuous")
    states = fields.names("states", [] if continuous else None)
    if continuous and states:
        raise FormatError(f"{fields.owner} is continuous, so it can't have states.")
    label = fields.text("label", "")
    return Variable(fields.text("name"), states, continuous=continuous, label=label)


def _factors(entries: list[Fields]) -> Iterator[AnyFactor]:
    """A factor with a `shared` name and no numbers has those of the first with that name."""
    firsts: dict[str | None, AnyFactor] = {}
    for fields in entries:
        first = firsts.get(fields.text("shared")) if "shared" in fields else None
        yield (factor := _factor(fields, first))
        firsts.setdefault(factor.shared, factor)


def _factor(fields: Fields, first: AnyFactor | None) -> AnyFactor:
    # A table, unless it has the arrays of a later kind.
    present = [kind for kind in KINDS if any(key in fields for key in kind.array_keys)]
    kind: Any = present[-1] if present else type(first) if first else KINDS[0]
    keys = (*kind.array_keys, *kind.number_keys, *kind.text_keys)
    fields.allow("name", "scope", *keys, "recipe", "position")
    name, scope = fields.text("name"), fields.names("scope")
    if kind is Factor:
        limits.require_within(limits.MAX_SCOPE, len(scope), fields.owner, "variables")
    recipe = _recipe(fields.part("recipe")) if "recipe" in fields else None
    numbers = {key: fields.number(key) for key in kind.number_keys if key in fields}
    texts = {key: fields.text(key) for key in kind.text_keys if key in fields}
    given = [key for key in kind.array_keys if key in fields or key not in kind.optional_keys]
    arrays = first.arrays().values() if first and not present else map(fields.array, given)
    factor: AnyFactor = kind(name, scope, *arrays, **numbers, **texts, recipe=recipe)
    return factor


def _recipe(fields: Fields) -> Recipe:
    fields.allow("template", "parameters")
    parameters = fields.part("parameters")
    return Recipe(fields.text("template"), {k: parameters.number(k) for k in parameters.values})


def _observation(evidence: Fields, name: str) -> Observation:
    value = evidence.values[name]
    if isinstance(value, str):
        return value
    if type(value) in (int, float):
        return evidence.number(name)
    if not isinstance(value, dict) or len(value) != 1:
        raise evidence.mistyped(
            name, 'a state in quotes, a number, {"ruled_out": [...]} or {"likelihood": [...]}'
        )
    fields = Fields(value, f"The evidence on {name!r}")
    fields.allow("ruled_out", "likelihood")
    if "ruled_out" in value:
        return RuledOut(fields.names("ruled_out"))
    return Likelihood(fields.numbers("likelihood"))


def _graph(fields: Fields) -> ClusterGraph:
    fields.allow("name", "clusters", "edges")
    edges = fields.parts("edges", f"{fields.owner}: edge")
    return ClusterGraph(fields.text("name"), map(_cluster, _clusters(fields)), map(_edge, edges))


def _clusters(graph: Fields) -> list[Fields]:
    return list(graph.parts("clusters", f"{graph.owner}: cluster"))


def _cluster(fields: Fields) -> Cluster:
    fields.allow("name", "scope", "factors", "position")
    return Cluster(fields.text("name"), fields.names("scope"), fields.names("factors", []))


def _edge(fields: Fields) -> Edge:
    fields.allow("between", "sepset")
    ends = fields.names("between")
    if len(ends) != 2:
        raise fields.mistyped("between", "the names of two clusters")
    return Edge((ends[0], ends[1]), fields.names("sepset"))


def _positions(nodes: list[Fields]) -> dict[str, Point]:
    return {node.text("name"): _position(node) for node in nodes if "position" in node}


def _position(node: Fields, key: str = "position") -> Point:
    point = node.numbers(key)
    if len(point) != 2:
        raise node.mistyped(key, "two numbers, [x, y]")
    return point[0], point[1]
