"""The UAI competitions' models and evidence. The last variable of a scope runs fastest."""

import math
import re
from decimal import Decimal

from sepset.errors import FormatError
from sepset.formats.cautions import cut_short
from sepset.formats.dialects import refuse_agrum_uai, refuse_pgmpy_uai
from sepset.formats.exporting import discrete_factors, with_child_last
from sepset.formats.lines import excerpt
from sepset.formats.network import table_name
from sepset.formats.numbers import spell_rows
from sepset.formats.words import WordReader, all_words, without_comments
from sepset.limits import Allowance
from sepset.model import Document, Factor, Model, Observation, Variable


def loads(text: str) -> Document:
    refuse_agrum_uai(text)
    allowance = Allowance()
    with all_words(text) as words:
        kind = words.word("MARKOV or BAYES")
        if kind.upper() not in ("MARKOV", "BAYES"):
            raise FormatError(f"Expected MARKOV or BAYES, but found {excerpt(kind)}.")
        variables = _variables(words, allowance)
        scopes = [_scope(words, variables) for _ in range(words.count("the number of factors"))]
        children = _children(scopes) if kind.upper() == "BAYES" else [None] * len(scopes)
        names = [table_name(child) if child else f"f{k}" for k, child in enumerate(children)]
        for name, scope in zip(names, scopes, strict=True):
            allowance.add_table(name, [len(variable.states) for variable in scope])
        factors = [_factor(words, *parts) for parts in zip(names, scopes, children, strict=True)]
    refuse_pgmpy_uai(factors)
    return Document(Model(variables, factors))


def loads_evidence(text: str, model: Model) -> tuple[dict[str, Observation], str]:
    """`n variable state ...`, which files from 2010 put after a number of samples.

    Returns the evidence, and a sentence if the file may be cut short.
    """
    if (samples := _count_samples(text)) > 1:
        raise FormatError(
            f"It reads as {samples} samples, and Sepset applies one sample. Write that alone, on"
            " one line: the number of observed variables, and then each with its state."
        )
    evidence: dict[str, Observation] = {}
    could_go_on = False
    with all_words(text) as words:
        count = words.count("the number of observed variables")
        if count == 1 and words.remaining % 2:
            count = words.count("the number of observed variables")
        if words.remaining != 2 * count:
            raise FormatError(
                f"Expected {count} pairs of a variable and a state, but {words.remaining} numbers"
                " follow. The file must hold one sample of evidence."
            )
        for _ in range(count):
            variable = model.variables[words.index(len(model.variables), "a variable")]
            if variable.continuous:
                raise FormatError(f"{variable.name!r} is continuous, so it has no states.")
            index = words.index(len(variable.states), f"a state of {variable.name!r}")
            if evidence.setdefault(variable.name, variable.states[index]) != variable.states[index]:
                raise FormatError(f"{variable.name!r} is observed in two different states.")
            could_go_on = 0 < 10 * index < len(variable.states)
    return evidence, cut_short(text, "The evidence file") if could_go_on else ""


def _count_samples(text: str) -> int:
    """The file's first number, if that many samples follow that each start a line, or else 0."""
    lines = [words for line in without_comments(text).split("\n") if (words := line.split())]
    samples = missing = 0
    for words in lines[1:]:
        if not missing:
            if not words[0].isdecimal() or len(words[0]) > 9:
                return 0
            samples, missing = samples + 1, 1 + 2 * int(words[0])
        missing -= len(words)
    return samples if not missing and lines[:1] == [[str(samples)]] else 0


def _variables(words: WordReader, allowance: Allowance) -> list[Variable]:
    count = words.count("the number of variables")
    allowance.add_variables(count, 0)
    sizes = words.counts(count, "a number of states")
    allowance.add_variables(0, sum(sizes))
    return [Variable(f"x{index}", size) for index, size in enumerate(sizes)]


def _scope(words: WordReader, variables: list[Variable]) -> list[Variable]:
    arity = words.count("the size of a scope")
    return [variables[words.index(len(variables), "a variable")] for _ in range(arity)]


def _children(scopes: list[list[Variable]]) -> list[str | None]:
    """The last of each scope. A further factor on the same child is just a factor."""
    children: list[str | None] = [None] * len(scopes)
    first = {scope[-1].name: k for k, scope in reversed(list(enumerate(scopes))) if scope}
    for child, k in first.items():
        children[k] = child
    return children


def _factor(words: WordReader, name: str, scope: list[Variable], child: str | None) -> Factor:
    shape = [len(variable.states) for variable in scope]
    cells = words.count(f"the size of the table {name!r}")
    if cells != math.prod(shape):
        raise FormatError(f"The table {name!r} has {cells} values, but needs {math.prod(shape)}.")
    values = words.numbers(cells, f"a value of the table {name!r}").reshape(shape)
    return Factor(name, [variable.name for variable in scope], values, child=child)


def dumps(document: Document) -> str:
    """BAYES if each variable is the child of one table and there are no others, or else MARKOV."""
    variables, factors = document.model.variables, discrete_factors(document.model, "UAI")
    indices = {variable.name: index for index, variable in enumerate(variables)}
    children = {factor.child: factor for factor in factors}
    bayes = len(factors) == len(variables) and children.keys() == indices.keys()
    if bayes:
        factors = [with_child_last(children[name], name) for name in indices]
    sizes = " ".join(str(len(variable.states)) for variable in variables)
    lines = ["BAYES" if bayes else "MARKOV", str(len(variables)), sizes, str(len(factors))]
    for factor in factors:
        lines.append(" ".join(map(str, [len(factor.scope), *map(indices.get, factor.scope)])))
    for factor in factors:
        lines += ["", str(factor.values.size), *spell_rows(factor.values)]
    return _without_exponents("\n".join([*lines, ""]))


def _without_exponents(text: str) -> str:
    """The same numbers in full, since pgmpy reads no exponents."""
    return re.sub(r"(?<!\S)[\d.]++e\S+", lambda number: f"{Decimal(number[0]):f}", text)
