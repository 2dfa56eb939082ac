"""The page builder: the editor, its Python and its libraries as one HTML file.

Building needs only the standard library, pip and Node. A wheel carries the page, already built.
"""

import webbrowser
from pathlib import Path

from sepset_editor.page.assembly import build_page, embedded
from sepset_editor.page.cache import cache_folder
from sepset_editor.page.handover import hand_over
from sepset_editor.page.parts import CHECKOUT, EDITOR
from sepset_editor.page.tools import OLDEST_NODE, BuildError

__all__ = ["BuildError", "build_page", "built_page", "editor_page", "open_editor"]

# A wheel has one or the other, and a checkout has neither.
CARRIED_PAGE = EDITOR / "sepset.html"
WHY_NO_PAGE = EDITOR / "why-no-page.txt"


def built_page() -> Path:
    """The page that the wheel carries, or the checkout's, rebuilt if it is stale.

    A `BuildError` says why there is none, and how to get it.
    """
    if CARRIED_PAGE.exists():
        return CARRIED_PAGE
    if WHY_NO_PAGE.exists():
        raise BuildError(
            f"Sepset was installed without its editor. {WHY_NO_PAGE.read_text('utf-8')}\n"
            "To get the editor, install a wheel that carries it. Or, with Node.js "
            f"{OLDEST_NODE} or later, repeat your `pip install` with "
            "`--force-reinstall --no-cache-dir`."
        )
    return build_page(CHECKOUT / "dist" / "sepset.html")


def editor_page(file: Path | None = None) -> Path:
    """Write the editor into the user's cache, with `file` in it if given, and return the page.

    Firefox keeps a page's storage by its path, so that is the same for every build and every file.
    """
    return _written(file)[0]


def open_editor(file: Path | None = None) -> Path:
    """Open the `editor_page` in the user's browser, and return it."""
    page, launcher = _written(file)
    webbrowser.open(launcher.as_uri())
    return page


def _with_picture(name: str, content: bytes) -> str:
    from sepset_editor.page.first_picture import picture_of  # The builder has no numpy.

    return embedded(name, content, picture_of(name, content))


def _written(file: Path | None) -> tuple[Path, Path]:
    built = built_page()
    html = built.read_text("utf-8")
    document = _with_picture(file.name, file.read_bytes()) if file else "null"
    try:
        page = cache_folder() / "editor" / "sepset.html"
        return page, hand_over(html, document, page)
    except OSError as error:
        if file is None:
            return built, built
        raise BuildError(
            f"Could not write the page ({error}). "
            f"Set SEPSET_CACHE to a folder that you can write in, or open {built}"
        ) from error
