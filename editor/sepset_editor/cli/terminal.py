"""Printing. rich is imported only when something needs drawing, so that `--json` starts fast."""

import json
import math
import re
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager

from sepset import Progress

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")

_MOST_DRAWN_ROWS = 1000
"""A longer table is for a program to read, and drawing it would take seconds."""

_REFRESH_SECONDS = 0.1


def say(text: str = "") -> None:
    print(_inert(text))


def warn(text: str) -> None:
    print(_inert(text), file=sys.stderr)


def print_json(answer: object) -> None:
    print(json.dumps(answer, allow_nan=False))


def print_csv(pieces: Iterable[str]) -> None:
    """To a file or a program it goes in UTF-8, whatever the locale."""
    for piece in pieces:
        if sys.stdout.isatty():
            print("\n".join(map(_inert, piece.split("\r\n"))), end="")
        else:
            sys.stdout.buffer.write(piece.encode(errors="backslashreplace"))


def finite(number: float | None) -> float | None:
    """JSON has no infinities."""
    return number if number is not None and math.isfinite(number) else None


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], numbers: Container[int] = ()
) -> None:
    """`numbers` are the columns to align right. A first cell that repeats is drawn only once."""
    if not rows:
        return
    if len(rows) > _MOST_DRAWN_ROWS:
        print("\n".join("\t".join(map(_inert, row)) for row in [headings, *rows]), end="\n\n")
        return
    from rich.console import Console, JustifyMethod
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for column, heading in enumerate(headings):
        side: JustifyMethod = "right" if column in numbers else "left"
        table.add_column(heading, justify=side, overflow="fold")
    above = None
    for first, *others in rows:
        table.add_row(*(Text(_inert(cell)) for cell in ["" if first == above else first, *others]))
        above = first
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as drawing:
        console.print(table)
    print("\n".join(line.rstrip() for line in drawing.get().splitlines()), end="\n\n")


def logarithm(value: float) -> str:
    """Without the rounding error that would show a normalised model's 0 as -1e-16."""
    return f"{round(value, 12) + 0.0:.9g}"


def bar(probability: float) -> str:
    """A bar ten characters long at 1, in eighths where the terminal has them."""
    whole, eighths = divmod(round(80 * probability), 8)
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return "#" * whole
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


@contextmanager
def progress_line(
    opening: str, *, wanted: bool = True
) -> Iterator[Callable[[str, Progress | None], None]]:
    """A way to tell a person at a terminal how a run is going. The line is erased at the end."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda activity, progress: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(opening, spinner="line") as line:
        shown_at = 0.0

        def show(activity: str, progress: Progress | None) -> None:
            nonlocal shown_at
            if progress is None or time.monotonic() - shown_at > _REFRESH_SECONDS:
                shown_at = time.monotonic()
                staged = progress and progress._replace(stage=progress.stage or activity)
                line.update(Text(_inert(staged.describe() if staged else activity)))

        yield show


def _inert(text: str) -> str:
    """Control characters are spelled out, so that a name in a file can't drive the terminal."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)
