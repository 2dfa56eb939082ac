"""What a result was made from, as a small table each."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import htpy as h
from htpy import Node

from sepset.explain.derivation import Operand, Rule
from sepset.explain.notation import Notation
from sepset.model import Model, Potential
from sepset_editor.core.board import TabBoard
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.widgets.arithmetic import MOST_OPERANDS, on_scale, table_grid
from sepset_editor.widgets.controls import and_more, call, hint, icon, leading_to, pointing_at
from sepset_editor.widgets.formulas import UNBROKEN, as_received, has_long_name, mathml
from sepset_editor.widgets.pieces import block_html, grid_table
from sepset_editor.widgets.worksheet import NumberGrid

Caption: TypeAlias = Callable[[Operand, Node], Node]
"""Heads the card of an operand that has this symbol."""


def operand_cards(
    board: TabBoard, rule: Rule, potentials: Sequence[Potential], scale: str, first: float
) -> Node:
    """Messages from number `first` on lead to their own derivations."""
    notation = Notation(board.shows_variables)
    return cards(notation, rule, potentials, scale, captions_on(board, first))


def cards(
    notation: Notation, rule: Rule, potentials: Sequence[Potential], scale: str, caption: Caption
) -> Node:
    def card(operand: Operand, potential: Potential) -> Node:
        table = table_grid(rule.model, potential, scale)
        symbol = as_received(notation.symbol(rule.model, operand, rule.source))
        among = names_in(rule.model) if has_long_name(symbol, UNBROKEN) else ()
        return h.div(".operand")[
            caption(operand, mathml(on_scale(symbol, rule, scale), among)),
            grid_table(table) if isinstance(table, NumberGrid) else block_html(table),
        ]

    if not rule.operands:
        return hint("Nothing comes in, so the product is 1.")
    return [
        h.div(".operands", tabindex="0")[map(card, rule.operands[:MOST_OPERANDS], potentials)],
        and_more(len(rule.operands) - MOST_OPERANDS),
    ]


@memo
def names_in(model: Model) -> list[str]:
    clusters = (cluster.name for graph in model.graphs for cluster in graph.clusters)
    return sorted({*model.sizes, *(factor.title for factor in model.factors), *clusters})


def plain_caption(symbol: Node, note: str) -> Node:
    return h.div(".caption")[symbol, h.small[note]]


def leading_caption(symbol: Node, note: str, action: str, label: str) -> Node:
    """Of an operand that has a derivation of its own."""
    return h.button(".caption", type="button", data_click=action, title=label)[
        symbol, h.small[note, icon("arrow-up-right")]
    ]


def captions_on(board: TabBoard, first: float) -> Caption:
    def caption(operand: Operand, symbol: Node) -> Node:
        if operand.is_given:
            item = Item("factor" if operand.kind == "factor" else "variable", operand.name)
            select = h.button(".caption", leading_to(item), title=f"Select {operand.name}")
            return select[symbol, h.small[operand.kind]]
        item, number = board.items[board.graph.index[operand.name]], operand.number
        note = f"no. {number:,}" if number else "not sent yet"
        if number is None or number < first:
            return h.div(pointing_at(item))[plain_caption(symbol, note)]
        action, label = call("follow-input", number), f"Read message {number:,}"
        return h.div(pointing_at(item))[leading_caption(symbol, note, action, label)]

    return caption
