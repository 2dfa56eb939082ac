"""Beliefs and evidence: on the canvas, in inspectors and in their own tab."""

from . import cards, evidence, glance, joints, rows, tab, what_if
from .at_once import Answer, answer_at_once, request_answer
from .cards import BeliefCard, belief_plot, common_axis, figure_beside
from .joint_tables import amount, cells_listing, joint_table, moments_listing, share_cell
from .rows import Decimals

__all__ = [
    "Answer",
    "BeliefCard",
    "Decimals",
    "amount",
    "answer_at_once",
    "belief_plot",
    "cells_listing",
    "common_axis",
    "figure_beside",
    "joint_table",
    "moments_listing",
    "request_answer",
    "share_cell",
]
