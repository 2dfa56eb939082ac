"""Learn a model's tables from a CSV file of cases, and write the model with them.

examples:
  sepset learn asia patients.csv learnt.bif --prior 1
  sepset learn hmm.sepset.json sequences.csv trained.sepset.json --start random --seed 3
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from sepset.formats.catalogue import format_to_write
from sepset.learning import LearningOptions, LearningProgress, Learnt, learn
from sepset_editor.cli import arguments as shared
from sepset_editor.cli.cases import add_cases_encoding
from sepset_editor.cli.terminal import finite, print_json, print_table, progress_line, say, warn


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    parser.add_argument("cases", metavar="CSV", type=Path, help="a column for each variable seen")
    shared.add_target(parser)
    add_cases_encoding(parser)
    shared.add_json(parser)
    add, usual = parser.add_argument_group("learning").add_argument, LearningOptions()
    add("--weights", metavar="COLUMN", help="the column that says how many times each row counts")
    add("--keep", metavar="TABLE", action="append", default=[], help="don't learn it; repeatable")
    add(
        "--start", choices=("given", "random"), default=usual.start, help="the tables to start from"
    )
    shared.add_numbers(
        add,
        ("--prior", "N", usual.prior, "a count that is added to every cell"),
        ("--seed", "N", usual.seed, "the seed of a random or a symmetric start"),
        ("--max-rounds", "N", usual.max_rounds, "the rounds after which it gives up"),
    )
    add("--tolerance", metavar="T", type=float, help="the gain a case at which the rounds end")
    shared.add_memory(add)


def run(arguments: Namespace) -> int:
    format_to_write(arguments.target)  # Refused now, and not after the work.
    document = shared.opened(arguments)
    options = {name: getattr(arguments, name) for name in [*vars(LearningOptions()), "weights"]}
    with progress_line("Reading") as show:

        def report(reached: LearningProgress) -> None:
            show(reached.describe(), None)

        encoding = arguments.cases_encoding
        learnt = learn(
            document.model, arguments.cases, encoding=encoding, progress=report, **options
        )
    shared.save_as_target(replace(document, model=learnt.model), arguments)
    for sentence in learnt.remarks:
        warn(f"Note: {sentence}")
    if arguments.json:
        print_json(_as_json(learnt))
    else:
        _print_rounds(learnt, has_prior=arguments.prior > 0)
    return 0 if learnt.converged else 1


def _as_json(learnt: Learnt) -> dict[str, object]:
    facts = "method", "converged", "rounds", "cases", "tables", "remarks"
    return {name: getattr(learnt, name) for name in facts} | {
        "log_likelihoods": list(map(finite, learnt.log_likelihoods)),
        "log_posteriors": list(map(finite, learnt.log_posteriors)),
    }


def _print_rounds(learnt: Learnt, *, has_prior: bool) -> None:
    series = {"Log-likelihood": learnt.log_likelihoods}
    if has_prior:
        series["With the prior"] = learnt.log_posteriors
    rows = [
        [str(number or "start"), *(f"{log:.6f}" for log in logs)]
        for number, logs in enumerate(zip(*series.values(), strict=True))
    ]
    print_table(["Round", *series], rows, numbers=[0, 1, 2])
    say(learnt.describe())
