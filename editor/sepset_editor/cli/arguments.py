"""The arguments that several subcommands share, and what they stand for."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sepset import FormatError, Options, SepsetError, formats
from sepset.builders import BUILDERS, join_graph, junction_tree
from sepset.builders.elimination import HEURISTICS
from sepset.examples import EXAMPLES, nearest, suggestion
from sepset.formats.files import contents
from sepset.formats.numbers import parse_number
from sepset.model import ClusterGraph, Document, Model, Observation
from sepset.passing.options import SCHEDULE_NAMES
from sepset_editor.cli.terminal import warn

_BYTES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


def add_file(parser: ArgumentParser, metavar: str = "FILE") -> None:
    readable = ", ".join(entry.extensions[0] for entry in formats.FORMATS if entry.readable)
    parser.add_argument(
        "file", metavar=metavar, help=f"a model, gzipped or not: {readable}; or an example's name"
    )
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a file that leaves a doubt").add_argument
    add("--encoding", metavar="NAME", help="its encoding, such as cp1251 or gbk")
    add(
        "--fastest-parent",
        choices=("first", "last"),
        help="the order of a table's rows, in XDSL or old NET from aGrUM",
    )


def is_example(name: str) -> bool:
    """A file of that name wins. A folder does not, as it could not be read."""
    return name in EXAMPLES and (os.path.isdir(name) or not os.path.lexists(name))


def opened(arguments: Namespace) -> Document:
    """The file's document. Whatever reading it mended or assumed is said, never silent."""
    name: str = arguments.file
    if is_example(name):
        if namesakes := sorted(path.name for path in Path().glob(f"{name}.*") if _is_model(path)):
            warn(f"This is the example {name!r}, not your file {namesakes[0]}.")
        return EXAMPLES[name].build()
    reading = formats.examine(
        _contents_or_advice(name),
        name,
        encoding=arguments.encoding,
        fastest_parent=arguments.fastest_parent,
    )
    for sentence in reading.remarks:
        warn(sentence)
    if reading.doubts_encoding:
        warn("If names look wrong, give the encoding with --encoding.")
    if reading.fastest_parent:
        other = "first" if reading.fastest_parent == "last" else "last"
        warn(f"For the other order, add --fastest-parent {other}.")
    return reading.document


def _is_model(path: Path) -> bool:
    endings = tuple(e for entry in formats.FORMATS if entry.readable for e in entry.extensions)
    return path.name.lower().removesuffix(".gz").endswith(endings)


def _contents_or_advice(name: str) -> bytes:
    try:
        return contents(name)
    except FormatError as error:
        is_bare = not os.path.dirname(name) and not os.path.lexists(name)
        if is_bare and ("." not in name or nearest(name)):
            raise FormatError(f"{error} {suggestion(name)}") from None
        raise


def add_target(parser: ArgumentParser) -> None:
    writable = ", ".join(entry.extensions[0] for entry in formats.FORMATS if entry.writable)
    parser.add_argument(
        "target", metavar="OUT", help=f"the file to write: {writable}; add .gz to compress it"
    )


def save_as_target(document: Document, arguments: Namespace) -> None:
    """And say what its format can't hold."""
    losses = formats.losses(document, arguments.target)
    formats.save(document, arguments.target)
    for sentence in losses:
        warn(sentence)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for a program to read")


def add_graph(parser: ArgumentParser, default: str) -> None:
    add = parser.add_argument_group("graph").add_argument
    add(
        "--graph",
        metavar="NAME",
        help=f"a graph in the file, or {', '.join(BUILDERS)} (default: {default})",
    )
    add(
        "--bound", type=int, metavar="N", help="build a join graph with up to N variables a cluster"
    )
    add(
        "--eliminate",
        metavar="ORDER",
        help=f"build a junction tree by {', '.join(HEURISTICS)}, or an order such as A,B,C",
    )


def variables_named(model: Model, text: str) -> list[str]:
    """Names with commas between, unless the whole is one variable's."""
    names = [text] if text in model.sizes else map(str.strip, text.split(","))
    return [name for name in names if name]


