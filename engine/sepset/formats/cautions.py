"""What to tell someone who opens or exports a file, in plain words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from sepset.formats.catalogue import format_to_write
from sepset.model import AnyFactor, Document, Factor, Model, SparseFactor
from sepset.text.wording import listed

REMARK = "On opening: "
"""Starts a paragraph that a reader has added to a document's notes."""


class FileWarning(UserWarning):
    """A remark about a file, from a function that returns nothing to keep it in."""


def remarks(document: Document) -> list[str]:
    """What was mended or set aside in reading the document's file."""
    lines = document.notes.split("\n")
    return [line.removeprefix(REMARK) for line in lines if line.startswith(REMARK)]


def with_remarks(document: Document, *sentences: str) -> Document:
    """The document with each sentence that isn't empty added to its notes."""
    if not (added := [REMARK + sentence for sentence in sentences if sentence]):
        return document
    return replace(document, notes="\n\n".join(filter(None, [document.notes, *added])))


def cut_short(text: str, subject: str = "The file") -> str:
    """A sentence, if nothing shows that the last number of the text is whole."""
    last_line = text[text.rfind("\n") + 1 :]
    if not last_line or last_line[-1].isspace() or re.search(r"#|^\s*c\s", last_line):
        return ""
    number = last_line[-40:].split()[-1]
    return f"{subject} ends at the number {number}, with no line break, so it may be cut short."


def unnormalised_tables(model: Model) -> list[str]:
    """A sentence for each conditional table with a row whose sum is clearly not 1."""
    tables = [factor for factor in model.factors if isinstance(factor, Factor | SparseFactor)]
    return [sentence for table in tables if (sentence := _worst_row(model, table))]


def _worst_row(model: Model, table: Factor | SparseFactor) -> str | None:
    rows, totals = table.stray_rows()
    if not len(totals):
        return None
    worst = np.abs(totals - 1).argmax()
    parents = [model.variable(name) for name in table.scope if name != table.child]
    row = listed([f"{v.name} = {v.states[k]}" for v, k in zip(parents, rows[worst], strict=True)])
    where = f" where {row}" if row else ""
    return f"{table.name} sums to {totals[worst]:.6g}{where}, not 1. Its numbers are kept."


def losses(document: Document, filename: str, text: str | None = None) -> list[str]:
    """What a file of this name would not keep. Refuses what `write` refuses.

    It is found by writing the file and reading it back, so it can't fall out of step with either.
    A caller that has written the file already can give its `text`.
    """
    target = format_to_write(filename)
    text = target.dumps(document) if text is None else text
    kept = target.loads(text) if target.readable else Document(document.model)
    left_out = [noun for noun, count in _PARTS.items() if count(kept) < count(document)]
    sentences = [f"The file leaves out {listed(left_out)}."] if left_out else []
    if len(kept.model.evidence) < len(document.model.evidence):
        observed = listed(list(document.model.evidence))
        sentences.insert(0, f"The evidence on {observed} is left out, so beliefs will differ.")
    return sentences + list(_renamings(document.model, kept.model))


def _renamings(model: Model, kept: Model) -> Iterator[str]:
    pairs = list(zip(model.variables, kept.variables, strict=True))
    if names := [f"{old.name} → {new.name}" for old, new in pairs if old.name != new.name]:
        yield f"Variables are renamed: {listed(names)}."
    states = {
        f"{old} → {new}": None
        for before, after in pairs
        for old, new in zip(before.states, after.states, strict=True)
        if old != new
    }
    if states:
        yield f"States are renamed: {listed(list(states))}."
    if model.factors_by_name.keys() - kept.factors_by_name.keys():
        yield "Factors lose their names."


def _count_tables(document: Document, has: Callable[[AnyFactor], object]) -> int:
    return sum(bool(has(table)) for table in document.model.factors)


_PARTS: dict[str, Callable[[Document], int]] = {
    "the cluster graphs": lambda document: len(document.model.graphs),
    "which variable is each table's child": lambda d: _count_tables(d, lambda f: f.child),
    "the tables' templates": lambda d: _count_tables(d, lambda f: f.recipe),
    "the sharing of tables": lambda d: _count_tables(d, lambda f: f.shared),
    "the compact form of sparse tables and parity checks": lambda d: _count_tables(
        d, lambda f: not isinstance(f, Factor)
    ),
    "the labels": lambda document: sum(
        variable.label not in ("", variable.name) for variable in document.model.variables
    ),
    "the variables' positions": lambda document: len(document.positions.variables),
    "the factors' positions": lambda document: len(document.positions.factors),
    "the notes": lambda document: bool(document.notes.strip()),
    "the saved settings": lambda document: len(document.extras),
}
