"""Buttons and links in notes: `[Label](do: tab legal; run)` and `[words](see: sepset)`.

All else is text. This only reads and writes them. The editor says what an action does.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

_QUOTED = r'"(?:[^"\\\n]|\\.){0,1000}+"'
# A factor such as p(B|A,C) is one word, so brackets need no quotes.
_BRACKETED = r'\([^()";\n]{0,1000}+\)'
_BARE = rf'(?:[^\s"();,=]|{_BRACKETED})++'
_WORD = re.compile(f"{_QUOTED}|{_BARE}")
_TARGET = rf'(?:{_QUOTED}|{_BRACKETED}|[^()"\n]){{0,1000}}+'
_MARK = re.compile(rf"\[([^\[\]\n]+)\]\((do|see):({_TARGET})\)")
_NUMBERED = re.compile(r"^\d+[.)][ \t]", re.MULTILINE)


class Action(NamedTuple):
    verb: str
    arguments: Sequence[str] = ()


class Inset(NamedTuple):
    """Its `kind` is "do" or "see"."""

    label: str
    kind: str
    target: str


def pieces(text: str) -> Iterator[str | Inset]:
    """
    >>> list(pieces("Now [Go](do: run) [1](2)"))
    ['Now ', Inset(label='Go', kind='do', target='run'), ' [1](2)']
    """
    end = 0
    for mark in _MARK.finditer(text):
        yield text[end : mark.start()]
        yield Inset(mark[1], mark[2], mark[3].strip())
        end = mark.end()
    yield text[end:]


def plain(text: str) -> str:
    return _MARK.sub(r"\1", text)


def steps(text: str) -> list[str]:
    """Each starts at a numbered line, but for the first. Text that has no link has no steps."""
    if not _MARK.search(text):
        return []
    opening, *numbered = _NUMBERED.split(text)
    return [step.strip() for step in (opening + "".join(numbered[:1]), *numbered[1:])]


def read_actions(target: str) -> list[Action]:
    """
    >>> read_actions('observe A=1, "B b"=no; run')
    [Action(verb='observe', arguments=['A', '1', 'B b', 'no']), Action(verb='run', arguments=[])]
    """
    clauses = re.findall(rf'(?:{_QUOTED}|[^;"])+', target)
    lists = ([*map(_unquoted, _WORD.findall(clause))] for clause in clauses)
    return [Action(words[0].casefold(), words[1:]) for words in lists if words]


def with_names(text: str, follow: Callable[[Sequence[Action]], Iterable[Action]]) -> str:
    """The text with other arguments in its buttons. All else stays as it was typed."""

    def rewritten(mark: re.Match[str]) -> str:
        actions = read_actions(mark[3]) if mark[2] == "do" else []
        if (followed := list(follow(actions))) == actions:
            return mark[0]
        words = (word for verb, arguments in followed for word in (verb, *arguments))
        return f"[{mark[1]}](do:{_WORD.sub(lambda _: _quoted(next(words)), mark[3])})"

    return _MARK.sub(rewritten, text)


def _unquoted(word: str) -> str:
    if not word.startswith('"'):
        return word
    with suppress(ValueError):
        return str(json.loads(word))
    return word[1:-1]


def _quoted(word: str) -> str:
    return word if re.fullmatch(_BARE, word) else json.dumps(word, ensure_ascii=False)
