"""Fitting a model to a format that holds less: only tables, only a network, only plain names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from sepset.errors import FormatError, LimitError
from sepset.limits import Allowance
from sepset.model import AnyFactor, Factor, Model, Variable
from sepset.network import is_table_of, peeled

_MOST_REPEATED = 100_000
"""Up to this many numbers, shared tables are repeated, which is plainer to read."""
_ALTERNATIVE = "UAI and .fg hold any tables."
_SIGNS = {"<=": "le", ">=": "ge", "<": "lt", ">": "gt", "≤": "le", "≥": "ge", "+": "plus"}


def discrete_factors(model: Model, format_name: str) -> list[Factor]:
    misfits = [f"the continuous variable {v.name!r}" for v in model.variables if v.continuous]
    misfits += [f"the Gaussian {f.name!r}" for f in model.factors if f.continuous]
    if misfits:
        raise FormatError(f"{format_name} can't hold {misfits[0]}. Save it as .sepset.json or .py.")
    allowance = Allowance()
    try:
        for factor in model.factors:
            allowance.add_table(factor.name, [model.sizes[name] for name in factor.scope])
        return list(model.tables)
    except LimitError as error:
        advice = f"{format_name} holds only dense tables, each in full. Save it as .sepset.json."
        raise LimitError(f"{error} {advice}") from None


def borrowing(factors: Iterable[AnyFactor]) -> set[AnyFactor]:
    """The factors that are written without numbers, as the first of their shared name has them."""
    firsts: dict[str, AnyFactor] = {}
    borrowers, repeated = set(), 0
    for factor in factors:
        first = factor if factor.shared is None else firsts.setdefault(factor.shared, factor)
        if first is not factor and first.has_numbers_of(factor):
            borrowers.add(factor)
            repeated += sum([getattr(factor, key).size for key in factor.array_keys])
    return borrowers if repeated > _MOST_REPEATED else set()


def with_child_last(factor: Factor, child: str) -> Factor:
    parents = [name for name in factor.scope if name != child]
    return replace(factor.reordered([*parents, child]), child=child)


def conditional_tables(model: Model, format_name: str, advice: str = _ALTERNATIVE) -> list[Factor]:
    """Each variable's table, with that child last. Refuses what is not a Bayesian network."""
    factors = discrete_factors(model, format_name)
    tables = peeled(factors)
    taken = set(tables.values())
    problem = f"{format_name} holds only Bayesian networks, and"
    if left := [factor for factor in factors if factor not in taken]:
        raise FormatError(f"{problem} {_obstacle(left)}. {advice}")
    for name in model.sizes:
        if name not in tables:
            raise FormatError(f"{problem} {name!r} has no table of its own. {advice}")
    if not tables:
        raise FormatError(f"{problem} the model is empty.")
    return [with_child_last(tables[name], name) for name in model.sizes]


def _obstacle(left: Sequence[Factor]) -> str:
    """Why peeling stopped at these factors."""
    for factor in left:
        if not any(is_table_of(factor, name) for name in factor.scope):
            return f"factor {factor.name!r} is not a conditional distribution"
    for child, count in Counter(factor.child for factor in left).items():
        if child and count > 1:
            return f"{child!r} is the child of {count} tables"
    if all(factor.child for factor in left):
        return f"the arrows form a cycle, at or below {left[0].child!r}"
    return "the factors can't be read as one table for each variable, without a cycle"


class Spelling:
    """A model's variables as a format spells them, by their own names. Names stay distinct."""

    def __init__(
        self, model: Model, name_rule: Callable[[str], str], state_rule: Callable[[str], str]
    ) -> None:
        names = _respelt(list(model.sizes), name_rule)
        self.variables = {
            variable.name: replace(
                variable, name=name, states=_respelt(variable.states, state_rule)
            )
            for variable, name in zip(model.variables, names, strict=True)
        }

    def scope(self, factor: Factor) -> list[Variable]:
        return [self.variables[name] for name in factor.scope]


def _respelt(names: Sequence[str], rule: Callable[[str], str]) -> tuple[str, ...]:
    """A name that the rule leaves alone is kept, even if another comes to be spelt like it."""
    wanted = [rule(name) for name in names]
    taken = {name for name, spelt in zip(names, wanted, strict=True) if name == spelt}
    for place, (name, spelt) in enumerate(zip(names, wanted, strict=True)):
        if name != spelt:
            while spelt in taken:
                spelt = f"{spelt}_{place + 1}"
            taken.add(spelt)
            wanted[place] = spelt
    return tuple(wanted)


def identifier(text: str, keywords: re.Pattern[str]) -> str:
    """The text in ASCII letters, digits and underscores, starting with no digit.

    >>> [identifier(text, re.compile("if")) for text in ("Größe", "φ₁", ">=7.5", "2nd", "if")]
    ['Grosse', 'phi1', 'ge7_5', '_2nd', 'if_']
    """
    letters = re.sub(r"[<>]=|\W|[^\0-\x7f]", _in_ascii, unicodedata.normalize("NFKD", text))
    name = letters if letters[:1].isidentifier() else f"_{letters}"
    return f"{name}_" if keywords.fullmatch(name) else name


def _in_ascii(found: re.Match[str]) -> str:
    sign = found[0]
    if sign in _SIGNS or sign.casefold() == "ss":
        return _SIGNS.get(sign, "ss")
    if greek := re.fullmatch(r"GREEK \w+ LETTER (\w+)", unicodedata.name(sign, "")):
        return greek[1].title() if sign.isupper() else greek[1].lower()
    return "" if unicodedata.combining(sign) else "_"
