"""Where the page's parts are: ours on disk, and other people's pinned by version and hash."""

import shutil
import sys
from pathlib import Path

from sepset_editor.page.cache import cached
from sepset_editor.page.tools import announce, node_program, run

BUILDER = Path(__file__).parent
EDITOR = BUILDER.parent
CHECKOUT = EDITOR.parents[1]
ENGINE = CHECKOUT / "engine" / "sepset"
STATIC = CHECKOUT / "static"

NPM_PINS = (BUILDER / "package.json", BUILDER / "package-lock.json")
WHEEL_PINS = BUILDER / "wheels.txt"
PYTHON_VERSION = "3.14"


def files_under(folder: Path) -> list[Path]:
    """Every file below `folder`, in a fixed order, without caches and hidden files."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file() and file.parent.name != "__pycache__" and not file.name.startswith(".")
    )


def npm_packages() -> Path:
    """A `node_modules` folder with the pinned npm packages."""
    return cached("npm", NPM_PINS, _install_npm_packages) / "node_modules"


def wheels() -> Path:
    """A `site-packages` folder with the pinned wheels."""
    return cached("wheels", [WHEEL_PINS], _install_wheels)


def _install_npm_packages(folder: Path) -> None:
    announce("Fetching Pyodide, the fonts and the JavaScript libraries with npm")
    for pins in NPM_PINS:
        shutil.copy(pins, folder)
    options = ["--ignore-scripts", "--no-audit", "--no-fund"]
    run("fetch the npm packages", node_program("npm"), "ci", *options, folder=folder)


def _install_wheels(folder: Path) -> None:
    announce("Fetching numpy, Bokeh, Panel and networkx with pip")
    run(
        "fetch the wheels",
        *(sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"),
        # The Microsoft Store's Python sets pip to --user, which --target refuses.
        *("--require-hashes", "--requirement", WHEEL_PINS, "--no-user", "--target", folder),
        *("--only-binary=:all:", "--python-version", PYTHON_VERSION, "--ignore-requires-python"),
        *("--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64"),
    )