def chosen_graph(model: Model, arguments: Namespace) -> ClusterGraph | str | None:
    """The graph asked for, or just its builder's name if no argument tunes it."""
    name: str | None = arguments.graph
    drawn = [graph.name for graph in model.graphs]
    if name is not None and name not in (*drawn, *BUILDERS):
        raise SepsetError(f"There is no graph {name!r}. Try {', '.join([*drawn, *BUILDERS])}.")
    bound, order = arguments.bound, arguments.eliminate
    if bound is not None:
        if name in drawn or name not in (None, "join-graph") or order is not None:
            raise SepsetError("--bound is only for building a join-graph.")
        return join_graph(model, bound)
    if order is not None:
        if name in drawn or name not in (None, "junction-tree"):
            raise SepsetError("--eliminate is only for building a junction-tree.")
        return junction_tree(model, order if order in HEURISTICS else variables_named(model, order))
    return model.graph(name) if name is not None and name in drawn else name


def built(model: Model, graph: ClusterGraph | str) -> ClusterGraph:
    return BUILDERS[graph].build(model) if isinstance(graph, str) else graph


def add_evidence(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("evidence, which overrides the file's").add_argument
    add(
        "-e",
        dest="observations",
        metavar="VAR=STATE",
        action="append",
        default=[],
        help="observe a state, or a continuous variable's value; repeat for more",
    )
    add("--evidence", metavar="FILE", type=Path, help="a UAI evidence file")


def observed_model(arguments: Namespace) -> Model:
    return observed(opened(arguments).model, arguments)


def observed(model: Model, arguments: Namespace) -> Model:
    """The model under its own evidence, then the evidence file's, then each -e."""
    given: dict[str, Observation] = {}
    for name, observation in (_observation(model, text) for text in arguments.observations):
        if given.setdefault(name, observation) != observation:
            raise SepsetError(f"-e observes {name!r} as both {given[name]!r} and {observation!r}.")
    path = arguments.evidence
    in_file = formats.read_evidence(contents(path), model, warn) if path else {}
    return model.observe(in_file | given)


def _observation(model: Model, text: str) -> tuple[str, Observation]:
    name, sign, value = text.partition("=")
    if not sign:
        raise SepsetError(f"-e takes VAR=STATE, but {text!r} has no '='.")
    variable = model.variable(name if name in model.sizes else name.strip())
    if not variable.continuous:
        return variable.name, value if value in variable.states else value.strip()
    try:
        return variable.name, parse_number(value)
    except FormatError as error:
        raise SepsetError(f"{variable.name!r} is continuous. {error}") from None


def add_run(parser: ArgumentParser) -> None:
    add, usual = parser.add_argument_group("message passing").add_argument, Options()
    add(
        "--schedule",
        choices=SCHEDULE_NAMES,
        metavar="NAME",
        default=usual.schedule,
        help="the order of messages: %(choices)s (default: %(default)s)",
    )
    add_numbers(
        add,
        ("--damping", "D", usual.damping, "the old message's weight, from 0 to below 1"),
        ("--tolerance", "T", usual.tolerance, "the residual at which a run has converged"),
        ("--max-sweeps", "N", usual.max_sweeps, "the sweeps after which a run gives up"),
        ("--seed", "N", usual.seed, "the seed of the random schedule"),
        ("--seconds", "S", usual.seconds, "the time that an exact answer may be expected to take"),
    )
    add_memory(add)


def add_numbers(add: Callable[..., object], *flags: tuple[str, str, float, str]) -> None:
    for flag, metavar, default, purpose in flags:
        explained = f"{purpose} (default: {default:g})"
        add(flag, metavar=metavar, type=type(default), default=default, help=explained)


def add_memory(add: Callable[..., object]) -> None:
    add(
        "--memory",
        metavar="SIZE",
        type=_size_in_bytes,
        default=Options.memory,
        help=f"the memory budget, such as 500MB (default: {Options.memory / 1e9:g}GB)",
    )


def run_options(arguments: Namespace) -> dict[str, Any]:
    """Those of `Options` that this command has flags for."""
    return {name: value for name, value in vars(arguments).items() if name in vars(Options())}


def _size_in_bytes(text: str) -> int:
    """A unit is required: a bare 8 is as likely to mean gigabytes as bytes."""
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?=[a-z])([kmgt]?)b?", text.strip().lower())
    if not size:
        raise ArgumentTypeError(f"{text!r} is not a size with a unit, such as 500MB or 8GB")
    return round(float(size[1]) * _BYTES[size[2]])
