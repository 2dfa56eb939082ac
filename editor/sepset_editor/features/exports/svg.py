"""A figure as SVG, with its words as text that can still be edited."""

from collections.abc import Callable, Iterable
from html import escape
from itertools import cycle

from sepset.model import Point
from sepset_editor.canvas.marks import Arrow, Box, Line, Style, Text
from sepset_editor.canvas.theme import Ink, css_name
from sepset_editor.layout.lettering import INDEX_DROP, INDEX_SIZE, runs

from .figure import (
    BAND_OPACITY,
    BASELINE,
    DASHES,
    Curve,
    Figure,
    PaperMark,
    corner_radius,
    corners,
    paper_colour,
    printable,
    spelt,
)

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_Paint = Callable[[str, Ink], str]


def write_svg(figure: Figure, title: str) -> str:
    left, top, right, bottom = figure.bounds
    size = _numbers(width=right - left, height=bottom - top)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg"{size} viewBox="{_window(figure)}"'
            ' role="img" font-family="Inter, Helvetica, Arial, sans-serif">',
            f"<title>{escape(printable(title))}</title>",
            f"<rect{_numbers(x=left, y=top)}{size}{_on_paper('fill', Ink.SURFACE)}/>",
            *(_element(mark, _on_paper) for mark in figure.marks),
            "</svg>\n",
        ]
    )


def write_themed_svg(figure: Figure) -> str:
    """For the page itself, in whose theme and typeface it shows."""
    elements = "".join(_element(mark, _in_theme) for mark in figure.marks)
    return f'<svg viewBox="{_window(figure)}" aria-hidden="true">{elements}</svg>'


def _window(figure: Figure) -> str:
    left, top, right, bottom = figure.bounds
    return " ".join(map(spelt, (left, top, right - left, bottom - top)))


def _element(mark: PaperMark, paint: _Paint) -> str:
    style = mark.layer.value
    match mark:
        case Line(start=start, end=end):
            ends = _numbers(x1=start.x, y1=start.y, x2=end.x, y2=end.y)
            return f'<line{ends}{_outline(style, mark.ink, paint)} stroke-linecap="round"/>'
        case Box(at=at, width=width, height=height):
            x, y, radius = at.x - width / 2, at.y - height / 2, corner_radius(mark)
            shape = _numbers(x=x, y=y, width=width, height=height, rx=radius)
            return f"<rect{shape}{paint('fill', mark.fill)}{_outline(style, mark.ink, paint)}/>"
        case Curve(filled=True):
            paints = f'{paint("fill", mark.ink)} opacity="{BAND_OPACITY}"'
            return f"<polygon{_points(mark.points)}{paints}/>"
        case Curve():
            look = f'{_outline(style, mark.ink, paint)} fill="none" stroke-linejoin="round"'
            return f"<polyline{_points(mark.points)}{look}/>"
        case Arrow():
            paints = paint("fill", mark.fill) + _outline(style, mark.ink, paint)
            return f"<polygon{_points(corners(mark))}{paints}/>"
        case Text(at=at):
            place = _numbers(x=at.x, y=at.y + BASELINE * mark.size, font_size=mark.size)
            look = f' text-anchor="{_ANCHORS[mark.align]}"{paint("fill", mark.ink)}'
            look += ' font-weight="bold"' * style.bold
            return f"<text{place}{look}>{_lettered(mark)}</text>"


def _lettered(mark: Text) -> str:
    text, size = printable(mark.text), mark.size
    first, *rest = map(escape, [text] if mark.literal else runs(text))
    down = _numbers(dy=INDEX_DROP * size, font_size=INDEX_SIZE * size)
    moves = cycle([down, _numbers(dy=-INDEX_DROP * size)])
    return first + "".join(f"<tspan{next(moves)}>{run}</tspan>" for run in rest)


def _points(points: Iterable[Point]) -> str:
    return ' points="{}"'.format(" ".join(f"{spelt(x)},{spelt(y)}" for x, y in points))


def _outline(style: Style, ink: Ink, paint: _Paint) -> str:
    if ink is Ink.NONE or not style.weight:
        return ""
    dashes = f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"' if style.dashed else ""
    return paint("stroke", ink) + _numbers(stroke_width=style.weight) + dashes


def _on_paper(part: str, ink: Ink) -> str:
    digits, opacity = paper_colour(ink)
    if not opacity:
        return f' {part}="none"'
    return f' {part}="#{digits}"' + (f' {part}-opacity="{opacity}"' if opacity < 1 else "")


def _in_theme(part: str, ink: Ink) -> str:
    return f' {part}="var({css_name(ink)})"'


def _numbers(**attributes: float) -> str:
    return "".join(f' {name.replace("_", "-")}="{spelt(n)}"' for name, n in attributes.items())
