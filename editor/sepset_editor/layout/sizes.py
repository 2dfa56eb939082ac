"""How large things are drawn, in pixels at full zoom. The canvas and the layouts share these."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, cycle, islice
from typing import TypeAlias

from sepset import Cluster, Model, Variable
from sepset_editor.layout.lettering import INDEX_SIZE, runs
from sepset_editor.layout.shortening import shorter_forms

Size: TypeAlias = tuple[float, float]

NAME_FONT = 15
FACTOR_FONT = 12
SEPSET_FONT = 12
CHIP_FONT = 11

VARIABLE_DIAMETER = 44
FACTOR_SIDE = 20
FACTOR_NAME_HEIGHT = 18
"""The room above a factor's square that its name takes."""
CLUSTER_HEIGHT = 40
CLUSTER_PADDING = 16
CHIP_HEIGHT = 18
CHIP_GAP = 4
SEPSET_HEIGHT = 20

BELIEF_WIDTH = 84
BELIEF_GAP = 12
BELIEF_ROW = 14
MOST_BELIEF_ROWS = 4
HISTOGRAM_HEIGHT = 28
_BELIEF_FIGURE, _NARROWEST_BELIEF, _WIDEST_BELIEF, _CURVE_WIDTH = 54, 62, 148, 96

LONGEST_NAME = 24
LONGEST_SCOPE = 32
MOST_CHIPS = 4

# Advance widths of Inter at weight 500, in hundredths of an em, each with its characters.
_ADVANCES = {
    25: "ijl", 27: " I", 30: "!,.:ι'", 34: ";`t|", 37: "()/[\\]f", 39: "r", 43: "1{}",
    46: "-_", 48: '"^τ', 53: "*?sεζ", 56: "kxzκξ", 57: "7Lavγ", 58: "Jcyςχ", 59: "Feδ",
    60: "5Ehnouβημνου", 62: "2bdgpqθπρ", 63: "3689σ", 64: "#PZ", 65: "$&0RST", 66: "4Bλ",
    67: "+<=>~α", 70: "KXY", 71: "AV", 73: "CD", 75: "GHUφ", 77: "NOQ", 81: "ψω", 83: "w",
    90: "Mm…", 99: "%@W",
}  # fmt: skip
_ADVANCE = {letter: width for width, letters in _ADVANCES.items() for letter in letters}


def _advance(letter: str) -> int:
    if letter in _ADVANCE:
        return _ADVANCE[letter]
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):  # Accents and joiners take no room.
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 100
    return 73 if letter.isupper() else 61


def run_widths(text: str) -> list[float]:
    """In ems, for each of the text's `runs`."""
    sizes = cycle((1, INDEX_SIZE))
    return [sum(map(_advance, run)) / 100 * next(sizes) for run in runs(text)]


@lru_cache(maxsize=1 << 15)
def _ems(text: str) -> float:
    return sum(run_widths(text))


def text_width(text: str, font_size: float) -> float:
    """The width of one line of text, ignoring kerning."""
    return _ems(text) * font_size


def literal_width(text: str, font_size: float) -> float:
    """The same for a line in which nothing is a subscript."""
    return sum(map(_advance, text)) / 100 * font_size


def clipped(text: str, room: float, font_size: float, among: Sequence[str] = ()) -> str:
    """As much as fits, keeping what tells the text from those that it stands `among`.

    >>> clipped("one, two", 40, 12), clipped("premium_low", 40, 12, ["premium_low", "premium_high"])
    ('one…', '…low')
    """
    if text_width(text, font_size) <= room:
        return text
    return _shortened(text, room / font_size, tuple(among))


@lru_cache(maxsize=1 << 12)
def _shortened(text: str, ems: float, among: tuple[str, ...]) -> str:
    forms = shorter_forms(text, among, most=int(ems * 4))
    return next((form for form in forms if _ems(form) <= ems), "")


def shown(text: str, among: Sequence[str] = ()) -> str:
    """A name as it is drawn. It is no wider `among` others than alone, so sizes need not know them.

    >>> shown("temperature_of_the_reactor_core_12")
    'temperature_of_the_r…12'
    """
    if len(text) <= LONGEST_NAME:
        return text
    alone = clipped(text, _ems(text[:LONGEST_NAME]), 1)
    return (clipped(text, _ems(alone), 1, among) if among else "") or alone


