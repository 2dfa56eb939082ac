"""A code's bits, how sure each is, and the checks that they fail."""

import math

import htpy as h
from htpy import Node

from sepset.generators import Decoding
from sepset.limits import MAX_LOG
from sepset.text.wording import counted
from sepset_editor.core.items import Item
from sepset_editor.features.debugger import Readout
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import hint, icon, leading_to

from .parts import caption, max_product_hint, page, row_pager, standing

_MOST_CHECKS = 24
_BAR_SCALE = 4


def view(decoding: Decoding, reading: Readout, row: int) -> Node:
    count, failed = len(decoding.bits), decoding.failed
    rows = page(row, count)
    checks = (
        h.button(".chip", leading_to(Item("factor", name)))[icon("x"), name]
        for name in failed[:_MOST_CHECKS]
    )
    ratio_title = h.th(".text", colspan=2)["Log-likelihood ratio"]
    return [
        caption(_verdict(decoding), standing(reading)),
        _words(decoding, rows),
        h.div(".chips", role="group", aria_label="Failed checks")[checks] if failed else None,
        row_pager(rows, count),
        h.table(".figures.ratios")[
            h.thead[h.tr[h.th["Bit"], h.th(".text")["Decoded"], ratio_title]],
            h.tbody[(_bit_row(decoding, bit) for bit in rows)],
        ],
        hint("The ratio is ln P(0)/P(1), so a positive one favours 0."),
        max_product_hint(reading),
    ]


def _verdict(decoding: Decoding) -> str:
    if decoding.failed:
        return counted(len(decoding.failed), "failed check")
    if not decoding.is_codeword:
        return counted(decoding.bits.count("?"), "undecided bit")
    changed = sum(map(str.__ne__, decoding.received, decoding.bits))
    return f"A codeword, with {counted(changed, 'bit')} changed" if changed else "A codeword"


def _words(decoding: Decoding, rows: range) -> Node:
    received, bits = (word[rows.start : rows.stop] for word in (decoding.received, decoding.bits))
    marked = (
        bit if bit in (seen, "?") else h.mark[bit] for seen, bit in zip(received, bits, strict=True)
    )
    title = "Received" if decoding.noise_known else "Channel favours"
    return h.dl(".result-words")[h.dt[title], h.dd[received], h.dt["Decoded"], h.dd[marked]]


def _bit_row(decoding: Decoding, bit: int) -> Node:
    name, ratio = decoding.variables[bit], float(decoding.ratios[bit])
    share = 0 if math.isnan(ratio) else 50 * math.tanh(ratio / _BAR_SCALE)
    bar = h.i(style=f"left:{50 + min(share, 0):.1f}%;width:{abs(share):.1f}%")
    return h.tr[
        h.th[h.button(leading_to(Item("variable", name)))[name]],
        h.td(".text")[decoding.bits[bit]],
        h.td[_ratio_text(ratio)],
        h.td(".ratio")[h.span[bar]],
    ]


def _ratio_text(ratio: float) -> str:
    if math.isnan(ratio):
        return "–"
    if MAX_LOG < abs(ratio) < math.inf:
        return f"> {MAX_LOG}" if ratio > 0 else f"< −{MAX_LOG}"
    return figures.real(ratio, 2)
