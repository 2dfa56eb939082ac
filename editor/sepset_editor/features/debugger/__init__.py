"""Stepping through a run, and what other features can read of it."""

from . import arrows, exact, run_options, sending, status, stepping, stopping, traffic, verdicts
from .arrows import (
    arrow_tip,
    describe_flow,
    judges_edges,
    lit_arrow,
    perches_of,
    sent_arrows,
    shows_arrows,
)
from .exact import Exact, Request, ShownMarginal, awaits_check, exact_answer, request_exact
from .guess import Guess, best_guess, request_guess
from .messages import direction, ends_of, message_name
from .motion import last_shown, needs_run
from .reading import (
    AGREEMENT,
    QUALIFIED,
    Belief,
    Readout,
    Standing,
    gap,
    reading_of,
    started_reading,
)
from .stepping import seek, take_over
from .verdicts import dropped_history, no_run, standing_pill, verdict_in_full

__all__ = [
    "AGREEMENT",
    "QUALIFIED",
    "Belief",
    "Exact",
    "Guess",
    "Readout",
    "Request",
    "ShownMarginal",
    "Standing",
    "arrow_tip",
    "awaits_check",
    "best_guess",
    "describe_flow",
    "direction",
    "dropped_history",
    "ends_of",
    "exact_answer",
    "gap",
    "judges_edges",
    "last_shown",
    "lit_arrow",
    "message_name",
    "needs_run",
    "no_run",
    "perches_of",
    "reading_of",
    "request_exact",
    "request_guess",
    "seek",
    "sent_arrows",
    "shows_arrows",
    "standing_pill",
    "started_reading",
    "take_over",
    "verdict_in_full",
]
