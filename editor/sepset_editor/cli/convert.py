"""Write a model in another format, and say what that format can't hold.

example:
  sepset convert alarm.bif.gz alarm.sepset.json
"""

from argparse import ArgumentParser, Namespace

from sepset_editor.cli.arguments import add_file, add_target, opened, save_as_target


def configure(parser: ArgumentParser) -> None:
    add_file(parser, metavar="IN")
    add_target(parser)


def run(arguments: Namespace) -> int:
    save_as_target(opened(arguments), arguments)
    return 0
