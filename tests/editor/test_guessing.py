"""While a message is to be guessed, the screen is about that one."""

from sepset import load_document
from sepset_editor.features.debugger.motion import current_ends
from tests.editor.sessions import Editor
from tests.editor.test_handouts import TREE


def test_a_question_shows_its_own_inputs_and_edge():
    editor = Editor(load_document(TREE))
    editor.do("step")
    clusters = editor.session.board.graph.clusters
    for _ in range(6):
        editor.do("guess")
        question, inspector = (editor.soup(region) for region in ("dock", "inspector"))
        source, target = (clusters[end].name for end in current_ends(editor.session))
        assert question.h3.get_text() == f"What does {source} send to {target}?"
        assert inspector.h2.get_text() == f"{source} → {target}"
        assert "Result" not in inspector.get_text()
        editor.do("step")
    editor.do("stop-guessing")
    assert "Result" in editor.html("inspector")
