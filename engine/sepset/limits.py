"""How large a file may be. Readers check what a file declares before they allocate it."""

from sepset.errors import LimitError

MAX_FILE_BYTES = 256_000_000
"""After unzipping."""

MAX_VARIABLES = 1_000_000

MAX_STATES = 5_000_000
"""Of all variables together."""

MAX_CELLS = 50_000_000
"""Of all tables together."""

MAX_SCOPE = 32
"""Variables in one table."""

MAX_NESTING = 100
"""Blocks, elements or lists inside one another."""


def require_within(limit: int, amount: int, owner: str, noun: str) -> None:
    """Refuse an amount past its limit.

    >>> require_within(1000, 1001, "The file", "variables")
    Traceback (most recent call last):
    sepset.errors.LimitError: The file has more than 1,000 variables, which is the limit.
    """
    if amount > limit:
        raise LimitError(f"{owner} has more than {limit:,} {noun}, which is the limit.")
