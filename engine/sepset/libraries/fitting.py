"""Fitting a model to a library that holds less, and giving its factors their names back."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from sepset.errors import FormatError, LimitError, SepsetError
from sepset.formats.cautions import unnormalised_tables
from sepset.formats.exporting import conditional_tables, discrete_factors
from sepset.model import Factor, Model
from sepset.model.names import free_name
from sepset.model.potentials import product_over
from sepset.model.variable import state_weights
from sepset.network import bayesian_parents
from sepset.text.wording import listed

_ANY_TABLES = 'The kind "markov" holds any tables.'


def require_kind(kind: object, kinds: Collection[str]) -> None:
    if not isinstance(kind, str) or kind not in kinds:
        raise SepsetError(f"There is no kind {kind!r:.60}. Try {', '.join(kinds)}.")


def require_no_evidence(model: Model, holder: str) -> None:
    if model.evidence:
        other_way = "" if model.continuous else ' Or ask for "markov", which has it as factors.'
        raise FormatError(
            f"{holder} holds no evidence, and the model observes {listed(list(model.evidence))}."
            " Convert model.with_only({}), and give model.evidence to the library's inference."
            + other_way
        )


def require_discrete(model: Model, holder: str) -> None:
    if continuous := [variable.name for variable in model.variables if variable.continuous]:
        raise FormatError(f"{holder} can't hold the continuous variable {continuous[0]!r}.")


def natural_kind(model: Model) -> str:
    is_network = 0 < len(model.factors) == len(model.variables) and bayesian_parents(model)
    return "bayesian" if is_network else "markov"


def network_tables(model: Model, holder: str) -> list[Factor]:
    """Each with its child last. Other programs take it on trust that the rows sum to 1."""
    require_discrete(model, holder)
    require_no_evidence(model, holder)
    if sentences := unnormalised_tables(model):
        stray = sentences[0].removesuffix(" Its numbers are kept.")
        raise FormatError(f"{holder} needs distributions, and {stray} {_ANY_TABLES}")
    return conditional_tables(model, holder, _ANY_TABLES)


def field_tables(
    model: Model, holder: str, clash: Callable[[Sequence[Factor]], bool]
) -> list[Factor]:
    """The same product, evidence included, with a factor on every variable and none on nothing.

    Factors on the same variables become one if they `clash` in the other library.
    """
    require_discrete(model, holder)
    seen = [
        Factor(f"evidence({name})", [name], state_weights(model.variable(name), observation))
        for name, observation in model.evidence.items()
    ]
    tables = _without_constants(model, [*discrete_factors(model, holder), *seen], holder)
    groups: dict[frozenset[str], list[Factor]] = {}
    for table in tables:
        groups.setdefault(frozenset(table.scope), []).append(table)
    merged: dict[Factor, Factor | None] = {}
    for first, *others in groups.values():
        if others and clash([first, *others]):
            merged |= {first: multiplied(model, first.scope, [first, *others])}
            merged |= dict.fromkeys(others)
    held = set[str]().union(*groups)
    ones = [multiplied(model, [name], []) for name in model.sizes if name not in held]
    return with_free_names([*filter(None, (merged.get(table, table) for table in tables)), *ones])


def _without_constants(model: Model, tables: list[Factor], holder: str) -> list[Factor]:
    """They are multiplied into the first of the others."""
    if not (constants := [table for table in tables if not table.scope]):
        return tables
    if not (rest := [table for table in tables if table.scope]):
        raise FormatError(f"{holder} can't hold {constants[0].name!r}, a factor of no variables.")
    return [multiplied(model, rest[0].scope, [rest[0], *constants]), *rest[1:]]


def multiplied(model: Model, scope: Sequence[str], tables: Sequence[Factor]) -> Factor:
    """Their product as one table over the scope, which must lose no cell to rounding."""
    name = "·".join(table.name for table in tables) or f"1({','.join(scope)})"
    whole = product_over({v: model.sizes[v] for v in scope}, [t.potential for t in tables])
    values = whole.unnormalised
    kept = values[whole.logs > -np.inf]
    if not (np.isfinite(kept) & (kept >= np.finfo(float).tiny)).all():
        raise LimitError(f"The product {name} has to be one table, and is beyond floating point.")
    return Factor(name, scope, values)


def with_free_names(factors: Iterable[Factor]) -> list[Factor]:
    """Names that are made from scopes may clash."""
    named: dict[str, Factor] = {}
    for factor in factors:
        name = free_name(factor.name, named)
        named[name] = factor if name == factor.name else replace(factor, name=name)
    return list(named.values())


def field_name(scope: Sequence[str]) -> str:
    return f"φ({','.join(scope)})"
