"""A run's messages as CSV, one to a row. docs/checking.md describes the columns."""

import io
import math
import re
from collections.abc import Generator, Iterator, Sequence
from functools import cache
from reprlib import repr as quoted
from typing import NamedTuple

from sepset.errors import FormatError, SepsetError
from sepset.explain.derivation import free_scope
from sepset.explain.figures import Figures, Rounding, figures_of, write_exp
from sepset.explain.terms import shares
from sepset.model import ClusterGraph, Gaussian, Model, Potential
from sepset.text import write_real
from sepset.text.sheets import NumberedRow, csv_lines, headed_rows, is_remark, text_cell
from sepset.text.wording import braced
from sepset.trace import Trace

_HEADINGS = {
    "from": re.compile(r"from|source|src|sender"),
    "to": re.compile(r"to|target|dst|dest|destination|receiver|recipient"),
    "sweep": re.compile(r"sweep|round|iteration|iter"),
    "variables": re.compile(r"variables?|sepset|scope"),
    "value": re.compile(r"(values?|[vp])[\s_]*\d{0,9}"),
    "log": re.compile(r"(log|ln)[\s_]*(values?|[vp])?[\s_]*\d{0,9}"),
}
_OPENING = 1 << 16


class Logged(NamedTuple):
    """A message from the `line` of a file. Clusters are given by position.

    The `figures` are a table's logs, or a Gaussian's K and then h. They may be too few or many.
    """

    line: int
    sweep: str
    source: int
    target: int
    scope: tuple[str, ...]
    figures: Figures

    @property
    def way(self) -> tuple[int, int]:
        return self.source, self.target


def log_lines(trace: Trace) -> Iterator[str]:
    """Every message that the trace holds, normalised, a line at a time."""
    names = [text_cell(cluster.name) for cluster in trace.graph.clusters]
    width = max((_width(trace.model, edge.sepset) for edge in trace.graph.edges), default=1)
    values = (f"value {column}" for column in range(1, width + 1))
    yield csv_lines([["message", "sweep", "from", "to", "variables", *values]])
    for number in range(max(trace.first, 1), trace.length + 1):
        sent, message = trace.sent(number), trace.message(number)
        ends, scope = (names[sent.source], names[sent.target]), text_cell(" ".join(message.scope))
        yield csv_lines([[str(number), str(sent.sweep), *ends, scope, *_written(message)]])


def _width(model: Model, sepset: Sequence[str]) -> int:
    scope = free_scope(model, sepset)
    if model.continuous.isdisjoint(scope):
        return math.prod([model.sizes[name] for name in scope])
    return len(scope) * (len(scope) + 1)


def _written(message: Potential) -> list[str]:
    if isinstance(message, Gaussian) and message.scope:
        return [write_real(value) for value in (*message.precision.flat, *message.shift)]
    return [write_exp(log, 15) for log in shares(message).tolist()]


def is_log(data: bytes) -> bool:
    """Whether its opening lines have a log's header."""
    from sepset.formats.decoding import decode
    from sepset.formats.unpacking import unzipped

    try:
        _table(decode(unzipped(data)).text[:_OPENING].rpartition("\n")[0])
    except FormatError:
        return False
    return True


def reading_log(
    data: bytes, model: Model, graph: ClusterGraph
) -> Generator[None, None, list[Logged]]:
    """The messages of a log, in its order, as messages on this graph."""
    from sepset.formats.decoding import decode
    from sepset.formats.unpacking import unzipped

    columns, rows = _table(decode(unzipped(data)).text)
    rounding = Rounding({text for _, row in rows for text in columns.numbers(row)})
    real, log = cache(rounding.real), cache(rounding.logged if columns.are_logs else rounding.log)
    messages = []
    for line, row in rows:
        try:
            source, target = (_position(graph, columns.cell(row, end)) for end in ("from", "to"))
            scope = _scope(model, graph, source, target, columns.cell(row, "variables"))
            continuous = not model.continuous.isdisjoint(scope)
            read = real if continuous else log
            figures = figures_of([read(text) for text in columns.numbers(row)])
        except SepsetError as error:
            raise FormatError(f"Line {line:,}: {error}") from None
        messages.append(Logged(line, columns.cell(row, "sweep"), source, target, scope, figures))
        yield
    if not messages:
        raise FormatError("The log has a header, but no messages.")
    return messages


class _Columns:
    """The values are in the columns named for them, and run on into any unnamed ones."""

    def __init__(self, header: list[str]) -> None:
        kinds = [
            next((kind for kind, form in _HEADINGS.items() if form.fullmatch(text.lower())), text)
            for text in header
        ]
        self._places = {kind: kinds.index(kind) for kind in _HEADINGS if kind in kinds}
        self.are_logs = "value" not in self._places
        wanted = "log" if self.are_logs else "value"
        self.is_complete = {"from", "to", wanted} <= self._places.keys()
        named = [place for place, kind in enumerate(kinds) if kind == wanted]
        self._named = sorted(named, key=lambda n: int(re.sub(r"\D", "", header[n]) or 0))
        after = max(named, default=0) + 1
        others = (n for n in range(after, len(kinds)) if kinds[n] not in ("", "..."))
        self._unnamed = slice(after, next(others, None))

    def cell(self, row: list[str], kind: str) -> str:
        place = self._places.get(kind, len(row))
        return row[place] if place < len(row) else ""

    def numbers(self, row: list[str]) -> list[str]:
        texts = [row[place] if place < len(row) else "" for place in self._named]
        texts += row[self._unnamed]
        if texts[0].startswith("["):
            # A list or an array, as Python prints it.
            return re.findall(r"[^\s,\[\]]+", " ".join(texts))
        while texts and not texts[-1]:
            texts.pop()
        return texts


def _table(text: str) -> tuple[_Columns, list[NumberedRow]]:
    sheet = headed_rows(io.StringIO(text), lambda header: _Columns(header).is_complete)
    if sheet is None:
        raise FormatError("A message log needs a header line, such as: from,to,values")
    rows = ((line, [cell.strip() for cell in row]) for line, row in sheet.rows)
    kept = [(line, row) for line, row in rows if row != sheet.header and not is_remark(row)]
    return _Columns(sheet.header), kept


def _position(graph: ClusterGraph, cell: str) -> int:
    for name in (cell.removeprefix("'"), cell):
        if name in graph.index:
            return graph.index[name]
    for name, position in graph.index.items():
        if name.strip() == cell.removeprefix("'").strip():
            return position
    raise FormatError(f"The graph has no node {quoted(cell)}. It has {braced(list(graph.index))}.")


def _scope(
    model: Model, graph: ClusterGraph, source: int, target: int, cell: str
) -> tuple[str, ...]:
    """The sepset, in the order of the `variables` cell."""
    one, other = graph.clusters[source].name, graph.clusters[target].name
    edge = graph.edge(one, other)
    if edge is None:
        raise FormatError(f"No edge joins {one!r} to {other!r}.")
    sepset = free_scope(model, edge.sepset)
    cell = cell.removeprefix("'").strip()
    if cell in ("", " ".join(sepset).strip()):
        return sepset
    stated = tuple(re.split(r"[\s,;]+", cell))
    if sorted(stated) != sorted(sepset):
        raise FormatError(
            f"The edge from {one!r} to {other!r} carries {braced(sepset)}, not {quoted(cell)}."
        )
    return stated
