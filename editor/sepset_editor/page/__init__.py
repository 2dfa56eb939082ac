"""The page builder: the editor, its Python and its libraries as one HTML file.

It needs only the standard library, pip and Node.
"""

import webbrowser
import zlib
from pathlib import Path

from sepset_editor.page.assembly import build_page, sources, with_document
from sepset_editor.page.cache import cached, write_whole
from sepset_editor.page.tools import BuildError

__all__ = ["BuildError", "build_page", "open_editor"]


def open_editor(file: Path | None = None) -> Path:
    """Open the editor in the user's browser, with `file` in it if given, and return the page.

    The first call builds it into the user's cache, or raises a `BuildError` that says why not.
    """
    page = cached("editor", sources(), lambda folder: build_page(folder / "sepset.html"))
    page /= "sepset.html"
    if file is not None:
        copy = with_document(page.read_text("utf-8"), file.name, file.read_bytes())
        # One copy for each path, however often the file changes.
        page = page.with_name(f"sepset-{zlib.crc32(bytes(file.resolve())):08x}.html")
        write_whole(page, copy)
    webbrowser.open(page.as_uri())
    return page
