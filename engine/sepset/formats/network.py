"""Assembling a Bayesian network from a file, whatever its syntax."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from sepset.errors import FormatError
from sepset.formats.cautions import REMARK, with_remarks
from sepset.formats.lines import excerpt
from sepset.formats.numbers import parse_number, parse_numbers
from sepset.limits import MAX_STATES, Allowance, require_within
from sepset.model import Array, Document, Factor, Model, Point, Variable
from sepset.model.document import Positions
from sepset.model.sparse import compacted
from sepset.text.wording import listed

# What programs call a network that nobody has named. The file's own name says more.
_PLACEHOLDER = re.compile(
    r"|unknown|unnamed|untitled|anonymousBN|InternalNetwork|fastPrototype|bn|(Network|Sub)\d*", re.I
)
_MOST_WORDS_IN_A_NAME = 20


class BayesianNetwork:
    """A network as it is read. Variables are declared, and then each is given its table."""

    def __init__(self) -> None:
        self._allowance = Allowance()
        self._variables: dict[str, Variable] = {}
        self._positions: dict[str, Point] = {}
        self._tables: dict[str, Factor] = {}
        self._without_numbers: set[str] = set()
        self._deterministic: set[str] = set()
        self._remarks: list[str] = []

    def declare(self, name: str, states: Sequence[str], label: str, position: Point | None) -> None:
        if name in self._variables:
            raise FormatError(f"The variable {name!r} is declared twice.")
        self._allowance.add_variables(1, len(states))
        self._variables[name] = Variable(name, states, label="" if label == name else label)
        if position:
            self._positions[name] = position

    def remark(self, sentence: str) -> None:
        """Tell the user, in the document's notes, of something done in reading."""
        self._remarks.append(sentence)

    def mention_finding(self, name: str, state: str) -> None:
        """A finding left in a file is the state of someone's screen, not part of the network."""
        self.remark(f"The file was saved with {name} = {state}, which is not applied.")

    def names_in(self, words: Sequence[str]) -> list[str]:
        """The variables that words name. pgmpy leaves the spaces in a name unquoted."""
        if self._variables.keys() >= set(words):
            return list(words)
        names, start = [], 0
        while start < len(words):
            ends = range(min(start + _MOST_WORDS_IN_A_NAME, len(words)), start, -1)
            known = (end for end in ends if " ".join(words[start:end]) in self._variables)
            end = next(known, start + 1)
            names.append(" ".join(words[start:end]))
            start = end
        return names

    def family(self, child: str, parents: Iterable[str]) -> "Family":
        """The variables of a table that is about to be read."""
        try:
            family = Family([self._variables[name] for name in (*parents, child)])
        except KeyError as unknown:
            raise FormatError(
                f"The table of {child!r} names {unknown}, which is not a declared variable."
            ) from None
        # A uniform table says nothing, and some programs write one ahead of the real table.
        if child in self._tables and np.ptp(self._tables[child].values) > 0:
            raise FormatError(f"The variable {child!r} has two tables.")
        self._allowance.add_table(table_name(child), family.shape)
        return family

    def define(self, family: "Family", table: Array | None) -> None:
        """Where the file has no numbers, the table is uniform."""
        child, scope = family.child.name, [variable.name for variable in family.variables]
        self._without_numbers.discard(child)
        if family.is_deterministic:
            self._deterministic.add(child)
        if table is None:
            table = np.full(family.shape, 1 / family.shape[-1])
            if family.shape[-1] > 1:
                self._without_numbers.add(child)
        self._tables[child] = Factor(table_name(child), scope, table, child=child)

    def mention_if_cut_short(self) -> None:
        """For a format that has no end mark, and gives parents only along with tables."""
        if missing := [v for v in self._undefined() if len(self._variables[v].states) > 1]:
            self.remark(f"The file may be cut short: it gives no parents for {listed(missing)}.")

    def _undefined(self) -> list[str]:
        return [name for name in self._variables if name not in self._tables]

    def document(self, name: str, notes: str = "") -> Document:
        if not self._variables:
            raise FormatError("The file declares no variables.")
        for child in self._undefined():
            self.define(self.family(child, []), None)
        if uniform := [child for child in self._variables if child in self._without_numbers]:
            subject = "its table is" if len(uniform) == 1 else "their tables are"
            self.remark(f"The file has no numbers for {listed(uniform)}, so {subject} uniform.")
        tables = self._tables | {n: compacted(self._tables[n]) for n in self._deterministic}
        model = Model(self._variables.values(), [tables[name] for name in self._variables])
        placed = len(set(self._positions.values())) > 1
        # What was said of an earlier file, and exported with the notes, is not true of this one.
        notes = notes.replace(REMARK, "On an earlier opening: ").strip()
        name = Document.name if _PLACEHOLDER.fullmatch(name) else name
        positions = Positions(self._positions if placed else {})
        return with_remarks(Document(model, name, notes, positions), *self._remarks)


class Family:
    """Some parents and then their child: the axes of a conditional table."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = variables
        *self.parents, self.child = variables
        self.shape = tuple(len(variable.states) for variable in variables)
        self.is_deterministic = False
        self.rows = math.prod(self.shape[:-1])

    def table(self, words: Sequence[str], *, child_slowest: bool = False) -> Array:
        """The table in a flat list of numbers, whose last parent runs faster than the others."""
        self.require_length(words, math.prod(self.shape), "numbers")
        numbers = parse_numbers(words)
        by_row = numbers.reshape(-1, self.rows).T.copy() if child_slowest else numbers
        return by_row.reshape(self.shape)

    def deterministic_table(self, states: Sequence[str]) -> Array:
        """The table in which the child is sure to be in the given state, for each row."""
        self.require_length(states, self.rows, "states")
        self.is_deterministic = True
        table, places = np.zeros((self.rows, self.shape[-1])), StatePlaces(self.child)
        table[np.arange(self.rows), [places[state] for state in states]] = 1
        return table.reshape(self.shape)

    def require_length(self, items: Sequence[str], needed: int, noun: str) -> None:
        if len(items) != needed:
            raise FormatError(
                f"The table of {self.child.name!r} has {len(items)} {noun}, but needs {needed}."
            )


class StatePlaces(dict[str, int]):
    """Each state's index. Asking for any other name is the variable's own error."""

    def __init__(self, variable: Variable) -> None:
        super().__init__(zip(variable.states, range(len(variable.states)), strict=True))
        self.variable = variable

    def __missing__(self, state: str) -> int:
        return self.variable.index(state)


def table_name(child: str) -> str:
    return f"p({child})"


def parse_point(words: Sequence[str]) -> Point | None:
    if len(words) not in (0, 2):
        raise FormatError(f"Expected a position's x and y, but found {excerpt(' '.join(words))}.")
    return (parse_number(words[0]), parse_number(words[1])) if words else None


def unsupported(name: str, kind: str) -> FormatError:
    return FormatError(
        f"The node {name!r} is of the kind {excerpt(kind.lower())}, which Sepset can't represent."
        " It reads networks of discrete chance nodes."
    )


def state_names(count: int, listings: Iterable[list[str]]) -> list[str]:
    """The first listing that names each of the states differently, or else their indices."""
    require_within(MAX_STATES, count, "The model", "states")
    for names in listings:
        if len(names) == len(set(names) - {""}) == count:
            return names
    return [str(index) for index in range(count)]
