"""Write a model in another format, and say what that format can't hold.

example:
  sepset convert alarm.bif.gz alarm.sepset.json
"""

from argparse import ArgumentParser, Namespace

from sepset import formats
from sepset_editor.cli.arguments import add_file, opened
from sepset_editor.cli.terminal import warn


def configure(parser: ArgumentParser) -> None:
    writable = ", ".join(entry.extensions[0] for entry in formats.FORMATS if entry.writable)
    add_file(parser, metavar="IN")
    parser.add_argument(
        "target", metavar="OUT", help=f"the file to write: {writable}; add .gz to compress it"
    )


def run(arguments: Namespace) -> int:
    document = opened(arguments)
    losses = formats.losses(document, arguments.target)
    formats.save(document, arguments.target)
    for sentence in losses:
        warn(sentence)
    return 0
