"""Write a worked solution: the tables, the figure, every step's arithmetic, and the answer.

examples:
  sepset explain three-factors solution.tex --root x1 --rounds
  sepset explain three-factors slides.html --root x1 --max --slides
  sepset explain asia solution.html --query lung -e smoke=yes
  sepset explain misconception solution.tex --belief-update
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sepset import SepsetError
from sepset.formats.files import write_whole
from sepset_editor.cli import arguments as shared
from sepset_editor.cli.terminal import warn

_FORMATS = {".tex": "LaTeX", ".html": "HTML", ".htm": "HTML"}


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    parser.add_argument("target", metavar="OUT", type=Path, help="the file to write: .tex or .html")
    add = parser.add_argument_group("working, which is sum-product unless you choose").add_argument
    add("--root", metavar="NODE", help="send the messages to this node, and end with its belief")
    add("--and-back", action="store_true", help="go on from the root, to every belief")
    add("--max", action="store_true", help="max-sum, with backpointers and the traceback")
    add("--belief-update", action="store_true", help="read the messages as belief update")
    add(
        "--query",
        metavar="A,B",
        help="variable elimination for these variables, in the order of --eliminate."
        " An order that leaves variables out makes them the query",
    )
    add = parser.add_argument_group("setting out").add_argument
    add(
        "--values",
        choices=("unnormalised", "normalised", "log"),
        help="the scale of the numbers (default: log with --max, normalised around loops)",
    )
    add("--rounds", action="store_true", help="group the messages of a tree into rounds")
    add("--slides", action="store_true", help="a frame for each step")
    shared.add_graph(parser, default="the factor graph if it is a tree, or else junction-tree")
    shared.add_evidence(parser)
    shared.add_run(parser)


def run(arguments: Namespace) -> int:
    target: Path = arguments.target
    if (form := _FORMATS.get(target.suffix.lower())) is None:
        raise SepsetError(
            f"{target.name} must end in .tex or .html. Either can then be made a PDF."
        )
    # The editor's own modules write it, and no other command should wait for them to load.
    from sepset.text.latex import OTHER_SCRIPTS
    from sepset_editor.cli.working import worked_session
    from sepset_editor.features.exports import EXPORTS
    from sepset_editor.widgets.worksheet import WORKINGS

    session = worked_session(arguments)
    export = EXPORTS[f"{'Slides' if arguments.slides else 'Worked solution'} {form}"]
    text = "".join(export.write(session))
    write_whole(target, text.encode(errors="backslashreplace"))
    if form == "LaTeX" and not text.isascii():
        warn(f"Note: {OTHER_SCRIPTS}")
    if trouble := WORKINGS[session.view.stage].trouble(session):
        warn(trouble)
        return 1
    return 0
