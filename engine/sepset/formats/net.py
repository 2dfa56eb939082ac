"""Hugin's NET. A table's child runs fastest, and then its last parent."""

import re
from itertools import pairwise

from sepset.document import Document
from sepset.errors import FormatError
from sepset.formats.blocks import Block, parse_blocks
from sepset.formats.lines import AtLine
from sepset.formats.network import Network, parse_point, state_names, unsupported

_POTENTIAL = re.compile(r"potential\s*\(\s*([^\s|()]++)\s*+(?:\|([^|()]*))?\)")
_BLOCKS = "a net, node or potential block"


def loads(text: str) -> Document:
    settings, blocks = _contents(parse_blocks(text, r"%[^\n]*"))
    # Hugin turned its y axis down in the version that dropped these settings.
    y_up = any(statement.startswith("HRUNTIME_") for _, statement in settings.statements)
    network = Network()
    for block in blocks:
        if not block.header.startswith("potential"):
            with AtLine(block.line):
                _declare(network, block, y_up=y_up)
    for block in blocks:
        if block.header.startswith("potential"):
            with AtLine(block.line):
                _define(network, block, settings)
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


def _parent_order(settings: Block, count: int) -> list[int]:
    """Slowest first. aGrUM ran the first parent fastest in 0.17, and had stopped by 1.4."""
    agrum = re.match(r"aGrUM (\d{1,3})\.(\d{1,3})", settings.text("software"))
    if not agrum or count < 2 or (version := (int(agrum[1]), int(agrum[2]))) >= (1, 4):
        return list(range(count))
    if version <= (0, 17):
        return list(reversed(range(count)))
    raise FormatError(
        f"It isn't known in which order {agrum[0]} wrote a table's parents. Save the network"
        " as BIF, or with a later aGrUM."
    )


def _declare(network: Network, block: Block, *, y_up: bool) -> None:
    match block.header.split():
        case ["node", name] | ["discrete", "node", name]:
            name = block.unquoted(name)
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
    network.declare(name, states, block.line, block.text("label"), position)


def _define(network: Network, block: Block, settings: Block) -> None:
    if not (header := _POTENTIAL.fullmatch(block.header)):
        raise block.unexpected(block.header, "potential (child | parents)")
    child = block.unquoted(header[1])
    parents = [block.unquoted(name) for name in (header[2] or "").replace(",", " ").split()]
    family = network.family(child, parents)
    if "data" not in block:
        expression = ", only an expression" if "model_data" in block else ""
        raise FormatError(f"The potential of {child!r} has no table of data{expression}.")
    order = [*_parent_order(settings, len(parents)), len(parents)]
    with block.at("data"):
        network.define(family, family.table(block.items("data"), order))
