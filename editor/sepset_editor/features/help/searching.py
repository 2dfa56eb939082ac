"""Matching what people type, whatever its case, spelling or small words."""

import re
from collections.abc import Sequence

_SMALL_WORDS = {"a", "an", "the", "to", "of", "is", "what", "how", "do", "i", "my", "as"}
_SPELLINGS = {"iz": "is", "our": "or"}
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ing|ed|es?)$|(?<=\w{3})s$")


def folded(text: str) -> str:
    """Words with a space before each, so that a prefix is found as a substring.

    >>> folded("Normalize neighbours!")
    ' normalise neighbors'
    """
    text = " " + " ".join(re.findall(r"\w+", text.casefold()))
    for other, usual in _SPELLINGS.items():
        text = text.replace(other, usual)
    return text


def stems(query: str) -> list[str]:
    """
    >>> stems("How do I add states?")
    [' add', ' stat']
    >>> stems("observing normalisation")
    [' observ', ' normalis']
    """
    words = folded(query).split()
    telling = [word for word in words if word not in _SMALL_WORDS] or words
    return [" " + _ENDING.sub("", word) for word in telling]


def has_all(text: str, wanted: Sequence[str]) -> bool:
    """Whether each stem starts a word of the folded text."""
    return all(stem in text for stem in wanted)
