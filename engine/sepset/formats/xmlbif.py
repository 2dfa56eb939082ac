"""XMLBIF 0.3, where a table's child runs fastest, and 0.2, where it runs slowest."""

import re
from collections.abc import Iterator
from html import escape

from sepset.errors import FormatError
from sepset.formats.elements import Element, parse_xml
from sepset.formats.exporting import Spelling, conditional_tables
from sepset.formats.lines import AtLine
from sepset.formats.network import BayesianNetwork, unsupported
from sepset.formats.numbers import spell_rows
from sepset.formats.properties import declare_with_properties, position_property
from sepset.model import Document, Factor, Point, Variable

_TABLES = ("definition", "probability")
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def loads(text: str) -> Document:
    root = parse_xml(text, "bif", "network")
    contents, network = root.one("network") if root.tag == "bif" else root, BayesianNetwork()
    # Any other part may be where the tables are, and must not pass for a network without them.
    for part in contents.children:
        if part.tag != "variable" and part.children and not contents.all(*_TABLES):
            raise FormatError(f"Line {part.line}: Sepset can't read <{part.tag}>.")
    for element in contents.all("variable"):
        with AtLine(element.line):
            _declare(network, element)
    for element in contents.all(*_TABLES):
        with AtLine(element.line):
            old = element.tag == "probability" and root.attributes.get("version") != "0.3"
            _define(network, element, child_slowest=old)
    return network.document(contents.text_of("name"))


def _declare(network: BayesianNetwork, element: Element) -> None:
    name = element.one("name").text
    kind = element.attributes.get("type") or element.text_of("type") or "nature"
    if kind.lower() not in ("nature", "chance", "discrete"):
        raise unsupported(name, kind)
    states = [state.text for state in element.all("outcome", "value")]
    properties = [entry.text for entry in element.all("property")]
    declare_with_properties(network, name, states, properties)


def _define(network: BayesianNetwork, element: Element, *, child_slowest: bool) -> None:
    child = element.one("for").text
    for part in element.children:
        if part.tag not in ("for", "given", "table", "property"):
            raise FormatError(f"The table of {child!r} has <{part.tag}>, which Sepset can't read.")
    family = network.family(child, [parent.text for parent in element.all("given")])
    if not (text := element.text_of("table")):
        network.define(family, None)
        return
    with AtLine(element.one("table").line):
        words = text.replace(",", " ").split()
        network.define(family, family.table(words, child_slowest=child_slowest))


def dumps(document: Document) -> str:
    tables = conditional_tables(document.model, "XMLBIF")
    spelling = Spelling(document.model, _writable, _writable)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines.append(_element("NAME", document.name))
    for variable in document.model.variables:
        position = document.positions.in_network(variable.name)
        lines += _variable_lines(spelling.variables[variable.name], position)
    for table in tables:
        lines += _table_lines(table, spelling)
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])


def _variable_lines(variable: Variable, position: Point | None) -> Iterator[str]:
    yield '<VARIABLE TYPE="nature">'
    yield _element("NAME", variable.name)
    yield from (_element("OUTCOME", state) for state in variable.states)
    if variable.label:
        yield _element("PROPERTY", f"description = {variable.label}")
    if position:
        yield _element("PROPERTY", position_property(position))
    yield "</VARIABLE>"


def _table_lines(table: Factor, spelling: Spelling) -> Iterator[str]:
    *parents, child = spelling.scope(table)
    yield "<DEFINITION>"
    yield _element("FOR", child.name)
    yield from (_element("GIVEN", parent.name) for parent in parents)
    yield "  <TABLE>"
    yield from (f"    {row}" for row in spell_rows(table.values))
    yield "  </TABLE>"
    yield "</DEFINITION>"


def _element(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(_writable(text), quote=False)}</{tag}>"


def _writable(text: str) -> str:
    return _NOT_XML.sub(" ", text).strip() or "_"
