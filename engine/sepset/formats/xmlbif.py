"""XMLBIF 0.3, where a table's child runs fastest, and 0.2, where it runs slowest."""

from sepset.document import Document
from sepset.errors import FormatError
from sepset.formats.elements import Element, parse_xml
from sepset.formats.lines import AtLine
from sepset.formats.network import Network, unsupported
from sepset.formats.properties import declare_with_properties


def loads(text: str) -> Document:
    root = parse_xml(text, "bif")
    contents, network = root.one("network"), Network()
    for element in contents.all("variable"):
        with AtLine(element.line):
            _declare(network, element)
    for element in contents.all("definition", "probability"):
        with AtLine(element.line):
            old = element.tag == "probability" and root.attributes.get("version") != "0.3"
            _define(network, element, child_slowest=old)
    return network.document(contents.text_of("name"))


def _declare(network: Network, element: Element) -> None:
    name = element.one("name").text
    kind = element.attributes.get("type") or element.text_of("type") or "nature"
    if kind.lower() not in ("nature", "chance", "discrete"):
        raise unsupported(name, kind)
    states = [state.text for state in element.all("outcome", "value")]
    properties = [entry.text for entry in element.all("property")]
    declare_with_properties(network, name, states, element.line, properties)


def _define(network: Network, element: Element, *, child_slowest: bool) -> None:
    child = element.one("for").text
    for part in element.children:
        if part.tag not in ("for", "given", "table", "property"):
            raise FormatError(f"The table of {child!r} has <{part.tag}>, which Sepset can't read.")
    family = network.family(child, [parent.text for parent in element.all("given")])
    table = element.one("table")
    with AtLine(table.line):
        read = family.table_with_child_slowest if child_slowest else family.table
        network.define(family, read(table.text.replace(",", " ").split()))
