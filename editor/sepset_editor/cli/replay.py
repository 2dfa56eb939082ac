"""Find the first wrong message in a log, or say what the log achieved.

examples:
  sepset replay four-variable-chain messages.csv
  sepset replay five-clusters messages.csv --graph legal --damping 0.5 --json
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sepset import ClusterGraph, Model, Options
from sepset.explain.ending import checked_count
from sepset.explain.message_log import Logged, reading_log
from sepset.explain.replay import READ_AS_FLOODING, Audit, auditing
from sepset.formats.files import contents
from sepset.passing.slices import finished
from sepset_editor.cli import arguments as shared
from sepset_editor.cli.terminal import print_json, say


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    columns = "a CSV file with the columns from, to and values"
    parser.add_argument("log", metavar="LOG", type=Path, help=columns)
    shared.add_json(parser)
    add_log_options(parser)


def add_log_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what a log is of").add_argument
    add("--root", metavar="NODE", help="the belief that it works out (default: all of them)")
    add("--max", action="store_true", help="max-product")
    add("--damping", metavar="D", type=float, default=0.0, help="the old message's weight")
    shared.add_graph(parser, default="bethe, which is the factor graph")
    shared.add_evidence(parser)


def logged_run(model: Model, arguments: Namespace) -> tuple[ClusterGraph, Options]:
    graph = shared.built(model, shared.chosen_graph(model, arguments) or "bethe")
    root = None if arguments.root is None else graph.cluster(arguments.root).name
    return graph, Options("max" if arguments.max else "sum", root=root, damping=arguments.damping)


def run(arguments: Namespace) -> int:
    model = shared.observed_model(arguments)
    graph, options = logged_run(model, arguments)
    log = finished(reading_log(contents(arguments.log), model, graph))
    audit = finished(auditing(model, graph, log, options))
    if arguments.json:
        print_json(_as_json(audit, log))
    else:
        _print_audit(audit, log)
    return int(audit.marking is not None)


def _as_json(audit: Audit, log: list[Logged]) -> dict[str, object]:
    agreed, marking, flooding, _, ending = audit
    difference = marking and {
        "message": agreed + 1,
        "line": log[agreed].line,
        "from": marking.rule.source,
        "to": marking.rule.target,
        "cell": marking.first,
        "description": marking.describe(),
        "hints": [hint._asdict() for hint in marking.hints],
    }
    return {
        "messages": len(log),
        "flooding": flooding,
        "difference": difference,
        "status": ending.status if ending else "wrong",
        "complete": ending is not None and ending.status == "complete",
        **{key: getattr(ending, key, []) for key in ("missing", "early", "unsettled", "final")},
    }


def _print_audit(audit: Audit, log: list[Logged]) -> None:
    agreed, marking, flooding, _, ending = audit
    if ending:
        verdict, *reasons = ending.describe()
        say(verdict)
        for reason in (checked_count(agreed), *reasons):
            say(f"  {reason}")
    elif marking:
        way = f"{marking.rule.source} → {marking.rule.target}"
        say(f"Message {agreed + 1:,} differs: {way}, on line {log[agreed].line:,}.")
        say(f"  {marking.describe()}")
        for place, hint in enumerate(marking.hints):
            say(f"  {'Or' if place else 'Hint'}: {hint.text}")
    if flooding:
        say(READ_AS_FLOODING)
