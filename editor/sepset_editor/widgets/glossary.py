"""Words on screen that lead into the manual. Every such link is made from `ADDRESSES`."""

import json

import htpy as h
from htpy import Node

from sepset_editor.core.commands import COMMANDS

_HEADWORDS = (
    *("belief", "belief propagation", "bethe graph", "clique", "cluster", "cluster graph"),
    *("contradiction", "converged", "damping", "evidence", "exact", "factor", "factor graph"),
    *("family preservation", "flooding", "improper", "independence", "join graph"),
    *("junction tree", "legal", "likelihood", "ltrip", "marginal", "max-product", "message"),
    *("moral graph", "normalise", "oscillating", "parity check", "partial", "root"),
    *("running intersection", "schedule", "scope", "sepset", "sum-product", "sweep"),
    *("triangulation", "variable", "variable elimination", "verdict", "z"),
)
ADDRESSES = {word: f"glossary#{word.replace(' ', '-')}" for word in _HEADWORDS} | {
    "approximate": "glossary#exact",
    "cliques": "glossary#clique",
    "reduce by": "glossary#max-product",
    "template": "tables#templates",
    "purge and merge": "hard-models#purge-and-merge",
    "notes with buttons": "lectures#notes-with-buttons",
    "breakpoints": "debugger#breakpoints",
    **dict.fromkeys(
        ("diverging", "imprecise", "incomplete", "no edges", "still moving"), "debugger#verdicts"
    ),
}


def term(text: str, meaning: str = "") -> Node:
    """The text, as a link if the manual explains it, or else its `meaning`."""
    address = ADDRESSES.get((meaning or text).casefold())
    if address is None or "read-manual" not in COMMANDS:
        return text
    return h.a(".term", href="#", data_click=json.dumps(["read-manual", address]))[text]
