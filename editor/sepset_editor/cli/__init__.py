"""The `sepset` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence

__all__ = ["main"]

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(words: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # What the imports make lasts as long as the process, so collecting need never look at it.
        gc.disable()
        # Imported here, so that Ctrl-C is quiet while numpy loads too.
        from sepset_editor.cli.parser import dispatch

        if words is None:
            gc.freeze()
        gc.enable()
        try:
            return dispatch(sys.argv[1:] if words is None else words)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        print(f"sepset: {error}", file=sys.stderr)
        return 2
