"""What an edit leaves behind is what undo needs."""

import gc
import tracemalloc
import weakref

import sepset
from tests.editor.debugging import chain
from tests.editor.sessions import Editor

VARIABLES, EDITS = 100, 10


def test_a_step_of_undo_keeps_a_few_pointers_for_each_node_and_no_lookups():
    variables = [sepset.Variable(f"v{i}") for i in range(VARIABLES)]
    model = sepset.Model(
        variables, [sepset.Factor(f"f{v.name}", [v.name], [1, 2]) for v in variables]
    )
    editor = Editor(sepset.Document(model))
    session = editor.session

    def held_after_edits():
        for _ in range(EDITS):
            editor.handle("randomise", ["fv0"])
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        growth = -held_after_edits() + held_after_edits()
    finally:
        tracemalloc.stop()
    # Two tuples of pointers are 16 bytes a variable. The lookups would be 100 more.
    assert growth / EDITS < 50 * VARIABLES
    while session.history.past:
        session.undo()
    assert session.model.factor("fv0").values.tolist() == [1, 2]


def test_what_a_run_has_drawn_keeps_no_old_board_alive():
    editor = Editor(chain(4))
    session, boards = editor.session, []
    editor.do("run")
    editor.do("dock", "Messages")
    for number in range(EDITS):
        boards.append(weakref.ref(session.board))
        editor.do("rename", session.board.items[1].key, f"y{number}")
    assert "y9" in editor.soup("dock").get_text()
    gc.collect()
    # The last two are in memos, and the first may be in one that nothing has asked since.
    assert not any(board() for board in boards[1:-2])
