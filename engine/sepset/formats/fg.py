"""libDAI's factor graphs. The first variable of a scope runs fastest, and zeros are left out."""

import numpy as np

from sepset.document import Document
from sepset.errors import FormatError
from sepset.factor import Factor
from sepset.formats.words import Words, all_words
from sepset.limits import Allowance
from sepset.model import Model
from sepset.variable import Variable


def loads(text: str) -> Document:
    allowance = Allowance()
    sizes: dict[int, int] = {}
    with all_words(text) as words:
        count = words.count("the number of factors")
        factors = [_factor(words, f"f{k}", sizes, allowance) for k in range(count)]
    variables = [Variable(f"x{label}", sizes[label]) for label in sorted(sizes)]
    return Document(Model(variables, factors))


def _factor(words: Words, name: str, sizes: dict[int, int], allowance: Allowance) -> Factor:
    arity = words.count(f"the number of variables of {name!r}")
    labels = words.counts(arity, "a variable's label")
    shape = words.counts(arity, "a number of states")
    for label, size in zip(labels, shape, strict=True):
        if size == 0:
            raise FormatError(f"Variable 'x{label}' needs at least one state.")
        if label not in sizes:
            allowance.add_variables(1, size)
        if sizes.setdefault(label, size) != size:
            raise FormatError(f"'x{label}' has {size} states here, but {sizes[label]} earlier.")
    cells = allowance.add_table(name, shape)
    entries: dict[int, float] = {}
    for _ in range(words.count(f"the number of entries of {name!r}")):
        index = words.index(cells, "an entry's index")
        if index in entries:
            raise FormatError(f"The table {name!r} has the entry {index} twice.")
        entries[index] = words.number("an entry's value")
    values = np.zeros(shape)
    values.T.flat[list(entries)] = list(entries.values())
    values.flags.writeable = False
    return Factor(name, [f"x{label}" for label in labels], values)
