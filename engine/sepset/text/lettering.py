"""Which words are symbols, such as x1, φC and f_a: one rule for the canvas and every export."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_SYMBOL = re.compile(
    r"""
    (?<![^ ,(|→])
    (?: (?P<letter>[A-Za-zΑ-ΡΣ-Ωα-ωϵϑϖϱϕ])
        (?: _?(?P<digits>[0-9₀-₉]+ (?:[_,][0-9]+)*)
          | _(?P<tag>[A-Za-z0-9]{1,3})
          | (?<=[α-ωϕ]) (?P<capitals>[A-Z]{1,3})
          | (?<=f) (?P<single>[A-Za-z])
          | (?<!\w[ ].) (?![ ]\w)  # A letter alone, unless it is a word in a sentence.
        )
    )
    (?![^ ,:()|→=…])
    """,
    re.VERBOSE,
)


class Lettering(NamedTuple):
    """A stretch of plain text, or else a `symbol`: one letter, which may have a `subscript`."""

    text: str
    symbol: bool = False
    subscript: str = ""


@lru_cache(maxsize=1 << 15)
def lettering(text: str) -> tuple[Lettering, ...]:
    """
    >>> [tuple(part) for part in lettering("φC: x_12, wet_grass")]
    [('φ', True, 'C'), (': ', False, ''), ('x', True, '12'), (', wet_grass', False, '')]
    """
    parts, end = [], 0
    for found in _SYMBOL.finditer(text):
        letter, *indices = found.groups("")
        index = unicodedata.normalize("NFKC", "".join(indices)).replace("_", ",")
        parts += [Lettering(text[end : found.start()]), Lettering(letter, True, index)]
        end = found.end()
    return tuple(part for part in (*parts, Lettering(text[end:])) if part.text)
