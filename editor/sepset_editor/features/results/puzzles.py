"""A Sudoku's board with its candidates, and a map with its colours."""

import math
from collections.abc import Container, Sequence
from itertools import accumulate

import htpy as h
import numpy as np
from htpy import Node

from sepset import Document
from sepset.generators import Board, Colouring
from sepset.generators.puzzles import Square
from sepset.text.wording import counted, listed
from sepset_editor.core.items import Item
from sepset_editor.features.debugger import Guess, Readout
from sepset_editor.widgets.controls import button, call, hint, leading_to, pill
from sepset_editor.widgets.pictures import fitted, strokes

from .parts import caption, max_product_hint, page, row_pager, standing

_MOST_MAPPED = 16
_SERIES = {"blue": 5, "yellow": 2, "orange": 2, "green": 3, "pink": 4, "purple": 1, "red": 6}


def sudoku(board: Board, reading: Readout) -> Node:
    verdict = reading.verdict
    status = board.status(finished=verdict is not None)
    if verdict and verdict.status == "contradiction":
        status = "contradiction"
    undecided = counted(sum(square.digit is None for square in board.squares), "cell")
    title, advice = {
        "solved": ("Solved", ""),
        "open": (f"{undecided} to go", ""),
        "contradiction": ("No solution", "The digits and the evidence rule each other out."),
        "stalled": (f"Stalled, with {undecided} to go", _stalled_advice(reading)),
    }[status]
    if status == "stalled" and _has_many_solutions(reading):
        title, advice = "More than one solution", "Observe a cell to choose among them."
    is_stalled = status == "stalled" and not _has_many_solutions(reading)
    finish = button("Purge and merge", call("purge-and-merge", "run"))
    checked = pill("Obeys the rules", "good", "check")
    return [
        caption(title, checked if status == "solved" else standing(reading)),
        hint(advice, " ", finish if is_stalled else None) if advice else None,
        grid(board),
    ]


def grid(board: Board, changed: Container[str] = ()) -> Node:
    squares = (_square(square, board.size, changed) for square in board.squares)
    side = math.isqrt(board.size)
    return h.div(".sudoku-frame")[
        h.div(class_=f"sudoku side-{side}", role="group", aria_label="Board")[squares]
    ]


def _has_many_solutions(reading: Readout) -> bool:
    """Of a board that the run has left undecided."""
    if reading.exact is None:
        return reading.standing == "exact"
    return any(np.count_nonzero(shares) > 1 for shares in reading.exact.marginals.values())


def _stalled_advice(reading: Readout) -> str:
    advice = "Try larger sepsets, or observe a cell."
    return advice if reading.exact else f"It may have one solution, several or none. {advice}"


def _square(square: Square, size: int, changed: Container[str]) -> Node:
    if square.variable is None:
        return h.span(".given")[square.digit]
    cell = h.button(
        leading_to(Item("variable", square.variable)),
        title=square.variable,
        class_={"changed": square.variable in changed},
    )
    if square.digit or not square.candidates:
        return cell[square.digit or h.span(".objection")["×"]]
    return cell[(h.small[n if n in square.candidates else None] for n in range(1, size + 1))]


def coloured_map(
    colouring: Colouring, document: Document, reading: Readout, guess: Guess | None, row: int
) -> Node:
    is_unsettled = colouring.clashes or None in colouring.chosen.values()
    note = guess and guess.story
    if guess and guess.is_possible and is_unsettled:
        colouring = _as_guessed(colouring, guess)
        note = note or "The beliefs alone don't settle it, so this is the run's best guess."
    regions, inks = [*colouring.chosen], _inks(colouring.colours)
    undecided = sum(colour is None for colour in colouring.chosen.values())
    title = f"{counted(undecided, 'region')} undecided" if undecided else "No neighbours alike"
    if colouring.clashes:
        title = f"{counted(len(colouring.clashes), 'border')} with one colour on both sides"
    if reading.verdict and reading.verdict.status == "contradiction":
        title = "No colouring is possible"
    rows = page(row, len(regions))

    def region(number: int, style: str | None = None) -> Node:
        name, chances = regions[number], colouring.probabilities[number].tolist()
        return h.button(".region", leading_to(Item("variable", name)), style=style)[
            h.i(style=_pie(chances, inks)),
            h.span[h.strong[name], h.small[_likeliest(colouring, name, chances)]],
        ]

    if len(regions) > _MOST_MAPPED:
        picture = h.div(".chips")[map(region, rows)]
    else:
        points = fitted([document.positions.variables[name] for name in regions], 0, 0, 100, 100)
        at = dict(zip(regions, points, strict=True))
        scopes = (factor.scope for factor in document.model.factors if len(factor.scope) == 2)
        borders = strokes((at[a], at[b]) for a, b in scopes if a in at and b in at)
        picture = h.div(".result-map")[
            h.svg(viewBox="0 0 100 100", preserveAspectRatio="none", aria_hidden="true")[borders],
            (region(number, f"left:{x}%;top:{y}%") for number, (x, y) in enumerate(points)),
        ]
    clashes = [f"{one}–{other}" for one, other in colouring.clashes]
    return [
        caption(title, standing(reading)),
        hint(f"Alike: {listed(clashes)}.") if clashes else None,
        picture,
        row_pager(rows, len(regions)),
        hint(note) if note else max_product_hint(reading),
    ]


def _as_guessed(colouring: Colouring, guess: Guess) -> Colouring:
    chosen = {region: str(guess.assignment.states[region]) for region in colouring.chosen}
    certain = np.eye(len(colouring.colours))[[*map(colouring.colours.index, chosen.values())]]
    return colouring._replace(probabilities=certain, chosen={**chosen}, clashes=[])


def _inks(colours: Sequence[str]) -> list[str]:
    """A colour's own, where there is one for each. Otherwise they are told apart in turn."""
    own = [_SERIES.get(colour.casefold()) for colour in colours]
    distinct = len(set(own) - {None}) == len(own)
    return [f"var(--series-{own[n] if distinct else n % 6 + 1})" for n in range(len(colours))]


def _pie(chances: Sequence[float], inks: Sequence[str]) -> str | None:
    ends = zip(inks, accumulate(chances), strict=True)
    slices = ",".join(f"{ink} 0 {end:.1%}" for ink, end in ends)
    return None if math.isnan(chances[0]) else f"background:conic-gradient({slices})"


def _likeliest(colouring: Colouring, region: str, chances: Sequence[float]) -> str:
    colour = colouring.chosen[region]
    if colour is None:
        return "undecided"
    return colour if sum(chance > 0 for chance in chances) == 1 else f"{colour} {max(chances):.3f}"
