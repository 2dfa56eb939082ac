"""A figure as a TikZ picture that a person can edit, and that needs no package but tikz.

Only the graph's nodes have coordinates. All else is placed by their names, so it moves with them.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from sepset.text.latex import GREEK, escaped
from sepset_editor.canvas.marks import Arrow, Box, Grip, Layer, Line, Style, Text
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Place
from sepset_editor.core.items import Item
from sepset_editor.widgets.formulas import latex_label

from .figure import (
    BAND_OPACITY,
    BASELINE,
    DASHES,
    HEIGHTS,
    Curve,
    Figure,
    PaperMark,
    corner_radius,
    paper_colour,
    printable,
    spelt,
)

TikzKeys: TypeAlias = dict[str, str]

# Names come out at 10 pt, if the page has room.
_POINTS_PER_PIXEL = 2 / 3
_CM_PER_PIXEL = _POINTS_PER_PIXEL / 28.45
# TeX has no length past 16,383 pt.
_MOST_POINTS = 8000
_ANCHORS = {"left": "west", "center": "center", "right": "east"}
_NODES = {
    Layer.PILL: "variable node",
    Layer.SQUARE: "factor node",
    Layer.ROUND: "cluster node",
    Layer.CHECK: "parity node",
}


class _Statement(NamedTuple):
    """A command, the keys that it wants of each of its styles, and the rest of it."""

    command: str
    styles: dict[str, TikzKeys]
    rest: str


def write_tikz(figure: Figure) -> str:
    picture = tikz_picture(figure)
    lines = [
        r"% Load \usepackage{tikz}, and \input this file where the figure belongs.",
        r"% It shrinks to fit the line and the page.",
        *["% Some names need LuaLaTeX, and a font that has their letters."]
        * (not picture.isascii()),
        r"\noindent{\sbox2{%",
        f"{picture}}}%",
        shrunk_to(r"0.9*\textheight") + "}%\n",
    ]
    return "\n".join(lines)


def shrunk_to(height: str) -> str:
    """LaTeX that sets box 2, no wider than the line and no higher than this."""
    fit = rf"min(1, 0.995*\linewidth/max(\wd2, 1), {height}/max(\ht2+\dp2, 1))"
    return rf"\pgfmathsetmacro\sepsetscale{{{fit}}}\scalebox{{\sepsetscale}}{{\usebox2}}"


def tikz_picture(figure: Figure, *, bounded: bool = False) -> str:
    """Its size is that of whatever is in it, unless it is `bounded` as the figure is."""
    pen = _Pen(figure)
    parts = [[pen.statement(mark) for mark in marks] for marks in pen.in_order()]
    styles = _usual_keys([statement for part in parts for statement in part])
    nodes, below, above = ([_written(statement, styles) for statement in part] for part in parts)
    zoom = f"{pen.zoom:.4g}"
    every_node = "inner sep=0pt" + (f", scale={zoom}" if pen.zoom < 1 else "")
    if nodes:
        nodes.insert(0, "% Move a node, and all that belongs to it follows.")
    if bounded:
        left, top, right, bottom = figure.bounds
        corner = f"({_cm(right - left)}, {_cm(bottom - top)})"
        nodes.insert(0, rf"\useasboundingbox (0, 0) rectangle {corner};")
    if below:
        below = [r"\begin{pgfonlayer}{under}", *(f"  {s}" for s in below), r"\end{pgfonlayer}"]
    lines = [
        *(
            rf"\definecolor{{{_colour(ink)}}}{{HTML}}{{{paper_colour(ink)[0]}}}%"
            for ink in pen.inks
        ),
        r"\pgfdeclarelayer{under}\pgfsetlayers{under,main}%",
        r"\begin{tikzpicture}[",
        f"  x={zoom}cm, y={zoom}cm, line cap=round, line join=round,",
        f"  every node/.style={{{every_node}}},",
        *(f"  {name}/.style={{{', '.join(_listed(keys))}}}," for name, keys in styles.items()),
        "]",
        *(f"  {line}" for line in (*nodes, *below, *above)),
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines)


def _usual_keys(statements: Sequence[_Statement]) -> dict[str, TikzKeys]:
    """A style has the keys that all of its users give, each at its commonest value."""
    uses: defaultdict[str, list[TikzKeys]] = defaultdict(list)
    for statement in statements:
        for name, keys in statement.styles.items():
            uses[name].append(keys)
    return {
        name: {
            key: Counter(keys[key] for keys in given).most_common(1)[0][0]
            for key in given[0]
            if all(key in keys for keys in given)
        }
        for name, given in uses.items()
    }


def _written(statement: _Statement, styles: dict[str, TikzKeys]) -> str:
    own = {
        key: value
        for name, keys in statement.styles.items()
        for key, value in keys.items()
        if styles[name].get(key) != value
    }
    options = ", ".join([*statement.styles, *_listed(own)])
    return rf"\{statement.command}[{options}] {statement.rest};"


def _listed(keys: TikzKeys) -> list[str]:
    return [f"{key}={value}" for key, value in keys.items()]


class _Pen:
    """Writes marks in centimetres, with y running up, and notes the `inks` that it uses.

    A text becomes part of the box that it is centred on, and a line part of the arrow it ends in.
    """

    def __init__(self, figure: Figure) -> None:
        marks, (left, top, right, bottom) = figure
        self.zoom = min(1, _MOST_POINTS / _POINTS_PER_PIXEL / max(right - left, bottom - top))
        self.inks: dict[Ink, None] = {}
        self._marks, self._origin = marks, (left, bottom)
        boxes = {mark.at: mark for mark in marks if isinstance(mark, Box)}
        heads = {mark.at for mark in marks if isinstance(mark, Arrow)}
        self._tails = {m.end: m for m in marks if isinstance(m, Line) and m.end in heads}
        self._texts = {
            boxes[mark.at]: mark
            for mark in marks
            if isinstance(mark, Text) and mark.align == "center" and mark.at in boxes
        }
        self._nodes = {m.at.one: m for m in reversed(marks) if isinstance(m, Box) and _is_node(m)}
        self._nodes_at = {box.at[:2]: node for node, box in self._nodes.items()}
        self._names = dict(self._naming())

    def _naming(self) -> Iterator[tuple[int, str]]:
        taken = set[str]()
        for node, box in sorted(self._nodes.items()):
            label = self._texts[box].text.partition(":")[0] if box in self._texts else ""
            stem = _identifier(Item.parse(box.target).name if box.target else label)
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            taken.add(name := next(name for name in names if name not in taken))
            yield node, name

    def in_order(self) -> list[list[PaperMark]]:
        """The nodes, what lies under them, and what lies over them."""
        nodes: list[PaperMark] = [box for _, box in sorted(self._nodes.items())]
        done = set(map(id, [*nodes, *self._tails.values(), *self._texts.values()]))
        rest = [mark for mark in self._marks if id(mark) not in done]
        under = sum(HEIGHTS[mark.layer] < HEIGHTS[Layer.SQUARE] for mark in rest) if nodes else 0
        return [nodes, rest[:under], rest[under:]]

    def statement(self, mark: PaperMark) -> _Statement:
        style, name = mark.layer.value, mark.layer.name.lower()
        match mark:
            case Line():
                route = f"{self._place(mark.start)} -- {self._place(mark.end)}"
                return _Statement("draw", {f"{name} line": self._outline(style, mark.ink)}, route)
            case Curve():
                route = " -- ".join(self._place(Place(*point)) for point in mark.points)
                if mark.filled:
                    band = self._paint("fill", mark.ink) | {"opacity": str(BAND_OPACITY)}
                    return _Statement("fill", {"band": band}, f"{route} -- cycle")
                return _Statement("draw", {f"{name} line": self._outline(style, mark.ink)}, route)
            case Arrow():
                return self._arrow(mark)
            case Box():
                return self._box(mark)
            case Text():
                rest = f"at {self._place(mark.at)} {{{_words(mark)}}}"
                return _Statement("node", self._lettering(mark), rest)

    def _arrow(self, arrow: Arrow) -> _Statement:
        style, tail = arrow.layer.value, self._tails.get(arrow.at)
        reach = style.size / math.sqrt(3)
        back = math.dist(tail.start[:2], arrow.at[:2]) if tail else reach / 2
        start = arrow.at.shifted(-back * math.cos(arrow.angle), -back * math.sin(arrow.angle))
        way = f"++({-math.degrees(arrow.angle):z.0f}:{_cm(back + reach)})"
        keys = {"arrows": "-latex"} | self._outline(style, arrow.ink or arrow.fill)
        return _Statement("draw", {"arrow": keys}, f"{self._place(start)} -- {way}")

    def _box(self, box: Box) -> _Statement:
        radius, text = corner_radius(box), self._texts.get(box)
        is_round = box.width == box.height == 2 * radius
        keys = {
            "shape": "circle" if is_round else "rectangle",
            "rounded corners": self._length(0 if is_round else radius),
            "minimum width": f"{_cm(box.width)}cm",
            "minimum height": f"{_cm(box.height)}cm",
            **self._paint("fill", box.fill),
            **self._outline(box.layer.value, box.ink),
        }
        styles = {_NODES.get(box.layer, f"{box.layer.name.lower()} box"): keys}
        where = f"at {self._place(box.at)}"
        if self._nodes.get(box.at.one) is box:
            where = f"({self._names[box.at.one]}) at {self._place(Place(*box.at[:2]), False)}"
        if text is None:
            return _Statement("node", styles, f"{where} {{}}")
        return _Statement("node", styles | self._lettering(text), f"{where} {{{_words(text)}}}")

    def _lettering(self, text: Text) -> dict[str, TikzKeys]:
        points = round(text.size * _POINTS_PER_PIXEL)
        keys = {
            "font": rf"\fontsize{{{points}}}{{{points}}}\selectfont"
            + r"\bfseries\boldmath" * text.layer.value.bold,
            "text height": f"{spelt(2 * BASELINE * points)}pt",
            "text depth": "0pt",
            "anchor": _ANCHORS[text.align],
            **self._paint("text", text.ink),
        }
        return {f"{text.layer.name.lower()} text": keys}

    def _outline(self, style: Style, ink: Ink) -> TikzKeys:
        keys = self._paint("draw", ink if style.weight else Ink.NONE)
        keys["line width"] = self._length(style.weight)
        if style.dashed:
            keys["dash pattern"] = "on {} off {}".format(*map(self._length, DASHES))
        return keys

    def _paint(self, part: str, ink: Ink) -> TikzKeys:
        if not (opacity := paper_colour(ink)[1]):
            return {part: "none"}
        self.inks[ink] = None
        faint = {f"{part} opacity": str(opacity), "text opacity": "1"} if opacity < 1 else {}
        return {part: _colour(ink), **faint}

    def _place(self, at: Place, by_names: bool = True) -> str:
        """From the node, or the point between two nodes, that it follows on the canvas."""
        one, other, share = at[2:]
        if at[:2] in self._nodes_at:
            one = other = self._nodes_at[at[:2]]
        if not (by_names and one in self._nodes and other in self._nodes):
            return f"({_cm(at.x - self._origin[0])}, {_cm(self._origin[1] - at.y)})"
        start, end, share = self._nodes[one].at, self._nodes[other].at, round(share, 2)
        anchor = f"{self._names[one]}.center"
        if one != other:
            weights = ((one, 1 - share), (other, share))
            anchor = "barycentric cs:" + ",".join(
                f"{self._names[n]}={spelt(w)}" for n, w in weights
            )
        right = _cm(at.x - start.x - share * (end.x - start.x))
        up = _cm(start.y + share * (end.y - start.y) - at.y)
        return f"({anchor})" if right == up == "0" else f"([shift={{({right}, {up})}}]{anchor})"

    def _length(self, pixels: float) -> str:
        return f"{spelt(pixels * _POINTS_PER_PIXEL * self.zoom)}pt"


def _is_node(box: Box) -> bool:
    return box.grip is Grip.NODE or (box.layer in _NODES and box.at.one == box.at.other >= 0)


def _words(text: Text) -> str:
    return (escaped if text.literal else latex_label)(printable(text.text))


def _identifier(name: str) -> str:
    """
    >>> _identifier("φC"), _identifier("p(B | A)"), _identifier("天")
    ('phiC', 'p-B-A', 'node')
    """
    spelling = "".join(re.sub(r"\\var|\\mathrm|\W", "", GREEK.get(c, "")) or c for c in name[:40])
    return "-".join(re.findall("[A-Za-z0-9]+", spelling)) or "node"


def _cm(pixels: float) -> str:
    return spelt(pixels * _CM_PER_PIXEL)


def _colour(ink: Ink) -> str:
    return "sepset" + ink.name.title().replace("_", "")
