"""A product of terms such as `f(x,y)` and `p(B|A)`, or arrows, typed plainly or in LaTeX."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate
from reprlib import repr as quoted
from typing import NamedTuple

from sepset.errors import FormatError
from sepset.factorisation.arrows import ParentAndChild, take_arrows
from sepset.model.names import require_distinct
from sepset.network import require_no_cycle

PROBABILITY = ("p", "P", "Pr")
_QUOTED = r'"(?:[^"]|"")*"'
_WORD = r"\w+(?:[-.]\w+)*['′]*"
_TOKEN = re.compile(rf"{_QUOTED}|{_WORD}|\.\.\.|\S")
_SIGNS = str.maketrans("₀₁₂₃₄₅₆₇₈₉∣（）[]ϕ", "0123456789|()()φ")
_REWRITES = (
    (r"\\(?:propto|equiv)|:=|∝", "="),
    (r"--?>|\\(?:to|rightarrow)(?![a-z])", "→"),
    (r"<--?|\\(?:gets|leftarrow)(?![a-z])", "←"),
    (r"\\(?:mid|vert)(?![a-z])", "|"),
    (r"\\[lc]?dots|…", "..."),
    (r"\\(?:left|right|[bB]ig[lr]?|cdot|times|q?quad)(?![a-z])|\\[,;:! \\()]|[$&*·⋅×]", " "),
    (r"\\(?:text|math|operatorname)[a-z]*\{([^{}]*)\}", r"\1"),
    (r"\\[dt]?frac *\{?1\}? *\{?Z\}?|\( *1 */ *Z *\)|\b1 */ *Z\b|\bZ\^\{?\(?-1\)?\}?", " "),
    (r"\\Pr\b", "Pr"),
    (r"_\{([\w, ]*)\}", lambda match: re.sub("[, ]", "", match[1])),
    (r"\\(?:var)?([A-Za-z]+)", lambda match: _greek(match[1])),
)


class WrittenTerm(NamedTuple):
    """A factor as it is written: `symbol(head | given)`."""

    symbol: str
    head: tuple[str, ...]
    given: tuple[str, ...] = ()

    @property
    def scope(self) -> tuple[str, ...]:
        return self.given + self.head

    @property
    def is_probability(self) -> bool:
        return bool(self.given or (self.head and self.symbol in PROBABILITY))

    @property
    def text(self) -> str:
        sides = [",".join(map(_written, side)) for side in (self.head, self.given) if side]
        return f"{_written(self.symbol)}({'|'.join(sides)})"


def read_terms(text: str, known: Container[str]) -> list[WrittenTerm]:
    """The terms after the last "=" or "∝". `known` names keep their underscores."""
    pieces = re.split(f"({_QUOTED})", text)
    for number in range(0, len(pieces), 2):
        pieces[number] = pieces[number].translate(_SIGNS)
        for pattern, replacement in _REWRITES:
            pieces[number] = re.sub(pattern, replacement, pieces[number])
    tokens: list[str] = _TOKEN.findall("".join(pieces))
    depths = list(accumulate((token == "(") - (token == ")") for token in tokens))
    start = max((n + 1 for n, t in enumerate(tokens) if t == "=" and not depths[n]), default=0)
    of_terms, arrows = take_arrows(tokens[start:])
    rest = iter(of_terms)
    found = [_read_term(token, rest, known) for token in rest if token not in ",;."]
    if arrows:
        return _with_arrows(found, [(_name(p, known), _name(c, known)) for p, c in arrows])
    if not found:
        raise FormatError("Type some factors, such as f(x,y) g(y) or p(A) p(B|A).")
    return found


def _with_arrows(terms: list[WrittenTerm], arrows: Sequence[ParentAndChild]) -> list[WrittenTerm]:
    """Each arrow adds a parent to its child's term. A variable that is new gets a term too."""
    homes = {t.head[0]: n for n, t in enumerate(terms) if t.is_probability and len(t.head) == 1}
    mentioned = {name for term in terms for name in term.scope}
    parents = {name: terms[home].given for name, home in homes.items()}
    for parent, child in arrows:
        require_no_cycle(parents, parent, child)
        if parent not in mentioned:
            parents.setdefault(parent, ())
        parents[child] = tuple(dict.fromkeys((*parents.get(child, ()), parent)))
    for name, home in homes.items():
        terms[home] = terms[home]._replace(given=parents.pop(name))
    return terms + [WrittenTerm("p", (name,), given) for name, given in parents.items()]


def _read_term(first: str, rest: Iterator[str], known: Container[str]) -> WrittenTerm:
    symbol = _name(first, known)
    if next(rest, "") != "(":
        raise FormatError(f"{quoted(symbol)} needs its variables in brackets, as in f(x,y).")
    sides: list[list[str]] = [[]]
    for token in rest:
        if token == ")":
            term = WrittenTerm(symbol, *map(tuple, sides))
            require_distinct(term.scope, quoted(term.text), "variable")
            return term
        if token == "|" and len(sides) == 1 and sides[0]:
            sides.append([])
        elif token == "(":
            break
        elif token == "...":
            last = _name(next((token for token in rest if token != ","), token), known)
            sides[-1] += _run_up_to(last, after=(sides[-1] or [""])[-1])
        elif token != ",":
            sides[-1].append(_name(token, known))
    raise FormatError(f"The bracket after {quoted(symbol)} is never closed.")


def _run_up_to(last: str, after: str) -> list[str]:
    """The names that "x1, ..., x4" leaves out, and its last."""
    ends = re.fullmatch(r"(\D*)(\d{1,6}) \1(\d{1,6})", f"{after} {last}")
    if not ends or not 0 < int(ends[3]) - int(ends[2]) <= 32:
        raise FormatError("'...' stands for a short run of numbered names, as in x1,...,x4.")
    return [f"{ends[1]}{number + 1}" for number in range(int(ends[2]), int(ends[3]))]


def _name(token: str, known: Container[str]) -> str:
    """A subscript joins its name, so x_1 is x1."""
    if len(token) > 2 and token.startswith('"'):
        return token[1:-1].replace('""', '"')
    if not re.fullmatch(_WORD, token):
        raise FormatError(
            f"A name was expected, not {quoted(token)}. A factorisation is a product,"
            " such as f(x,y) g(y). Put an unusual name in double quotes."
        )
    return token if token in known else re.sub(r"^([^\W_]+)_(\d+|[^\W_])$", r"\1\2", token)


def _written(name: str) -> str:
    plain = re.fullmatch(_WORD, name) and name == name.translate(_SIGNS)
    return name if plain else '"' + name.replace('"', '""') + '"'


def _greek(name: str) -> str:
    size = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {size} LETTER {name.upper().replace('MBD', 'MD')}")
    except KeyError:
        raise FormatError(f"\\{name} can't be read. Write out each factor, as in f(x,y).") from None
