"""Beliefs in the terms of the job that a model was generated for."""

from . import tab
from .lending import sudoku_board

__all__ = ["sudoku_board"]
