"""The page's own Python, pruned and compiled, under Node."""

import json
import re
import sys
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import pytest

from sepset_editor.page import BuildError
from sepset_editor.page.hollowing import USED_MODELS
from sepset_editor.page.parts import EDITOR, ENGINE, WHEEL_PINS
from sepset_editor.page.runtime import HOST_ONLY, run_script
from sepset_editor.page.shortcuts import REPLACEMENTS, with_shortcuts

HERE = Path(__file__).parent


def test_pruning_leaves_all_that_the_editor_uses():
    sources = "".join(
        file.read_text("utf-8")
        for package in (ENGINE, EDITOR)
        for file in package.rglob("*.py")
        if not HOST_ONLY.match(file.relative_to(package.parent).as_posix())
    )
    names = {
        f"{library}:{name}"
        for alias, library in (("nx", "networkx"), ("np", "numpy"))
        for name in re.findall(rf"\b{alias}\.(\w+)", sources)
    }
    names |= set(re.findall(r"(?m)^ +(?:import|from) ([a-z][a-z_.]+)(?: import|$)", sources))
    names = {name for name in names if not HOST_ONLY.match(f"{name.replace('.', '/')}/")}
    assert run_script(HERE / "uses_the_libraries.py", sorted(names), HERE) == 0


def test_no_model_that_the_editor_names_is_hollowed():
    sources = "".join(file.read_text("utf-8") for file in EDITOR.rglob("*.py"))
    assert {"Plot", "Span"} <= set(re.findall(r"\bmodels\.([A-Z]\w+)", sources)) <= {*USED_MODELS}


def test_a_changed_module_is_never_shortened_unseen():
    files = defaultdict(bytes)
    for path, old, _ in REPLACEMENTS:
        files[path] += old.encode()
    with pytest.raises(BuildError, match="shortens has changed"):
        with_shortcuts(dict(files))


def test_headless_tests_run_on_the_pinned_libraries_where_python_allows():
    pins = dict(re.findall(r"(?m)^(bokeh|panel)==(\S+)", WHEEL_PINS.read_text("utf-8")))
    project = (HERE.parents[1] / "pyproject.toml").read_text("utf-8")
    for name, pin in pins.items():
        assert f"{name}=={pin}; python_version >= '3.12'" in project
        assert sys.version_info < (3, 12) or version(name) == pin


@pytest.mark.slow
def test_the_shared_cases_get_their_expected_answers(capfd):
    cases = json.loads((HERE.parent / "cases/expected.json").read_text("utf-8"))
    assert run_script(HERE / "answers_the_cases.py", ["cases"], HERE.parent) == 0
    assert capfd.readouterr().out.count("right:") == len(cases)


def test_a_script_gets_its_arguments_and_its_failure_is_seen(tmp_path, capfd):
    script = tmp_path / "fails.py"
    script.write_text("import sys\nassert not sys.argv[1:], sys.argv[1]")
    assert run_script(script, ["on purpose"], tmp_path) == 1
    assert "AssertionError: on purpose" in capfd.readouterr().err
