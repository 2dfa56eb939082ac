"""Putting the page together, as one HTML file."""

import base64
import gzip
import json
from pathlib import Path

from sepset_editor.page.archive import pack
from sepset_editor.page.cache import fingerprint, write_whole
from sepset_editor.page.licences import OWN_LICENCE, licences_html
from sepset_editor.page.manual import CONTENTS, manual_json, manual_pages
from sepset_editor.page.parts import BUILDER, EDITOR, ENGINE, STATIC, files_under, npm_packages
from sepset_editor.page.runtime import PYTHON_ARCHIVES, output_of, pack_sepset, third_party
from sepset_editor.page.styles import style_sheet
from sepset_editor.page.tools import announce, node_program, require_node, run

# No source names a host or 'self', so the browser refuses every request.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; "
    "style-src 'unsafe-inline'; img-src blob: data:; font-src data:; connect-src blob: data:; "
    "base-uri 'none'; form-action 'none'"
)
DOCUMENT_SLOT = '<script type="application/json" id="embedded-document">{}</script>'


def sources() -> list[Path]:
    """Every file that the page depends on."""
    code = {file for folder in (ENGINE, EDITOR, STATIC) for file in files_under(folder)}
    return sorted({*code, OWN_LICENCE, CONTENTS, *manual_pages()})


def build_page(target: Path) -> Path:
    """Write the editor to `target`, unless that was built from these very sources."""
    stamp = f'<meta name="sepset-build" content="{fingerprint(sources())}">'
    if not (target.exists() and stamp.encode() in target.read_bytes()):
        require_node()
        write_whole(target, _page(stamp))
    return target


def embedded(name: str, content: bytes, picture: object = None) -> str:
    """A file as it is spelt in the `DOCUMENT_SLOT`."""
    document = {"name": name, "base64": base64.b64encode(content).decode(), "picture": picture}
    return _in_script(json.dumps(document))


def _in_script(data: str) -> str:
    return data.replace("<", r"\u003c")


def _page(stamp: str) -> str:
    runtime = third_party()
    announce("Building the editor")
    sepset = pack_sepset()
    rehearsal = json.loads(output_of(BUILDER / "rehearsal.py", sepset))
    picture = _in_script(json.dumps(rehearsal["picture"]))
    notes = {path: base64.b64decode(text) for path, text in rehearsal["files"].items()}
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{CONTENT_SECURITY_POLICY}">',
        stamp,
        f"<style>{style_sheet()}</style>",
    ]
    # The script comes before the archives, and takes each one as soon as it has been parsed.
    body = [
        f'<template id="licences">{licences_html()}</template>',
        DOCUMENT_SLOT.format("null"),
        f'<script type="application/json" id="opening-picture">{picture}</script>',
        f"<script>{_script()}</script>",
        _archive("interpreter", (runtime / "interpreter").read_bytes()),
        *(_archive(name, (runtime / name).read_bytes()) for name in PYTHON_ARCHIVES),
        _archive("sepset", sepset),
        _archive("head-start", pack(notes)),
        _archive("bokehjs", (runtime / "bokehjs").read_bytes()),
        _archive("manual", gzip.compress(manual_json().encode(), mtime=0)),
    ]
    before, _, after = (STATIC / "index.html").read_text("utf-8").partition("<!--scripts-->")
    return before.replace("<!--head-->", "\n".join(head)) + "\n".join(body) + after


def _archive(name: str, content: bytes) -> str:
    text = base64.b64encode(content).decode()
    return f'<script type="application/gzip" data-archive="{name}">{text}</script>'


def _script() -> str:
    """static/boot/main.js with all that it imports, and the worker's source as a constant."""
    job = {"packages": npm_packages(), "static": STATIC}
    bundler = BUILDER / "bundle.cjs"
    return run("bundle the JavaScript", node_program("node"), bundler, json.dumps(job, default=str))
