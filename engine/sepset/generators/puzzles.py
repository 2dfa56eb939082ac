"""Sudoku, 4×4 and 9×9: a variable per empty cell and an all-different factor per unit."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from sepset.builders import ltrip
from sepset.errors import FormatError, ModelError
from sepset.generators.jobs import PITCH, Beliefs, JobData, Mismatch, names_in, stacked, variable_of
from sepset.model import Cluster, ClusterGraph, Document, Json, Model, Point, Variable
from sepset.model.arguments import plain_arguments
from sepset.model.document import Positions
from sepset.templates import TEMPLATES
from sepset.text.reprs import brief

SURE = 0.99
"""Sum-product only approaches certainty, so a candidate this likely counts as the answer."""

_BLANKS = "0._?*xX·"
_SIZES = {16: 4, 81: 9}
# The boxes stand off centre, clear of the sepsets between rows and columns.
_FILES = (0, 2.1, 6.1)


@plain_arguments
def sudoku(puzzle: str | Sequence[Sequence[int | None]]) -> Document:
    """The puzzle's digits, row by row, with 0 or a dot for an empty cell.

    Givens, and the candidates that they rule out, are left out, so that the tables stay small.

    >>> sudoku("1... .2.. ..3. ...4").model.variable("r1c2").states
    ('3', '4')
    """
    if not isinstance(puzzle, str):
        puzzle = "\n".join(",".join(str(digit or 0) for digit in row) for row in puzzle)
    cells = _read_cells(puzzle)
    size = _SIZES[len(cells)]
    units = _units(size)
    variables = _open_cells(cells, units, size)
    scopes = {
        name: scope
        for name, unit in units.items()
        if len(scope := [variables[cell] for cell in unit if cell in variables]) > 1
    }
    factors = [TEMPLATES["all-different"].make(name, scope) for name, scope in scopes.items()]
    model = Model(variables.values(), factors)
    clusters = [Cluster(factor.name, factor.scope, (factor.name,)) for factor in factors]
    covered = {name for factor in factors for name in factor.scope}
    clusters += [Cluster(name, (name,)) for name in model.sizes if name not in covered]
    graph = replace(ltrip(model, clusters), name="LTRIP")
    run: Json = {"reduction": "max"}
    return Document(
        replace(model, graphs=(graph,)),
        f"Sudoku {size}×{size}",
        positions=_layout(size, variables, graph),
        extras={
            "job": {"kind": "sudoku", "puzzle": cells, "variables": [*model.sizes]},
            "view": {"tab": graph.name, "run": run, "others": [{"run": run}]},
        },
    )


def _read_cells(text: str) -> str:
    """The cells as one string, with dots. Spreadsheets leave cells empty, and some type dashes."""
    table = [re.split("[\t,;]", line) for line in text.splitlines() if re.search("[\t,;]", line)]
    square = all(len(row) == len(table) for row in table)
    attempts = [
        "".join(cell.strip(' "[]') or "." for row in table for cell in row) if square else "",
        re.sub(r"[\s,;|+=\-\[\]\"\ufeff\u2500-\u257f]", "", text),
        re.sub(r"[\s,;|]", "", text).replace("-", "."),
    ]
    cells = next((cells for cells in attempts if len(cells) in _SIZES), attempts[1])
    digits = "123456789"[: _SIZES.get(len(cells), 9)]
    if stranger := next((cell for cell in cells if cell not in digits + _BLANKS), None):
        raise FormatError(f"A cell is a digit up to {digits[-1]}, or 0 or a dot; not {stranger!r}.")
    if len(cells) not in _SIZES:
        raise FormatError(f"A Sudoku has 16 or 81 cells, but this has {len(cells)}.")
    return "".join(cell if cell in digits else "." for cell in cells)


def _units(size: int) -> dict[str, list[int]]:
    """The cells of each row, column and box, counted in reading order."""
    side = math.isqrt(size)
    units: dict[str, list[int]] = {}
    for kind in ("row", "box", "column"):
        for cell in range(size * size):
            row, column = divmod(cell, size)
            number = {"row": row, "column": column, "box": row // side * side + column // side}
            units.setdefault(f"{kind} {number[kind] + 1}", []).append(cell)
    return units


def _cell_name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"


def _open_cells(cells: str, units: Mapping[str, list[int]], size: int) -> dict[int, Variable]:
    candidates = {n: set("123456789"[:size]) for n, cell in enumerate(cells) if cell == "."}
    for name, unit in units.items():
        givens = [cells[cell] for cell in unit if cells[cell] != "."]
        if len(set(givens)) < len(givens):
            raise ModelError(f"There is more than one {max(givens, key=givens.count)} in {name}.")
        for cell in candidates.keys() & unit:
            candidates[cell] -= set(givens)
    for cell, digits in candidates.items():
        if not digits:
            raise ModelError(f"The puzzle has no solution: no digit fits {_cell_name(cell, size)}.")
    return {n: Variable(_cell_name(n, size), sorted(digits)) for n, digits in candidates.items()}


def _layout(size: int, variables: Mapping[int, Variable], graph: ClusterGraph) -> Positions:
    """The board, with rows to its right and columns below. Clusters stand in three files."""
    side = math.isqrt(size)

    def at(row: float, column: float) -> Point:
        return round(0.85 * PITCH * column), round(0.8 * PITCH * row)

    factors: dict[str, Point] = {}
    clusters: dict[str, Point] = {}
    for n in range(size):
        places = {
            "row": at(n - 0.4, size),
            "box": at(n // side * side + 0.6, n % side * side + 0.5),
            "column": at(size, n + 0.4),
        }
        # A band's boxes huddle and the stacks of columns part, so that edges' midpoints differ.
        band, within = (part - (side - 1) / 2 for part in divmod(n, side))
        levels = {"row": n, "box": n - within / side, "column": n + band * 2 / 3}
        for file, (kind, place) in zip(_FILES, places.items(), strict=True):
            if (name := f"{kind} {n + 1}") in graph.index:
                height = round(0.72 * PITCH * levels[kind])
                factors[name], clusters[name] = place, (file * PITCH, height)
    lone = [name for name in graph.index if name not in clusters]
    clusters |= {name: (n * PITCH, -PITCH) for n, name in enumerate(lone)}
    cells = {variable.name: at(*divmod(cell, size)) for cell, variable in variables.items()}
    return Positions(cells, factors, {graph.name: clusters})


class Square(NamedTuple):
    """A cell: its variable (None for a given), and the probability of each digit still possible."""

    variable: str | None
    candidates: dict[int, float]

    @property
    def digit(self) -> int | None:
        return next((digit for digit, p in self.candidates.items() if p >= SURE), None)


@brief
class Board(NamedTuple):
    size: int
    squares: Sequence[Square]
    """In reading order."""

    def status(self, finished: bool) -> Literal["solved", "contradiction", "stalled", "open"]:
        """`finished` says that no more messages are to come. A solution is checked by the rules."""
        if not all(square.candidates for square in self.squares):
            return "contradiction"
        digits = [square.digit for square in self.squares]
        units = _units(self.size).values()
        if all(len({digits[cell] for cell in unit} - {None}) == self.size for unit in units):
            return "solved"
        return "stalled" if finished else "open"


def read_sudoku(model: Model, job: JobData, beliefs: Beliefs) -> Board:
    cells = job.get("puzzle")
    if not isinstance(cells, str) or len(cells) not in _SIZES:
        raise Mismatch
    size = _SIZES[len(cells)]
    digits = set("123456789"[:size])
    names = iter(names_in(job, "variables"))

    def square(given: str) -> Square:
        if given in digits:
            return Square(None, {int(given): 1.0})
        variable = variable_of(model, next(names, ""))
        if not variable.states or not digits.issuperset(variable.states):
            raise Mismatch
        belief = stacked(beliefs, [variable.name], variable.states)[0].tolist()
        candidates = zip(variable.states, belief, strict=True)
        return Square(variable.name, {int(digit): p for digit, p in candidates if p > 0})

    return Board(size, [square(given) for given in cells])
