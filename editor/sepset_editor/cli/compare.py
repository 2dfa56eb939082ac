"""Compare the cost and error of Bethe, LTRIP, the junction tree and every graph in a file.

examples:
  sepset compare five-clusters --exponent 2
  sepset compare alarm.bif --bound 3 --bound 4 --bound 5

A variable's error is the largest difference from its exact probabilities. A continuous one's
is the larger of the errors in its mean and its standard deviation, in exact standard deviations.
"""

from argparse import ArgumentParser, Namespace

from sepset.compare import Comparison, Row, Shape, comparing
from sepset_editor.cli import arguments as shared
from sepset_editor.cli.terminal import finite, print_json, print_table, progress_line, say

_HEADINGS = (
    "Graph",
    "Legal",
    "Shape",
    "Largest\ncluster",
    "Largest\nsepset",
    "Cells a\nsweep",
    "Sweeps",
    "Largest\nerror",
    "Mean\nerror",
)


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    parser.add_argument(
        "--exponent",
        metavar="X",
        type=float,
        default=1.0,
        help="raise every factor to this power: above 1 sharpens, below 1 flattens",
    )
    parser.add_argument(
        "--bound",
        metavar="N",
        type=int,
        action="append",
        default=[],
        help="add a join graph with at most N variables per cluster; repeat for more",
    )
    shared.add_json(parser)
    shared.add_evidence(parser)
    shared.add_run(parser)


def run(arguments: Namespace) -> int:
    model, options = shared.observed_model(arguments), shared.run_options(arguments)
    with progress_line("Planning") as show:
        for comparison in comparing(model, arguments.exponent, arguments.bound, **options):
            show(comparison.running or "", comparison.progress)
    if arguments.json:
        rows = list(map(_as_json, comparison.rows))
        print_json({"rows": rows, "why_no_errors": comparison.why_no_errors})
    else:
        _print_comparison(comparison)
    return 0


def _as_json(row: Row) -> dict[str, object]:
    return {
        "graph": row.name,
        "drawn": row.drawn,
        **(row.shape._asdict() if row.shape else dict.fromkeys(Shape._fields)),
        "status": row.status,
        "refusal": row.refusal,
        "sweeps": row.sweeps,
        "largest_error": finite(row.largest_error),
        "mean_error": finite(row.mean_error),
    }


def _print_comparison(comparison: Comparison) -> None:
    print_table(_HEADINGS, list(map(_cells, comparison.rows)), numbers=range(3, len(_HEADINGS)))
    for row in comparison.rows:
        if row.note:
            say(f"{row.label}: {row.note}")
    if comparison.why_no_errors:
        say(comparison.why_no_errors)


def _cells(row: Row) -> list[str]:
    cells = ["–"] * 5
    if shape := row.shape:
        counts = (shape.largest_cluster, shape.largest_sepset, shape.cells)
        cells = ["yes" if shape.legal else "no", "tree" if shape.tree else "loopy"]
        cells += [f"{count:,}" for count in counts]
    errors = [row.error_text(error) for error in (row.largest_error, row.mean_error)]
    return [row.label, *cells, row.sweeps_text, *errors]
