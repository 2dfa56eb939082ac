"""Matching the names around a pasted block to the table's variables and states."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from reprlib import repr as quoted
from typing import NamedTuple

from sepset.errors import FormatError
from sepset.typed import is_number
from sepset.variable import Variable


class Line(NamedTuple):
    """A column of row labels, or a row of column labels. `titles` may name its variable."""

    labels: list[str]
    titles: list[str]
    across: bool


class Match(NamedTuple):
    """The position in the scope of a line's variable, and the state that each label names."""

    axis: int
    states: list[int]
    across: bool


def label_lines(
    rows: list[list[str]], top: int, left: int, variables: Sequence[Variable]
) -> list[Line]:
    """The lines of labels left of and above the cell (top, left): the columns, then the rows."""
    head, body = rows[:top], rows[top:]
    columns = [
        Line(_merged([row[column] for row in body]), [row[column] for row in head[::-1]], False)
        for column in range(left)
    ]
    long_form = left == len(variables)
    headers = [row for row in head if not _is_caption(row, left, variables, long_form=long_form)]
    return columns + [Line(_merged(row[left:]), row[:left][-1:], True) for row in headers]


def match_lines(lines: list[Line], variables: Sequence[Variable]) -> list[Match]:
    """Give each line a variable: by its title, else as the grid has them, else by its states."""
    options = [_options(line, variables) for line in lines]
    for number, line in enumerate(lines):
        free = options[number].keys() - {axis for o in options if len(o) == 1 for axis in o}
        for axis in (titled_axis(title, variables) for title in line.titles):
            if axis is not None and axis in free:
                options[number] = {axis: options[number][axis]}
                break
    usual = [len(variables) - 1 if line.across else axis for axis, line in enumerate(lines)]
    as_usual = all(axis in found for axis, found in zip(usual, options, strict=True))
    axes = usual if as_usual and len(set(usual)) == len(usual) else _by_elimination(options)
    return [
        Match(axis, found[axis], line.across)
        for axis, found, line in zip(axes, options, lines, strict=True)
    ]


def titled_axis(title: str, variables: Sequence[Variable]) -> int | None:
    """The variable that a title names. A corner such as "A\\B" names the first."""
    names = _spellings(tuple(variable.name for variable in variables))
    whole = _look_up(title, names)
    return _look_up(re.split(r"[\\/]", title)[0], names) if whole is None else whole


def _is_caption(
    row: list[str], left: int, variables: Sequence[Variable], *, long_form: bool
) -> bool:
    """Whether a row above the numbers holds only titles, and no states."""
    filled = [cell for cell in row[left:] if cell]
    titled = any(titled_axis(cell, variables) is not None for cell in row[:left])
    if len(filled) > 1 or (not titled and any(_is_state(cell, variables) for cell in row[:left])):
        return False
    if not filled:
        return True
    if _is_state(filled[0], variables):
        return long_form and titled
    return not is_number(filled[0]) and (long_form or len(row) - left > 1 or not any(row[:left]))


def _is_state(label: str, variables: Sequence[Variable]) -> bool:
    return any(_look_up(label, _state_spellings(variable)) is not None for variable in variables)


def _merged(labels: list[str]) -> list[str]:
    """A merged cell arrives as its label, followed by blanks."""
    latest = ""
    return [latest := label or latest for label in labels]


def _options(line: Line, variables: Sequence[Variable]) -> dict[int, list[int]]:
    """The variables that have every label as a state, and those states."""
    options: dict[int, list[int]] = {}
    strangers: list[tuple[int, str, Variable]] = []
    for axis, variable in enumerate(variables):
        spellings = _state_spellings(variable)
        states = {label: _look_up(label, spellings) for label in dict.fromkeys(line.labels)}
        known = {label: state for label, state in states.items() if state is not None}
        if unknown := [label for label in states if label not in known]:
            strangers.append((len(unknown), unknown[0], variable))
        else:
            options[axis] = [known[label] for label in line.labels]
    if options:
        return options
    if not strangers:
        raise FormatError("A constant takes one number, with no headers.")
    _, label, nearest = min(strangers[:: -1 if line.across else 1], key=lambda found: found[0])
    if not label:
        raise FormatError("The first row or column of numbers has no label.")
    raise FormatError(
        f"{quoted(label)} is neither a number nor a state of {nearest.name!r},"
        f" which has {quoted(list(nearest.states))[1:-1]}."
    )


def _by_elimination(options: list[dict[int, list[int]]]) -> list[int]:
    chosen: dict[int, int] = {}
    for _ in options:
        for line, found in enumerate(options):
            if line not in chosen and len(free := found.keys() - chosen.values()) == 1:
                chosen[line] = free.pop()
    if len(chosen) < len(options):
        raise FormatError(
            "The headers don't show which variable is which."
            " Put each variable's name over its column, or write its states as in A=yes."
        )
    return [chosen[line] for line in range(len(options))]


@lru_cache(maxsize=64)
def _state_spellings(variable: Variable) -> Mapping[str, int]:
    name, states = variable.name, variable.states
    forms = ["{0} = {1}", "{0}={1}", "p({0}={1})", "p({0} = {1})", "{1}"]
    tables = [_spellings(tuple(form.format(name, state) for state in states)) for form in forms]
    return {spelling: state for table in tables for spelling, state in table.items()}


def _spellings(names: tuple[str, ...]) -> Mapping[str, int]:
    """Positions by name. Case is ignored where it can be, as spreadsheets turn true into TRUE."""
    folded = [name.strip().casefold() for name in names]
    counts = Counter(folded)
    loose = {name: position for position, name in enumerate(folded) if counts[name] == 1}
    return loose | {name.strip(): position for position, name in enumerate(names)}


def _look_up(label: str, spellings: Mapping[str, int]) -> int | None:
    for text in (label.removeprefix("'").strip(), label.strip()):
        for spelling in (text, text.casefold()):
            if spelling in spellings:
                return spellings[spelling]
    return None
