"""The page's Python: pruned, compiled to bytecode by Pyodide itself, and packed."""

import json
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from sepset_editor.page.archive import pack
from sepset_editor.page.cache import cached
from sepset_editor.page.hollowing import hollowed
from sepset_editor.page.parts import (
    BUILDER,
    EDITOR,
    ENGINE,
    NPM_PINS,
    PYTHON_VERSION,
    STATIC,
    WHEEL_PINS,
    files_under,
    npm_packages,
    wheels,
)
from sepset_editor.page.pruning import UNUSED_IN_WHEELS, UNUSED_STANDARD_LIBRARY
from sepset_editor.page.shortcuts import with_shortcuts
from sepset_editor.page.tools import announce, node_program, run

STANDARD_LIBRARY = f"lib/python{PYTHON_VERSION}"
SITE_PACKAGES = f"{STANDARD_LIBRARY}/site-packages"
HOST_ONLY = re.compile(
    r"sepset/(display/|libraries/|model/frames\b)"
    r"|sepset_editor/(page/|cli/|component/|illustration\b|headless\b|.*\.css$)"
)
# The shared libraries that `import numpy` loads. A snapshot needs them linked before Python starts.
EXTENSIONS = re.compile(r".*/(_multiarray_umath|_umath_linalg)\..*\.so$")
PYTHON_ARCHIVES = ("extensions", "standard", "libraries")


def third_party() -> Path:
    """A folder with the archives `interpreter` and `bokehjs`, and the `PYTHON_ARCHIVES`."""
    steps = ("archive.py", "hollowing.py", "pruning.py", "python.mjs", "runtime.py", "shortcuts.py")
    recipe = [*NPM_PINS, WHEEL_PINS, *(BUILDER / step for step in steps)]
    return cached("runtime", recipe, _pack_third_party)


def pack_sepset() -> bytes:
    """The archive of the engine and the editor."""
    sources = {
        f"{package.name}/{path}": file.read_bytes()
        for package in (ENGINE, EDITOR)
        for path, file in _by_path(package).items()
    }
    files = _placed(SITE_PACKAGES, sources, HOST_ONLY)
    return pack(_compiled(files, optimize=0, archives=[third_party() / "standard"]))


def run_script(script: Path, arguments: Sequence[str], folder: Path) -> int:
    """Run `python SCRIPT ARGUMENTS` on the page's own runtime, and return its exit status.

    The script sees `folder`, in which it must lie, as its working directory.
    """
    command = [script.resolve().relative_to(folder.resolve()).as_posix(), *arguments]
    with _archives(pack_sepset()) as archives:
        return subprocess.call(_pyodide_command(command, archives, folder))


def output_of(script: Path, sepset: bytes) -> str:
    """What a script prints on the page's own runtime, given the archive of `pack_sepset`."""
    with _archives(sepset) as archives:
        return run(f"run {script.name}", *_pyodide_command([script.name], archives, script.parent))


@contextmanager
def _archives(sepset: bytes) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory() as scratch:
        (ours := Path(scratch, "sepset")).write_bytes(sepset)
        yield [*(third_party() / name for name in PYTHON_ARCHIVES), ours]


def _pyodide_command(arguments: Sequence[str], archives: Sequence[Path], folder: Path) -> list[str]:
    """The command for `python ARGUMENTS` in Pyodide under Node, stock unless given archives."""
    job = {
        "pyodide": npm_packages() / "pyodide",
        "boot": STATIC / "boot",
        "archives": archives,
        "folder": folder,
        "argv": arguments,
    }
    return [node_program("node"), str(BUILDER / "python.mjs"), json.dumps(job, default=str)]


def _pack_third_party(folder: Path) -> None:
    pyodide, site = npm_packages() / "pyodide", wheels()
    announce("Compiling the libraries to bytecode")
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as zipped:
        standard = {path: zipped.read(path) for path in zipped.namelist() if path[-1] != "/"}
    installed = {path: file.read_bytes() for path, file in _by_path(site).items()}
    compiled = _compiled(
        _placed(STANDARD_LIBRARY, standard, UNUSED_STANDARD_LIBRARY)
        | _placed(SITE_PACKAGES, hollowed(with_shortcuts(installed)), UNUSED_IN_WHEELS),
        optimize=2,
        archives=[],
    )
    extensions = {path: compiled.pop(path) for path in [*filter(EXTENSIONS.match, compiled)]}
    libraries = {path: data for path, data in compiled.items() if path.startswith(SITE_PACKAGES)}
    archives = {
        "interpreter": {
            "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
            **_scripts(pyodide / "pyodide.mjs", pyodide / "pyodide.asm.mjs"),
        },
        "extensions": extensions,
        "standard": {path: data for path, data in compiled.items() if path not in libraries},
        "libraries": libraries,
        "bokehjs": _scripts(site / "bokeh/server/static/js/bokeh.min.js"),
    }
    for name, files in archives.items():
        (folder / name).write_bytes(pack(files))


def _scripts(*files: Path) -> dict[str, bytes]:
    """Each names itself, or stack traces would quote its whole data: URL."""
    return {
        file.name: file.read_bytes() + f"\n//# sourceURL={file.name}".encode() for file in files
    }


def _by_path(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in files_under(folder)}


def _placed(prefix: str, files: Mapping[str, bytes], unused: re.Pattern[str]) -> dict[str, bytes]:
    return {f"{prefix}/{path}": data for path, data in files.items() if not unused.match(path)}


def _compiled(files: Mapping[str, bytes], optimize: int, archives: list[Path]) -> dict[str, bytes]:
    """`files`, with bytecode in the place of each Python source."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for path, content in files.items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_bytes(content)
        options = ["-q", "-b", f"-o{optimize}", "--invalidation-mode=unchecked-hash"]
        arguments = ["-m", "compileall", *options, "lib"]
        run("compile the Python", *_pyodide_command(arguments, archives, tree))
        return {
            path: file.read_bytes() for path, file in _by_path(tree).items() if file.suffix != ".py"
        }
