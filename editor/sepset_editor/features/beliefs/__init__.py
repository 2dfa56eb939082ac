"""Beliefs and evidence: on the canvas, in inspectors and in their own tab."""

from . import cards, evidence, joints, rows, tab, what_if
from .at_once import Answer, answer_at_once, request_answer
from .cards import BeliefCard, belief_plot, common_axis, figure_beside

__all__ = [
    "Answer",
    "BeliefCard",
    "answer_at_once",
    "belief_plot",
    "common_axis",
    "figure_beside",
    "request_answer",
]
