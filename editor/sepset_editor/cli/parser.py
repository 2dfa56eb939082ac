"""The command line. A subcommand is a module with `configure`, `run` and its help on top."""

import argparse
import os
import textwrap
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from sepset import SepsetError
from sepset.examples import EXAMPLES, nearest
from sepset_editor.cli.terminal import warn

_COMMANDS = (
    *("edit", "solve", "check", "compare", "independent"),
    *("learn", "convert", "explain", "replay", "mark"),
)

_EPILOG = f"""\
`sepset` alone opens the editor, and `sepset FILE` opens a file in it.
`sepset COMMAND --help` says more.

an example's name can stand in place of any FILE:
{textwrap.indent(textwrap.fill(", ".join(sorted(EXAMPLES)), 76, break_on_hyphens=False), "  ")}

exit status:
  0  an answer, or no findings
  1  findings, a contradiction, or no convergence
  2  bad input, or a job past a limit"""


def dispatch(words: Sequence[str]) -> int:
    words = _with_command(words)
    # A command imports only what it needs.
    arguments = _parser(words[:1] if words[0] in _COMMANDS else _COMMANDS).parse_args(words)
    try:
        status: int = _module(arguments.command).run(arguments)
    except SepsetError as error:
        warn(f"sepset: {error}")
        return 2
    except MemoryError:
        warn("sepset: This machine ran out of memory. Try a smaller graph, such as --graph bethe.")
        return 2
    return status


def _with_command(words: Sequence[str]) -> Sequence[str]:
    """No command means `edit`. A bare word like no file or example is a mistyped command."""
    if not words:
        return ["edit"]
    first = words[0]
    if first in _COMMANDS or first.startswith("-"):
        return words
    is_bare = first.isalpha() and not os.path.exists(first)
    return words if is_bare and nearest(first, *_COMMANDS) not in EXAMPLES else ["edit", *words]


def _module(command: str) -> ModuleType:
    return import_module(f"sepset_editor.cli.{command}")


def _parser(names: Sequence[str]) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="sepset",
        description="Edit, check and solve factor graphs and cluster graphs.",
        epilog=_EPILOG,
        formatter_class=layout,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in names:
        module = _module(name)
        summary, _, examples = (module.__doc__ or "").partition("\n\n")
        module.configure(
            commands.add_parser(
                name, help=summary, description=summary, epilog=examples, formatter_class=layout
            )
        )
    return parser


class _ShowVersion(argparse.Action):
    """Looks the version up only when asked, as that would slow every start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("sepset", version("sepset"))
        parser.exit()
