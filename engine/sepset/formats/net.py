"""Hugin's NET. A table's child runs fastest, and then its last parent."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sepset.errors import FormatError
from sepset.formats.blocks import Block, parse_blocks
from sepset.formats.exporting import Spelling, conditional_tables, identifier
from sepset.formats.lines import AtLine
from sepset.formats.network import BayesianNetwork, parse_point, state_names, unsupported
from sepset.formats.numbers import spell_rows
from sepset.model import Array, Document, Factor, Point, Variable
from sepset.text.markup import plain

_POTENTIAL = re.compile(r"potential\s*\(([^|()]++)(?:\|([^|()]*))?\)")
_KEYWORDS = re.compile(
    "net|class|node|discrete|continuous|decision|utility|function|instance|temporal|potential"
    "|data|states|label|position|normal"
)
_BLOCKS = "a net, node or potential block"


def loads(text: str) -> Document:
    settings, blocks = _contents(parse_blocks(text, r"%[^\n]*"))
    # Hugin turned its y axis down in the version that dropped these settings.
    y_up = any(statement.startswith("HRUNTIME_") for _, statement in settings.statements)
    network = BayesianNetwork()
    for block in blocks:
        if not block.header.startswith("potential"):
            with AtLine(block.line):
                _declare(network, block, y_up=y_up)
    for block in blocks:
        if block.header.startswith("potential"):
            with AtLine(block.line):
                _define(network, block)
    network.mention_if_cut_short()
    title = settings.text("label") or settings.text("name")
    return network.document(title, settings.text("HR_Desc"))


def _contents(file: Block) -> tuple[Block, list[Block]]:
    """The block with the network's settings, and the blocks of its nodes and potentials."""
    file.require_no_statements(_BLOCKS)
    classes = [block for block in file.children if block.header.split()[:1] == ["class"]]
    if not classes:
        settings = next((block for block in file.children if block.header == "net"), file)
        return settings, [block for block in file.children if block is not settings]
    [only, *_] = classes
    if len(file.children) > 1 or any(text.startswith("instance ") for _, text in only.statements):
        raise FormatError(
            f"Line {only.line}: The network is made of several classes. Save it from Hugin as one"
            " flat network."
        )
    return only, only.children


def _declare(network: BayesianNetwork, block: Block, *, y_up: bool) -> None:
    match block.header.split():
        case ["node", *words] | ["discrete", "node", *words] if words:
            name = block.unquoted(" ".join(words))
        case ["instance" as kind, name, *_] | [kind, "node", name]:
            raise unsupported(block.unquoted(name), kind)
        case [*_, "decision" | "utility" | "function" as kind, name]:
            raise unsupported(block.unquoted(name), kind)
        case _:
            raise block.unexpected(block.header, _BLOCKS)
    labels, values = block.items("states"), block.items("state_values")
    if block.text("subtype") == "interval":
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    with block.at("position"):
        position = parse_point(block.items("position"))
    if position and y_up:
        position = position[0], 0 - position[1]
    states = labels if all(labels) else state_names(len(labels), [values])
    network.declare(name, states, block.text("label"), position)


def _define(network: BayesianNetwork, block: Block) -> None:
    if not (header := _POTENTIAL.fullmatch(block.header)):
        raise block.unexpected(block.header, "potential (child | parents)")
    child = block.unquoted(" ".join(header[1].split()))
    parents = [block.unquoted(name) for name in (header[2] or "").replace(",", " ").split()]
    family = network.family(child, network.names_in(parents))
    with block.at("data"):
        words = block.items("data")
        if not words and block.items("model_data"):
            raise FormatError(f"The potential of {child!r} has no data, only an expression.")
        network.define(family, family.table(words) if words else None)


def dumps(document: Document) -> str:
    tables = conditional_tables(document.model, "NET")
    spelling = Spelling(document.model, lambda name: identifier(name, _KEYWORDS), _writable)
    lines = ["net", "{", "  node_size = (80 40);", f"  name = {_string(document.name)};"]
    if document.notes:
        lines.append(f"  HR_Desc = {_string(plain(document.notes))};")
    lines.append("}")
    for variable in document.model.variables:
        position = document.positions.in_network(variable.name)
        label = variable.label or variable.name
        lines += _node_lines(spelling.variables[variable.name], label, position)
    for table in tables:
        lines += _potential_lines(table, spelling)
    return "\n".join([*lines, ""])


def _node_lines(variable: Variable, label: str, position: Point | None) -> Iterator[str]:
    yield f"node {variable.name}"
    yield "{"
    yield f"  label = {_string(label)};"
    if position:
        yield f"  position = ({round(position[0])} {round(position[1])});"
    yield f"  states = ({' '.join(map(_string, variable.states))});"
    yield "}"


def _potential_lines(table: Factor, spelling: Spelling) -> Iterator[str]:
    *parents, child = (variable.name for variable in spelling.scope(table))
    yield f"potential ({child} | {' '.join(parents)})" if parents else f"potential ({child})"
    yield "{"
    yield f"  data = {_nested(table.values)};"
    yield "}"


def _nested(table: Array) -> str:
    """A pair of parentheses for each axis, and a line for each row."""
    groups = [f"({row})" for row in spell_rows(table)]
    for size in reversed(table.shape[:-1]):
        starts = range(0, len(groups), size)
        groups = ["(" + "\n    ".join(groups[start : start + size]) + ")" for start in starts]
    return groups[0]


def _string(text: str) -> str:
    return '"' + _writable(text).replace("\\", "\\\\").replace("\n", "\\n") + '"'


def _writable(text: str) -> str:
    """Not every reader knows an escape for the quotation mark."""
    return re.sub(r"\r\n?", "\n", text).replace("\0", " ").replace('"', "'") or "_"
