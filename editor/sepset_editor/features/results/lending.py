"""A job's picture, for a feature that has beliefs of its own to show in it."""

from collections.abc import Callable, Container

from htpy import Node

from sepset import Document
from sepset.model import Array


def sudoku_board(
    document: Document, beliefs: Callable[[str], Array], changed: Container[str]
) -> Node:
    """None if the document is no Sudoku. The views of results are not loaded until now."""
    from sepset.generators import Board, read_job

    from .puzzles import grid

    board = read_job(document, beliefs)
    return grid(board, changed) if isinstance(board, Board) else None
