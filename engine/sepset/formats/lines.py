"""Saying where in a file a fault is."""

from types import TracebackType

from sepset.errors import SepsetError


class AtLine:
    """A context whose errors are told as being on one line, unless they name a line already."""

    def __init__(self, line: int) -> None:
        self.line = line

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, SepsetError) and not str(error).startswith("Line "):
            raise type(error)(f"Line {self.line}: {error}") from None


def excerpt(text: str) -> str:
    """Enough of a file's text to find it by, in quotes."""
    words = " ".join(text[:200].split())
    return repr(words if len(words) <= 40 else words[:40] + "...")
