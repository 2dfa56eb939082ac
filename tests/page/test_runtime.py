"""The page's own Python, pruned and compiled, under Node."""

import json
from pathlib import Path

from sepset_editor.page.runtime import run_script

HERE = Path(__file__).parent


def test_pruning_leaves_the_libraries_whole():
    assert run_script(HERE / "uses_the_libraries.py", [], HERE) == 0


def test_the_shared_cases_get_their_expected_answers(capfd):
    cases = json.loads((HERE.parent / "cases/expected.json").read_text("utf-8"))
    assert run_script(HERE / "answers_the_cases.py", ["cases"], HERE.parent) == 0
    assert capfd.readouterr().out.count("right:") == len(cases)


def test_a_script_gets_its_arguments_and_its_failure_is_seen(tmp_path, capfd):
    script = tmp_path / "fails.py"
    script.write_text("import sys\nassert not sys.argv[1:], sys.argv[1]")
    assert run_script(script, ["on purpose"], tmp_path) == 1
    assert "AssertionError: on purpose" in capfd.readouterr().err
