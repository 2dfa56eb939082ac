"""On paper, a formula can't scroll. So long names are shortened as in the drawing, with a key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar, cast

from sepset.text.formulas import Words
from sepset.text.lettering import lettering
from sepset_editor.layout.sizes import shown
from sepset_editor.widgets.worksheet import NumberGrid, WorkedBlock

Written = TypeVar("Written")


def abbreviations(names: Iterable[str]) -> dict[str, str]:
    """For the long stretches of words in these names, except any that would then look alike."""
    texts = dict.fromkeys(part.text for name in names for part in lettering(name))
    among = sorted(texts)
    short = {text: shown(text, among) for text in texts}
    uses = Counter(short.values())
    return {text: brief for text, brief in short.items() if brief != text and uses[brief] == 1}


def abbreviated(written: Written, short: Mapping[str, str]) -> Written:
    """Any nesting of blocks and formulas."""

    def within(part: object) -> object:
        if isinstance(part, Words):
            return Words(short.get(part.text, part.text))
        if isinstance(part, list):
            return [*map(within, part)]
        if isinstance(part, tuple):
            return getattr(part, "_make", tuple)(map(within, part))
        return part

    return cast(Written, within(written)) if short else written


def key_to(short: Mapping[str, str]) -> Iterator[WorkedBlock]:
    if short:
        rows = [[Words(brief), Words(text)] for text, brief in short.items()]
        yield NumberGrid([Words("Written as"), Words("In full")], rows, labels=2)
