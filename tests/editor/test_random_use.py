"""Whatever a user presses, nothing may crash, and all is undoable."""

import pytest

from sepset import Document, Model, ParityFactor, SparseFactor, Variable
from sepset.examples import EXAMPLES
from sepset.formats import native
from sepset.templates import TEMPLATES
from tests.editor.wanderer import Wanderer


def rows_and_checks():
    bits, cells = [Variable(f"b{n}") for n in range(24)], [Variable(f"x{n}", 6) for n in range(5)]
    factors = [
        TEMPLATES["parity"].make("wide", bits),
        ParityFactor("odd", ["b0", "b1"], (0, 1)),
        TEMPLATES["all-different"].make("unit", cells),
        *(SparseFactor(f"s{n}", [f"b{n}", "x0"], [[0, 1], [1, 4]], shared="s") for n in (2, 3)),
    ]
    return Document(Model([*bits, *cells], factors))


@pytest.mark.parametrize(
    ("example", "seed"),
    [("five-clusters", 1), ("asia", 2), ("kalman", 3), pytest.param("", 5, marks=pytest.mark.slow)],
)
def test_random_use_never_crashes_and_undoes_to_the_start(example, seed):
    editor = Wanderer(EXAMPLES[example].build() if example else rows_and_checks(), seed)
    for _ in range(400):
        editor.act()
        if not editor.session.history.past:
            editor.first = editor.session.document
    saved = native.dumps(editor.session.document)
    assert native.dumps(native.loads(saved)) == saved
    while editor.session.history.past:
        editor.do("undo")
    assert editor.session.document is editor.first


@pytest.mark.slow
def test_a_seed_gives_the_same_actions_again():
    def ending():
        editor = Wanderer("five-clusters", 4)
        for _ in range(120):
            editor.act()
        return native.dumps(editor.session.document), editor.random.random()

    assert ending() == ending()
