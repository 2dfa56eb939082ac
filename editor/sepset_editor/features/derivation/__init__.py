"""How each message and belief was worked out."""

from . import arrow_labels, belief_update, beliefs, commands, panel, solution, traceback
from .arrow_labels import message_values, rounds_of
from .operands import cards, leading_caption, operand_cards, plain_caption
from .pages import Pages, pages_of, show_cell
from .sections import sheet
from .style import DerivationStyle, scale_on

__all__ = [
    "DerivationStyle",
    "Pages",
    "cards",
    "leading_caption",
    "message_values",
    "operand_cards",
    "pages_of",
    "plain_caption",
    "rounds_of",
    "scale_on",
    "sheet",
    "show_cell",
]
