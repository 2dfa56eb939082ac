"""How large things are drawn, in pixels at full zoom. The canvas and the layouts share these."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, cycle
from typing import TypeAlias

from sepset import Cluster, Model, Variable
from sepset_editor.layout.lettering import INDEX_SIZE, runs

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


def shown(text: str) -> str:
    """A name as it is drawn. A long one loses its middle, since numbered names differ at the end.

    >>> shown("temperature_of_the_reactor_core_12")
    'temperature_of_…_core_12'
    """
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 9]}…{text[-8:]}"


@lru_cache(maxsize=1 << 12)
def clipped(text: str, room: float, font_size: float) -> str:
    """As much as fits of a text's start.

    >>> clipped("one, two", 36, 12), clipped("one", 36, 12)
    ('one…', 'one')
    """
    longest = min(len(text) - 1, int(room / font_size * 4))
    shorter = (f"{text[:length].rstrip(' ,:')}…" for length in range(longest, 0, -1))
    return next((t for t in chain([text], shorter) if text_width(t, font_size) <= room), "")


def variable_size(variable: Variable) -> Size:
    """A circle, which widens to a pill when the name does not fit."""
    width = text_width(shown(variable.name), NAME_FONT)
    return VARIABLE_DIAMETER if width <= VARIABLE_DIAMETER - 10 else width + 24, VARIABLE_DIAMETER


def belief_height(variable: Variable) -> float:
    """A row for each of a few states, or else one histogram or curve."""
    rows = len(variable.states)
    return rows * BELIEF_ROW if 0 < rows <= MOST_BELIEF_ROWS else HISTOGRAM_HEIGHT


def scope_label(scope: Sequence[str]) -> str:
    """The names that fit, and a count of the rest.

    >>> scope_label(["Pollution", "Smoker", "Cancer", "Dyspnoea", "Xray"])
    'Pollution, Smoker, Cancer +2'
    """
    names = [shown(name) for name in scope[:LONGEST_SCOPE]]
    ends = accumulate(len(name) + 2 for name in names)
    fitting = sum(end <= LONGEST_SCOPE + 2 for end in ends)
    rest = f" +{len(scope) - fitting}" if fitting < len(scope) else ""
    return ", ".join(names[:fitting]) + rest if scope else "∅"


def cluster_label(cluster: Cluster) -> str:
    return f"{shown(cluster.name)}: {scope_label(cluster.scope)}"


def titled(model: Model, cluster: Cluster) -> Cluster:
    """With its factors as their chips read."""
    return cluster._replace(factors=tuple(map(model.title, cluster.factors)))


def factor_chips(cluster: Cluster) -> list[tuple[str, float, float]]:
    """Each chip's text, the offset of its centre from the cluster's centre, and its width."""
    texts = [shown(name) for name in cluster.factors[:MOST_CHIPS]]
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
