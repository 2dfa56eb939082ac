"""The wheel as a user gets it: installed into a new environment, with no Node and no checkout."""

import os
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.e2e.browser import ROOT, editor_page

pytestmark = pytest.mark.slow

README = (ROOT / "README.md").read_text("utf-8")


def pip(*words, **options):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], check=True, **options)


def wheel_in(folder, *words, **options):
    pip("wheel", "--no-deps", "--wheel-dir", folder, *words, ROOT, **options)
    (wheel,) = folder.glob("*.whl")
    return wheel


def newest_python():
    """The newest on the PATH or under pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [*pyenv.glob("versions/*/bin"), *map(Path, os.get_exec_path())]
    found = [python for folder in folders for python in folder.glob("python3.[1-9][0-9]")]
    for python in sorted(found, key=lambda python: python.name, reverse=True):
        if subprocess.run([python, "--version"], capture_output=True).returncode == 0:
            return python
    return Path(sys.executable)


def installed(wheel, python, folder):
    """A way to run programs that sees only a new environment, which has not even pip."""
    subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    programs = folder / "venv/bin"
    pip("--python", programs / "python", "install", "--no-compile", wheel)
    browser = programs / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{folder}/opened"\n')
    browser.chmod(0o755)
    alone = {"PATH": str(programs), "HOME": str(folder), "BROWSER": str(browser)}
    return lambda *words: subprocess.run(
        words, cwd=folder, env=alone, capture_output=True, encoding="utf-8"
    )


def test_the_readme_runs_from_the_wheel_and_opens_the_editor(browser, tmp_path):
    wheel = wheel_in(tmp_path)
    commands = re.findall(r"^sepset .*", README, re.MULTILINE)
    programs = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    assert commands and programs
    for folder, python in (tmp_path / "this", sys.executable), (tmp_path / "new", newest_python()):
        run = installed(wheel, python, folder)
        for command in commands:
            done = run(*shlex.split(command, comments=True))
            # `check` exits with 1 when it finds something.
            assert done.returncode == command.startswith("sepset check"), done.stderr
            assert done.stdout and not done.stderr
        for program in programs:
            assert run("python", "-c", program).stderr == ""
        assert (folder / "opened").read_text().startswith(folder.as_uri())
        assert not list(folder.glob("venv/lib/*/site-packages/pip"))
    page = Path(run("sepset", "edit", "asia", "--no-open").stdout.strip())
    with editor_page(browser, page) as editor:
        editor.wait_for_function("document.title.startsWith('Asia')")


def test_without_node_there_is_a_library_and_a_command_that_says_how_to_get_the_editor(tmp_path):
    wheel = wheel_in(tmp_path, "--no-build-isolation", env=os.environ | {"PATH": ""})
    with zipfile.ZipFile(wheel) as zipped:
        zipped.extractall(tmp_path)
    assert "the Sepset authors" in next(tmp_path.glob("*.dist-info/licenses/LICENSE")).read_text()

    def sepset(*words):
        command = [sys.executable, "-E", "-m", "sepset_editor.cli", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert sepset("solve", "asia").returncode == 0
    refusal = sepset("edit")
    assert refusal.returncode == 2
    assert "`node` is not on the PATH" in refusal.stderr and "--force-reinstall" in refusal.stderr
