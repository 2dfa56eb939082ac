"""Whose distribution a factor is, and names such as p(B|A), which must go on saying so."""

from collections.abc import Collection, Mapping, Sequence

from sepset.factorisation import named_term, term_of
from sepset.factorisation.products import WrittenTerm
from sepset.model import AnyFactor


def head_of(factor: AnyFactor) -> tuple[str, ...]:
    """The variables left of the bar. A Gaussian relation explains its last, whatever its name."""
    if factor.continuous and factor.recipe:
        return factor.scope[-1:]
    term = term_of(factor)
    return term.head if term.is_probability else ()


def name_after(factor: AnyFactor, scope: Sequence[str], head: Collection[str]) -> str:
    """The factor's name once it has that scope and head. Only a name that spells a term changes.

    One that is p(B) whatever B's parents stays so, as its title spells them. With no head it is f.
    """
    named, short = named_term(factor), _is_short(factor)
    if not (named or short):
        return factor.name
    if not head:
        return "f"
    heads = tuple(name for name in scope if name in head)
    given = tuple(name for name in scope if name not in head)
    if short and not named and len(heads) == 1:
        return f"p({heads[0]})"
    term = WrittenTerm(named.symbol if named else "p", heads, given)
    if term == named:
        return factor.name
    return (term if term.is_probability else term._replace(symbol="p")).text


def name_with(factor: AnyFactor, variables: Mapping[str, str]) -> str:
    """The factor's name once its variables have those new names."""
    if variables.keys().isdisjoint(factor.scope):
        return factor.name
    scope = [variables.get(name, name) for name in factor.scope]
    return name_after(factor, scope, [variables.get(name, name) for name in term_of(factor).head])


def _is_short(factor: AnyFactor) -> bool:
    return bool(factor.child) and factor.name == f"p({factor.child})"
