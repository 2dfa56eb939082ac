"""The examples. This table is cheap to import: an example's code loads when it is built.

A document's `extras["view"]` may say where it opens: `tab` names a cluster graph (the factor
graph if absent), and `run` holds fields of `Options`. Its notes are a tour, which solutions omit.
"""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from sepset.errors import SepsetError
from sepset.model import Document, Model

TOUR = "tour"
"""The extra that marks a document's notes as an example's own."""


class Example(NamedTuple):
    """An entry of the gallery.

    `source` is the "module:function" of this package that makes the document.
    """

    key: str
    title: str
    summary: str
    source: str

    def build(self) -> Document:
        module, _, function = self.source.partition(":")
        document: Document = getattr(import_module(f"{__name__}.{module}"), function)()
        return replace(document, name=self.title, extras={**document.extras, TOUR: True})


EXAMPLES: Mapping[str, Example] = {
    example.key: example
    for example in (
        Example("start-here", "Start here", "What Sepset is, in two minutes", "networks:rain"),
        Example(
            "three-factors",
            "Three factors",
            "A small tree: one pass in, and one pass out",
            "trees:three_factors",
        ),
        Example(
            "four-variable-chain",
            "Four-variable chain",
            "A marginal is the product of what comes from each side",
            "trees:chain",
        ),
        Example(
            "bethe-graph",
            "Bethe graph",
            "A cluster for each factor, and one for each variable",
            "clusters:five_factors",
        ),
        Example(
            "markov-chain",
            "Markov chain",
            "Five days of weather that forget how they began",
            "trees:weather",
        ),
        Example(
            "five-clusters",
            "Five clusters",
            "Legal graphs, broken ones, and the harm done",
            "clusters:five_clusters",
        ),
        Example(
            "feedback",
            "Feedback",
            "A legal graph that counts one hint many times",
            "clusters:feedback",
        ),
        Example(
            "misconception",
            "Misconception",
            "A loop where converged is far from right",
            "clusters:misconception",
        ),
        Example(
            "asia", "Asia", "Diagnosis at a chest clinic, and explaining away", "networks:asia"
        ),
        Example("student", "Student", "Reasoning with and against the arrows", "networks:student"),
        Example(
            "umbrella",
            "Umbrella",
            "An HMM: filtering, smoothing and Viterbi",
            "trees:umbrella",
        ),
        Example(
            "hamming", "Hamming (7,4)", "Three parity checks find a flipped bit", "codes:hamming"
        ),
        Example("ldpc", "LDPC code", "Decoding twenty noisy voltages", "codes:ldpc"),
        Example(
            "denoising",
            "Ising denoising",
            "Neighbours outvote the noise in a picture",
            "grids:noisy_picture",
        ),
        Example(
            "frustrated-grid",
            "Frustrated grid",
            "Messages that oscillate until they are damped",
            "grids:frustrated",
        ),
        Example(
            "map-colouring", "Map colouring", "Three colours for Australia", "puzzles:australia"
        ),
        Example(
            "sudoku-4",
            "Sudoku 4×4",
            "Candidates fall away, one message at a time",
            "puzzles:small_sudoku",
        ),
        Example(
            "sudoku-9",
            "Sudoku 9×9",
            "The factor graph stalls, and LTRIP solves it",
            "puzzles:large_sudoku",
        ),
        Example("kalman", "Kalman smoother", "The same two passes, with integrals", "trees:kalman"),
        Example(
            "gaussian-grid",
            "Gaussian grid",
            "Exact means and overconfident variances",
            "grids:surface",
        ),
    )
}

GROUPS: Mapping[str, tuple[str, ...]] = {
    "Exact answers": (
        *("start-here", "three-factors", "four-variable-chain", "markov-chain"),
        *("student", "asia", "umbrella", "kalman"),
    ),
    "Loops and cluster graphs": (
        *("five-clusters", "bethe-graph", "feedback", "misconception"),
        *("denoising", "frustrated-grid", "gaussian-grid"),
    ),
    "Codes and puzzles": ("hamming", "ldpc", "map-colouring", "sudoku-4", "sudoku-9"),
}


def example(name: str) -> Model:
    """The model of one of the editor's examples. A wrong name is told the right ones.

    >>> len(example("asia").variables)
    8
    """
    return example_document(name).model


def example_document(name: str) -> Document:
    """An example with its notes and positions, as `load_document` gives a file."""
    if not isinstance(name, str) or name not in EXAMPLES:
        raise SepsetError(f"There is no example {name!r:.60}. {suggestion(str(name))}")
    return EXAMPLES[name].build()


def nearest(word: str, *others: str) -> str | None:
    """The example, or one of the other words, that a wrong name may have meant.

    >>> nearest("Asia.bif"), nearest("sudoku"), nearest("alarm")
    ('asia', 'sudoku-9', None)
    """
    from difflib import get_close_matches

    stem = word[:100].lower().partition(".")[0]
    return next(iter(get_close_matches(stem, [*EXAMPLES, *others], n=1, cutoff=0.7)), None)


def suggestion(word: str) -> str:
    if meant := nearest(word):
        return f"Did you mean the example {meant!r}?"
    return f"The examples are {', '.join(sorted(EXAMPLES))}."
