"""What the Result tab shows for each kind of job. It is imported when a document first has one."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset import Document, generators
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import Guess, Readout, best_guess, reading_of
from sepset_editor.features.generators import CHANNEL, channel_for, form
from sepset_editor.widgets.charts import Chart
from sepset_editor.widgets.controls import blank, rendered, segments, under_way

from . import chains, codes, error_rates, grids, puzzles
from .browsing import Browsing, is_bare_code, is_chain, is_code, is_map
from .parts import beliefs_of
from .solving import Solved
from .trials import Trial


def result_of(session: Session) -> tuple[Node, Sequence[Chart]]:
    if not is_code(session.document):
        return _of_this_run(session)
    view = "rates" if session.part(Trial).is_shown else "word"
    body, charts = error_rates.view(session) if view == "rates" else _of_this_run(session)
    switch = segments("Show", view, {"word": "One word", "rates": "Error rates"}, "code-view")
    return h.div(".code-result")[switch, body], charts


def _of_this_run(session: Session) -> tuple[Node, Sequence[Chart]]:
    document, browsing = session.document, session.part(Browsing)
    if is_bare_code(document.model):
        return form(session, CHANNEL, channel_for(document), "Add the channel"), ()
    reading = reading_of(session)
    if is_chain(document):
        solved = session.part(Solved)
        curves, current = solved.curves, solved.model is session.model
        if curves is None:
            return _mismatch() if current else _waiting(), ()
        return chains.view(curves, current, reading, browsing)
    if reading is None:
        refusal = session.run.refusal
        return blank("triangle-alert", "No result", refusal) if refusal else _waiting(), ()
    guess = best_guess(session) if is_map(document) else None
    return _view(document, reading, guess, browsing.row), ()


@memo
def _view(document: Document, reading: Readout, guess: Guess | None, row: int) -> Node:
    content: Node
    match generators.read_job(document, beliefs_of(reading, [*document.model.sizes])):
        case generators.Board() as board:
            content = puzzles.sudoku(board, reading)
        case generators.Colouring() as colouring:
            content = puzzles.coloured_map(colouring, document, reading, guess, row)
        case generators.Decoding() as decoding:
            content = codes.view(decoding, reading, row)
        case generators.Image() as image:
            content = grids.image(image, reading)
        case generators.Surface() as surface:
            content = grids.surface(surface, reading)
        case _:
            return _mismatch()
    return rendered(h.div(".job")[content])


def _mismatch() -> Node:
    return blank(
        "unlink",
        "The model has changed",
        "It no longer has the shape that it was generated with. Undo brings the result back.",
    )


def _waiting() -> Node:
    return h.div(".job.waiting")[under_way("Working it out")]
