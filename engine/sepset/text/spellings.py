"""Names of variables and states, as they come back from a spreadsheet."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

_INITIALS = {"t": "true", "f": "false", "y": "yes", "n": "no"}


def spellings(names: Sequence[str]) -> Mapping[str, int]:
    """Positions by name. Case is ignored where it can be, as spreadsheets turn true into TRUE."""
    loosened = [folded(name) for name in names]
    counts = Counter(loosened)
    loose = {name: position for position, name in enumerate(loosened) if counts[name] == 1}
    return loose | {name.strip(): position for position, name in enumerate(names)}


def state_spellings(name: str, states: Sequence[str]) -> Mapping[str, int]:
    """
    >>> known = state_spellings("rain", ["no", "yes"])
    >>> [look_up(text, known) for text in ("YES", "rain = no", "y", "maybe")]
    [1, 0, 1, None]
    """
    forms = ["{0} = {1}", "{0}={1}", "{1}"]
    tables = [spellings([form.format(name, state) for state in states]) for form in forms]
    full = {spelling: state for table in tables for spelling, state in table.items()}
    return {letter: full[word] for letter, word in _INITIALS.items() if word in full} | full


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip()).casefold()


def look_up(label: str, known: Mapping[str, int]) -> int | None:
    for text in (label.removeprefix("'").strip(), label.strip()):
        for spelling in (text, folded(text)):
            if spelling in known:
                return known[spelling]
    return None
