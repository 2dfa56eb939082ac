"""A parity check in the user's terms, which count the variables that are on.

The factor counts those that are in their second state, which may be the one that is off.
"""

from collections.abc import Sequence

from sepset.factor import Recipe
from sepset.model import ParityFactor
from sepset.templates import TEMPLATES
from sepset_editor.edits.templates import Variables


def weights_of(variables: Variables, check: ParityFactor) -> tuple[float, float]:
    """Its value where an even, and an odd, number of its variables are on."""
    even, odd = check.parity[:: _direction(variables, check.scope)].tolist()
    return even, odd


def check_on(
    variables: Variables, name: str, scope: Sequence[str], even: float, odd: float
) -> ParityFactor:
    """It follows the template whenever that gives these values."""
    recipe = Recipe("parity", {"otherwise": odd}) if scope and odd <= even == 1 else None
    return ParityFactor(name, scope, (even, odd)[:: _direction(variables, scope)], recipe=recipe)


def _direction(variables: Variables, scope: Sequence[str]) -> int:
    even = scope and TEMPLATES["parity"].make("even", [variables[name] for name in scope])
    return -1 if even and not even.arrays()["parity"][0] else 1
