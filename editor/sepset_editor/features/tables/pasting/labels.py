"""What one cell of text may name: a variable, a state, or a probability such as P(B | A)."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sepset import Variable
from sepset.text.spellings import folded, look_up, spellings, state_spellings

_PROBABILITY = re.compile(r"(?:p|pr|prob) ?[(\[]([^|]*)(?:\|(.*))?[)\]]", re.IGNORECASE)
_OPPOSITES = (("true", "false"), ("yes", "no"), ("t", "f"), ("y", "n"), ("on", "off"), ("1", "0"))


class Probability(NamedTuple):
    """The texts on either side of the bar."""

    head: list[str]
    given: list[str]


def probability(text: str) -> Probability | None:
    """
    >>> probability("Pr(C | A, B)")
    Probability(head=['C'], given=['A', 'B'])
    """
    if match := _PROBABILITY.fullmatch(text):
        head, given = ([n.strip() for n in side.split(",") if n] for side in match.groups(""))
        return Probability(head, given)
    return None


def axis_named(text: str, variables: Sequence[Variable]) -> int | None:
    return look_up(text, spellings([variable.name for variable in variables]))


def state_named(text: str, variable: Variable, variables: Sequence[Variable]) -> int | None:
    """The state in "yes", "rain=yes" or "P(rain=yes | sky)", or in "P(rain)" and "P(¬rain)"."""
    known = _state_spellings(variable)
    if (state := look_up(text, known)) is not None:
        return state
    match probability(text):
        case Probability([event], given) if all(
            axis_named(name, variables) is not None for name in given
        ):
            return look_up(event, {**_event_spellings(variable), **known})
    return None


def is_state(text: str, variables: Sequence[Variable]) -> bool:
    return any(state_named(text, variable, variables) is not None for variable in variables)


@lru_cache(maxsize=64)
def _state_spellings(variable: Variable) -> Mapping[str, int]:
    return state_spellings(variable.name, variable.states)


def _event_spellings(variable: Variable) -> Mapping[str, int]:
    """The name of a variable that is true or false also stands for its being true."""
    name, states = folded(variable.name), [folded(state) for state in variable.states]
    for true, false in _OPPOSITES:
        if sorted(states) == sorted((true, false)):
            denials = {sign + name: states.index(false) for sign in ("¬", "~", "!", "not ")}
            return {name: states.index(true), **denials}
    return {}
