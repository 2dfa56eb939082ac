"""MacKay's alist: the sparse parity-check matrix of a binary code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sepset.errors import FormatError
from sepset.formats.words import WordReader, all_words
from sepset.limits import Allowance
from sepset.model import AnyFactor, Document, Model, Variable
from sepset.model.arguments import plain_arguments
from sepset.templates import TEMPLATES


def loads(text: str) -> Document:
    """A variable for each bit and a factor for each check. The file holds no channel."""
    bits, checks = parity_checks(text)
    variables = [Variable(f"x{bit}") for bit in range(bits)]
    named = {f"c{k}": check for k, check in enumerate(checks)}
    return Document(Model(variables, parity_factors(variables, named)))


def parity_factors(bits: Sequence[Variable], checks: Mapping[str, list[int]]) -> list[AnyFactor]:
    """A factor for each named check that has bits."""
    one = TEMPLATES["parity"].make("c", [Variable("bit")])
    return [
        replace(one, name=name, scope=tuple([bits[bit].name for bit in check]))
        for name, check in checks.items()
        if check
    ]


@plain_arguments
def parity_checks(text: str) -> tuple[int, list[list[int]]]:
    """The number of bits, and the bits of each check, counted from 0.

    >>> parity_checks("3 2  2 2  1 2 1  2 2  1 0  1 2  2 0  1 2  2 3")
    (3, [[0, 1], [1, 2]])
    """
    with all_words(text) as words:
        bits, count = words.count("the number of bits"), words.count("the number of checks")
        Allowance().add_variables(bits, 2 * bits)
        words.counts(2, "a largest degree")
        bit_degrees = words.counts(bits, "a bit's degree")
        check_degrees = words.counts(count, "a check's degree")
        columns = [_members(words, degree, count, "check") for degree in bit_degrees]
        checks = [_members(words, degree, bits, "bit") for degree in check_degrees]
        while words.remaining:
            if words.count("the end of the file"):
                raise FormatError("The lists are longer than the degrees say.")
    by_bit = {(bit, check) for bit, column in enumerate(columns) for check in column}
    by_check = {(bit, check) for check, row in enumerate(checks) for bit in row}
    if by_bit != by_check:
        bit, check = min(by_bit ^ by_check)
        raise FormatError(
            f"The lists of bit {bit + 1} and check {check + 1} disagree on whether they are joined."
        )
    return bits, checks


def _members(words: WordReader, degree: int, size: int, noun: str) -> list[int]:
    """One list. It counts from 1, and 0 is padding."""
    members: set[int] = set()
    while len(members) < degree:
        member = words.index(size + 1, f"a {noun}")
        if member in members:
            raise FormatError(f"A list has the {noun} {member} twice.")
        if member:
            members.add(member)
    return sorted(member - 1 for member in members)
