"""Say whether X is independent of Y, by d-separation in a Bayesian network and else by separation.

examples:
  sepset independent asia lung bronc --given smoke
  sepset independent asia xray,tub bronc --given lung --json
"""

from argparse import ArgumentParser, Namespace

from sepset.independence import judge
from sepset_editor.cli.arguments import add_file, add_json, opened, variables_named
from sepset_editor.cli.terminal import print_json, say


def configure(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("x", metavar="X", help="a variable, or several with commas between")
    parser.add_argument("y", metavar="Y", help="the same, for the other side")
    parser.add_argument(
        "--given",
        metavar="Z,W",
        action="append",
        default=[],
        help="variables that are known, beside those that have evidence in the file",
    )
    add_json(parser)


def run(arguments: Namespace) -> int:
    model = opened(arguments).model
    given = [name for text in arguments.given for name in variables_named(model, text)]
    found = judge(
        model, variables_named(model, arguments.x), variables_named(model, arguments.y), given
    )
    if arguments.json:
        print_json(found._asdict() | {"trails": [trail._asdict() for trail in found.trails]})
        return 0
    say(found.describe())
    for trail in found.trails:
        say(f"  {trail}")
        say(f"    {trail.describe()}")
    if rest := found.about_other_trails():
        say(f"  {rest}")
    return 0