def variable_size(variable: Variable) -> Size:
    """A circle, which widens to a pill when the name does not fit."""
    width = text_width(shown(variable.name), NAME_FONT)
    return VARIABLE_DIAMETER if width <= VARIABLE_DIAMETER - 10 else width + 24, VARIABLE_DIAMETER


def belief_height(variable: Variable) -> float:
    """A row for each of a few states, or else one histogram or curve."""
    rows = len(variable.states)
    return rows * BELIEF_ROW if 0 < rows <= MOST_BELIEF_ROWS else HISTOGRAM_HEIGHT


@lru_cache(maxsize=1 << 12)
def belief_width(variable: Variable) -> float:
    """Rows are as wide as their longest state and its figure."""
    if not 0 < len(variable.states) <= MOST_BELIEF_ROWS:
        return _CURVE_WIDTH if variable.continuous else BELIEF_WIDTH
    longest = max(text_width(state, CHIP_FONT) for state in variable.states)
    return min(max(round(longest) + _BELIEF_FIGURE, _NARROWEST_BELIEF), _WIDEST_BELIEF)


def scope_label(scope: Sequence[str], among: Sequence[str] = ()) -> str:
    """The names that fit, and a count of the rest.

    >>> scope_label(["Pollution", "Smoker", "Cancer", "Dyspnoea", "Xray"])
    'Pollution, Smoker, Cancer +2'
    """
    fitting = _fitting(min(len(name), LONGEST_NAME) for name in scope)
    return _counted([shown(name, among) for name in scope[:fitting]], len(scope)) or "∅"


def first_few(texts: Sequence[str]) -> str:
    """Those that fit, though at least one, and a count of the rest."""
    fitting = max(_fitting(map(len, texts)), 1)
    return _counted(texts[:fitting], len(texts))


def _fitting(lengths: Iterable[int]) -> int:
    ends = accumulate(length + 2 for length in islice(lengths, LONGEST_SCOPE))
    return sum(end <= LONGEST_SCOPE + 2 for end in ends)


def _counted(first: Sequence[str], count: int) -> str:
    return ", ".join(first) + (f" +{count - len(first)}" if len(first) < count else "")


def cluster_label(cluster: Cluster, among: Sequence[str] = ()) -> str:
    return f"{shown(cluster.name, among)}: {scope_label(cluster.scope, among)}"


def titled(model: Model, cluster: Cluster) -> Cluster:
    """With its factors as their chips read."""
    return cluster._replace(factors=tuple(map(model.title, cluster.factors)))


def factor_chips(cluster: Cluster, among: Sequence[str] = ()) -> list[tuple[str, float, float]]:
    """Each chip's text, the offset of its centre from the cluster's centre, and its width."""
    texts = [shown(name, among) for name in cluster.factors[:MOST_CHIPS]]
    if len(cluster.factors) > MOST_CHIPS:
        texts.append(f"+{len(cluster.factors) - MOST_CHIPS}")
    widths = [text_width(text, CHIP_FONT) + 12 for text in texts]
    lefts = list(accumulate((width + CHIP_GAP for width in widths), initial=0.0))
    middle = (lefts[-1] - CHIP_GAP) / 2
    return [
        (text, left + width / 2 - middle, width)
        for text, left, width in zip(texts, lefts, widths, strict=False)
    ]


@lru_cache(maxsize=1 << 13)
def cluster_size(cluster: Cluster) -> Size:
    """A box for the label, over a row of chips when the cluster lists factors."""
    width = text_width(cluster_label(cluster), NAME_FONT) + 2 * CLUSTER_PADDING
    if not cluster.factors:
        return width, CLUSTER_HEIGHT
    _, offset, last_width = factor_chips(cluster)[-1]
    return max(width, 2 * offset + last_width + 20), CLUSTER_HEIGHT + CHIP_HEIGHT


def sepset_size(sepset: Sequence[str]) -> Size:
    return max(text_width(scope_label(sepset), SEPSET_FONT) + 14, 24), SEPSET_HEIGHT
