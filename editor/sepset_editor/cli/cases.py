"""`sepset solve --cases`: a row of answers for each row of evidence."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sepset import ClusterGraph, Model, SepsetError, Solver, check, formats
from sepset.text.wording import counted, listed
from sepset_editor.cli.arguments import chosen_graph
from sepset_editor.cli.terminal import print_csv, progress_line, warn


def add_cases_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--cases-encoding", metavar="NAME", help="the CSV file's, if it is misread")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cases", metavar="CSV", type=Path, help="answer for each row of this file, as CSV"
    )
    add_cases_encoding(parser)


def run(arguments: Namespace, model: Model, options: Mapping[str, Any]) -> int:
    from sepset.formats.case_reading import opened_cases, unused_columns
    from sepset.formats.case_writing import answer_lines, failures

    if arguments.json:
        raise SepsetError("--cases prints CSV, so it can't go with --json.")
    statuses, graph = Counter[str](), chosen_graph(model, arguments) or "junction-tree"
    for sentence in formats.unnormalised_tables(model):
        warn(f"Note: {sentence}")
    for finding in check(model, graph) if isinstance(graph, ClusterGraph) else ():
        warn(f"Warning: {finding.describe()}")
    with (
        opened_cases(arguments.cases, model, warn, arguments.cases_encoding) as file,
        progress_line("Planning", wanted=not sys.stdout.isatty()) as show,
    ):
        if unused := unused_columns(file.others):
            warn(f"Note: {unused}")
        if observed := [name for name in file.variables if name in model.evidence]:
            warn(f"Note: An empty cell leaves the model's own evidence on {listed(observed)}.")
        for piece in answer_lines(Solver(model, graph, **options), file.others, file, statuses):
            print_csv([piece])
            show(f"Answered {counted(statuses.total(), 'case')}", None)
    for sentence in (failed := failures(statuses)):
        warn(sentence)
    return 1 if failed else 0
