import base64
import gzip
import json
import re
import shutil
import subprocess
import sys
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sepset_editor.cli import main
from sepset_editor.page import BuildError, build_page, open_editor, parts, runtime
from sepset_editor.page.cache import cache_folder, cached
from sepset_editor.page.shortcuts import REPLACEMENTS, with_shortcuts
from tests.oracle import CASES

ROOT = Path(__file__).parents[2]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEPSET_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def page():
    return build_page(ROOT / "dist/sepset.html")


def test_the_cache_makes_a_folder_once_for_each_input(empty_cache, tmp_path):
    pins, made = tmp_path / "pins", []
    for version in "1", "1", "2", "1":
        pins.write_text(version)
        cached("part", [pins], lambda _: made.append(pins.read_text()))
    assert made == ["1", "2"]


def test_an_interrupted_build_leaves_nothing_behind(empty_cache):
    def fill(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("part", [], fill)
    assert not list(empty_cache.iterdir())


def test_concurrent_builds_agree_on_one_whole_folder(empty_cache):
    all_building = threading.Barrier(3)

    def fill(folder):
        (folder / f"from-{all_building.wait()}").touch()

    with ThreadPoolExecutor(3) as pool:
        (folder,) = set(pool.map(lambda _: cached("part", [], fill), range(3)))
    assert list(empty_cache.iterdir()) == [folder]
    assert len(list(folder.iterdir())) == 1


def test_a_wheel_with_the_wrong_hash_is_refused(empty_cache, tmp_path, monkeypatch):
    pin = re.findall(r"defusedxml==\S+", parts.WHEEL_PINS.read_text())[0]
    (tmp_path / "wheels.txt").write_text(f"{pin} --hash=sha256:{'0' * 64}")
    monkeypatch.setattr(parts, "WHEEL_PINS", tmp_path / "wheels.txt")
    with pytest.raises(BuildError, match="Could not fetch the wheels"):
        parts.wheels()


def test_every_part_is_pinned_by_hash_and_by_no_address():
    packages = json.loads(parts.NPM_PINS[1].read_text())["packages"]
    assert all("integrity" in pin and "resolved" not in pin for at, pin in packages.items() if at)
    pins = [line for line in parts.WHEEL_PINS.read_text().splitlines() if line[0] != "#"]
    assert all(re.fullmatch(r"[\w-]+==[\d.]+ --hash=sha256:\w{64}", pin) for pin in pins)


def test_a_library_that_a_shortcut_no_longer_fits_stops_the_build():
    with pytest.raises(BuildError, match="no longer has"):
        with_shortcuts({path: b"" for path, _, _ in REPLACEMENTS})


def test_with_the_standard_library_alone_a_missing_node_is_named(tmp_path):
    code = "import sys, pathlib, sepset_editor.page as p; p.build_page(pathlib.Path('page.html'))"
    done = subprocess.run(
        [sys.executable, "-S", "-c", code],
        env={"PATH": "", "PYTHONPATH": str(ROOT / "editor")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "BuildError: Building the editor needs Node.js 20 or later" in done.stderr


def test_the_page_is_small_and_says_nothing_of_where_it_was_built(page):
    text = page.read_text("utf-8")
    assert page.stat().st_size <= 20_000_000
    assert str(ROOT) not in text and str(cache_folder()) not in text


def test_the_head_start_has_the_modules_files_and_both_kinds_of_generated_method(page):
    (packed,) = re.findall(r'data-archive="head-start">([^<]*)', page.read_text("utf-8"))
    notes = gzip.decompress(base64.b64decode(packed))
    for part in b"/numpy/__init__.pyc", b"def __init__(self,", b"lambda _cls, left, top, right":
        assert part in notes


def test_a_page_is_rebuilt_only_when_stale(page, tmp_path):
    copy = tmp_path / "sepset.html"
    copy.write_bytes(page.read_bytes() + b"untouched")
    assert build_page(copy).read_bytes().endswith(b"untouched")
    copy.write_bytes(copy.read_bytes().replace(b'"sepset-build" content="', b"older"))
    assert build_page(copy).read_bytes() == page.read_bytes()


@pytest.fixture
def own_page(tmp_path, monkeypatch):
    """Where `sepset edit` writes, moved so that the user's page is left alone."""
    monkeypatch.setattr("sepset_editor.page.cache_folder", lambda: tmp_path)
    return tmp_path / "editor/sepset.html"


def test_every_file_and_every_build_opens_at_one_path(own_page, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(webbrowser, "open", pytest.fail)

    def edit(*files):
        assert main(["edit", *map(str, files), "--no-open"]) == 0
        assert capsys.readouterr().out == f"{own_page}\n"
        return own_page.read_text("utf-8")

    for name in ("chain.sepset.json", "hamming.sepset.json"):
        assert f'"name": "{name}"' in edit(CASES / name)
    assert 'id="embedded-document">null<' in edit()
    (newer := tmp_path / "newer.html").write_text("newer")
    monkeypatch.setattr("sepset_editor.page.CARRIED_PAGE", newer)
    assert edit() == "newer"


def test_a_folder_that_cannot_be_written_is_named_with_a_way_out(
    page, tmp_path, monkeypatch, capsys
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SEPSET_CACHE", str(tmp_path / "file/cache"))
    assert main(["edit", "--no-open"]) == 0
    assert capsys.readouterr().out == f"{page}\n"
    assert main(["edit", "asia", "--no-open"]) == 2
    assert (
        f"SEPSET_CACHE to a folder that you can write in, or open {page}" in capsys.readouterr().err
    )


@pytest.mark.usefixtures("own_page")
def test_opening_a_file_embeds_its_raw_bytes(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    file = tmp_path / "café.bif.gz"
    file.write_bytes(bytes(range(256)))
    page = open_editor(file)
    slot = re.findall(r'id="embedded-document">(.*?)</script>', page.read_text("utf-8"))
    assert opened == [launcher.as_uri() for launcher in page.parent.glob("starts/*.html")] != []
    assert json.loads(slot[0]) == {
        "name": "café.bif.gz",
        "base64": base64.b64encode(bytes(range(256))).decode(),
        "picture": None,
    }


def test_wheels_are_fetched_by_a_pip_that_is_set_to_user(empty_cache, tmp_path, monkeypatch):
    (tmp_path / "wheels.txt").write_text(
        re.findall("defusedxml.*", parts.WHEEL_PINS.read_text())[0]
    )
    monkeypatch.setattr(parts, "WHEEL_PINS", tmp_path / "wheels.txt")
    monkeypatch.setenv("PIP_USER", "1")
    assert (parts.wheels() / "defusedxml").is_dir()


def test_pyodide_runs_from_a_path_with_parentheses(tmp_path, monkeypatch):
    packages = tmp_path / "Program Files (x86)" / "node_modules"
    shutil.copytree(parts.npm_packages() / "pyodide", packages / "pyodide")
    shutil.copytree(parts.npm_packages() / "ws", packages / "ws")
    monkeypatch.setattr(runtime, "npm_packages", lambda: packages)
    assert list(runtime._compiled({"lib/one.py": b"1"}, optimize=0, archives=[])) == ["lib/one.pyc"]


def test_a_redirected_cache_is_named_by_its_real_path(tmp_path, monkeypatch):
    """A link plays the redirection of the Microsoft Store's Python."""
    (tmp_path / "real").mkdir()
    (tmp_path / "local").symlink_to(tmp_path / "real")
    monkeypatch.delenv("SEPSET_CACHE", raising=False)
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "local"))
    monkeypatch.setattr(sys, "platform", "win32")
    assert cache_folder() == tmp_path.resolve() / "real" / "sepset"
    assert cache_folder().is_dir()
