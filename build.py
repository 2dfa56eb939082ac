"""Build the editor as one file, dist/sepset.html, and open it."""

import argparse
import sys
import webbrowser
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-open", action="store_true", help="only build")
    options = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything is installed)
        sys.exit(f"Building the editor needs Python 3.11 or later, and this is {sys.version}.")

    sys.path.insert(0, str(ROOT / "editor"))
    from sepset_editor.page import BuildError, build_page

    try:
        page = build_page(ROOT / "dist" / "sepset.html")
    except BuildError as error:
        sys.exit(str(error))
    print(f"{page} ({page.stat().st_size / 1e6:.1f} MB)")
    if not options.no_open:
        webbrowser.open(page.as_uri())


if __name__ == "__main__":
    main()
