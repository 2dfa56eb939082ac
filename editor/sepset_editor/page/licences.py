"""The licences inside the page: Sepset's own, and those of other people's work."""

import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from sepset_editor.page.parts import BUILDER, CHECKOUT, files_under, npm_packages, wheels

SHIPPED_NPM_PACKAGES = (
    "@fontsource-variable/inter",
    "@fontsource/stix-two-math",
    "idb-keyval",
    "idiomorph",
    "lucide-static",
)
OWN_LICENCE = CHECKOUT / "LICENSE"
NOTICES = BUILDER / "notices"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def licences_html() -> str:
    """A `<details>` for each part, with its name, version and licence text."""
    return "".join(
        f"<details><summary>{escape(title)}</summary><pre>{escape(_text(files))}</pre></details>"
        for title, files in _parts()
    )


def _parts() -> Iterator[tuple[str, list[Path]]]:
    yield "Sepset", [OWN_LICENCE]
    for folder in sorted(wheels().glob("*.dist-info")):
        yield folder.stem.replace("-", " "), files_under(folder)
    for name in SHIPPED_NPM_PACKAGES:
        folder = npm_packages() / name
        version = json.loads((folder / "package.json").read_bytes())["version"]
        yield f"{name} {version}", sorted(folder.iterdir())
    # Pyodide and BokehJS come without the licences of what is built into them.
    for file in sorted(files_under(NOTICES), key=lambda file: (file.parent, file.name.lower())):
        whole = "" if file.parent == NOTICES else f" (in {file.parent.name})"
        yield file.stem.removesuffix("-licence") + whole, [file]


def _text(files: list[Path]) -> str:
    return "\n\n".join(file.read_text("utf-8") for file in files if LICENCE_FILE.search(file.name))
