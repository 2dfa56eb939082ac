"""Users' names in panels. They wrap where there is height to spare, and otherwise shrink."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from markupsafe import Markup

from sepset_editor.layout.shortening import is_mark, start_is_shared, stretches

SHORT_NAME = 12
"""A word of up to this many letters is never broken."""

_LONG_WORD = re.compile(rf"\S{{{SHORT_NAME + 1},}}")
_SYLLABLE = re.compile(rf".{{1,{SHORT_NAME}}}?(?:[_/→(|,)-][,)]?|(?<=[a-z])(?=[A-Z])|$)|.{{8}}")


def is_long(text: str, most: int = SHORT_NAME) -> bool:
    """A Chinese, Japanese or Korean letter takes the room of two.

    >>> is_long("satisfied"), is_long("客户对配送的满意度")
    (False, True)
    """
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(x) in "WF" for x in text)
    return len(text) + wide > most


def left_to_right(text: str) -> str:
    """Hebrew or Arabic names would change places around an arrow, and so reverse its meaning."""
    if text.isascii() or not any(unicodedata.bidirectional(x) in ("R", "AL") for x in text):
        return text
    return re.sub("[→←]", "\N{LEFT-TO-RIGHT MARK}\\g<0>", text)


@lru_cache(maxsize=1 << 12)
def wrapping(text: str) -> Markup:
    """Whole, and free to break between the words of a name.

    >>> print(wrapping("wet_grass, <customer_lifetimeValue>"))
    wet_grass, &lt;customer_<wbr>lifetime<wbr>Value&gt;
    >>> print(wrapping("p(Grade|Difficulty,Intelligence)"))
    p(<wbr>Grade|<wbr>Difficulty,<wbr>Intelligence)
    """
    marked = _LONG_WORD.sub(lambda word: "\0".join(_SYLLABLE.findall(word[0])), text)
    marked = re.sub("\0", lambda gap: "" if is_mark(gap.string, gap.end()) else "\0", marked)
    return Markup(escape(left_to_right(marked)).replace("\0", "<wbr>"))


def shrinking(text: str, among: Sequence[str]) -> Markup:
    """On one line of any width, keeping what tells it from those that it stands `among`.

    The page shows the whole of it to a pointer, a finger or the focus.
    """
    parts = stretches(text, among) if is_long(text, SHORT_NAME // 2) else [text]
    spans = "".join(f"<span>{escape(part)}</span>" for part in parts)
    look = "shrinking start-first" if start_is_shared(parts, among) else "shrinking"
    return Markup(f'<span class="{look}" dir="auto">{spans}</span>')
