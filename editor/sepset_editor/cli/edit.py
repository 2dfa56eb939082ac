"""Open the editor in a browser."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sepset import formats
from sepset_editor.cli.arguments import add_reading, is_example, opened
from sepset_editor.cli.terminal import say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a model to open, or an example's name"
    )
    parser.add_argument(
        "--no-open", action="store_true", help="print the page's path, and open no browser"
    )
    add_reading(parser)


def run(arguments: Namespace) -> int:
    from sepset_editor.page import BuildError, editor_page, open_editor

    try:
        with _file_for_page(arguments) as file:
            page = (editor_page if arguments.no_open else open_editor)(file)
    except BuildError as error:
        print(f"sepset: {error}", file=sys.stderr)
        return 2
    say(str(page) if arguments.no_open else f"If no browser opened, open {page}")
    return 0


@contextmanager
def _file_for_page(arguments: Namespace) -> Iterator[Path | None]:
    """The file itself, or a native copy of an example, or of a file that needs options to read."""
    from tempfile import TemporaryDirectory

    # A bad file is refused here, before anyone waits for a browser.
    document = opened(arguments) if arguments.file else None
    if document and (is_example(arguments.file) or arguments.encoding or arguments.fastest_parent):
        with TemporaryDirectory() as folder:
            formats.save(document, copy := Path(folder, "model.sepset.json"))
            yield copy
    else:
        yield Path(arguments.file) if document else None
