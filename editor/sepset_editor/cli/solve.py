"""Find every marginal and log Z, or the most probable assignment.

examples:
  sepset solve asia -e smoke=yes -e xray=no
  sepset solve frustrated-grid --graph bethe --damping 0.5 --json
  sepset solve hamming --max
  sepset solve asia -e dysp=yes --joint lung,bronc --top 3
  sepset solve asia --cases patients.csv > answers.csv
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from typing import get_args

from sepset import ClusterGraph, Normal, Result, Unanswerable, Verdict, formats
from sepset.model.potentials import Marginal
from sepset.passing.options import StopRule
from sepset.passing.result import written_choice
from sepset.passing.slices import finished
from sepset.passing.solver import solve
from sepset.passing.verdict import ANSWERED
from sepset.text.wording import counted, written_mean, written_probability
from sepset_editor.cli import arguments as shared
from sepset_editor.cli import cases, questions
from sepset_editor.cli.questions import Reply
from sepset_editor.cli.terminal import (
    bar,
    finite,
    logarithm,
    print_json,
    print_table,
    progress_line,
    say,
    warn,
)


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    parser.add_argument("--max", action="store_true", help="find the most probable assignment")
    parser.add_argument(
        "--no-decimate",
        dest="decimate",
        action="store_false",
        help="with --max, keep the messages' own assignment even if it is impossible",
    )
    parser.add_argument("--root", metavar="CLUSTER", help="the root of two passes over a tree")
    cases.configure(parser)
    shared.add_json(parser)
    questions.configure(parser)
    shared.add_graph(parser, default="junction-tree, which is exact")
    shared.add_evidence(parser)
    shared.add_run(parser)
    parser.add_argument(
        "--stop",
        choices=get_args(StopRule),
        default="converged",
        help="with feasible, stop once the likeliest states are possible, as a decoder does",
    )


def run(arguments: Namespace) -> int:
    model = shared.observed_model(arguments)
    options = shared.run_options(arguments)
    options["reduction"] = "max" if arguments.max else "sum"
    asked, result, replies = questions.flags(arguments), None, []
    if arguments.cases:
        return cases.run(arguments, model, options)
    with progress_line("Planning") as show:
        graph, watch = shared.chosen_graph(model, arguments), partial(show, "Solving")
        # A question may need far less than every marginal does, so those are found only if wanted.
        adds_to_json = arguments.json and not arguments.max_over and {"--joint", "--top"} & {*asked}
        if graph or arguments.max or adds_to_json or not asked:
            result = solve(model, graph or "junction-tree", progress=watch, **options)
        verdict = result.verdict if result else Verdict("exact")
        try:
            if asked:
                replies = finished(questions.replying(model, arguments, result), watch)
        except Unanswerable as refusal:
            verdict = refusal.verdict
    for sentence in formats.unnormalised_tables(model):
        warn(f"Note: {sentence}")
    for finding in result.findings if result else ():
        warn(f"Warning: {finding.describe()}")
    if arguments.json:
        name = graph.name if isinstance(graph, ClusterGraph) else graph or "junction-tree"
        answer = _as_json(result, name, arguments.max) if result else {}
        answer |= {"status": verdict.status, "verdict": verdict.describe()}
        answer = questions.unanswered(asked) | answer
        print_json(answer | {key: part for reply in replies for key, part in reply.keys().items()})
    else:
        _print(arguments, result, replies, verdict)
    return 0 if verdict.status in ANSWERED else 1


def _print(
    arguments: Namespace, result: Result | None, replies: Sequence[Reply], verdict: Verdict
) -> None:
    """A question's answer takes the place of the marginals."""
    for reply in replies:
        reply.show()
    if result and verdict is result.verdict and (arguments.max or not replies):
        _print_result(result)
    else:
        (say if arguments.samples is None else warn)(verdict.describe())


def _as_json(result: Result, graph: str, maximised: bool) -> dict[str, object]:
    answer: dict[str, object] = {"status": result.status}
    if maximised:
        answer |= {"map": result.map, "log10_map": finite(result.log10_map)}
    else:
        variables = () if result.status == "contradiction" else result.model.variables
        marginals = {v.name: _named(v.states, result.marginals.get(v.name)) for v in variables}
        answer |= {"marginals": marginals, "log10_z": finite(result.log10_z)}
    return answer | {
        "verdict": result.verdict.describe(),
        "trend": result.verdict.trend,
        "sweeps": result.sweeps,
        "findings": [{"graph": graph, **finding.as_json()} for finding in result.findings],
    }


def _named(states: tuple[str, ...], marginal: Marginal | None) -> dict[str, float] | None:
    if marginal is None:
        return None
    if isinstance(marginal, Normal):
        return {"mean": marginal.mean, "variance": marginal.variance}
    return dict(zip(states, marginal.tolist(), strict=True))


def _print_result(result: Result) -> None:
    """The verdict comes last, where it is still in view after a long table."""
    exact = result.status == "exact"
    if result.map is not None:
        rows = [(n, written_choice(v, result.marginals.get(n))) for n, v in result.map.items()]
        print_table(["Variable", "Most probable" if exact else "Best guess"], rows)
    else:
        _print_marginals(result)
    say(result.verdict.describe())
    if result.findings:
        say("The graph breaks running intersection, so this answer can be far from the truth.")
    if result.residuals and not exact:
        say(f"After {counted(result.sweeps, 'sweep')}, the residual is {result.residuals[-1]:.2g}.")
    if result.map is not None and result.log10_map is not None:
        if not result.verdict.infeasible:
            say(f"log10 of its product of factors = {logarithm(result.log10_map)}")
    elif (log10_z := finite(result.log10_z)) is not None:
        say(f"log10 Z {'=' if exact else 'is estimated at'} {logarithm(log10_z)}")


def _print_marginals(result: Result) -> None:
    states, normals = [], []
    for name, marginal in result.marginals.items():
        if isinstance(marginal, Normal):
            mean, deviation = written_mean(marginal.mean, marginal.deviation), marginal.deviation
            normals.append((name, mean, f"{deviation:.6g}", f"{marginal.variance:.6g}"))
        else:
            pairs = zip(result.model.variable(name).states, marginal.tolist(), strict=True)
            states += [(name, state, written_probability(p, 6), bar(p)) for state, p in pairs]
    print_table(["Variable", "State", "Probability", ""], states, numbers=[2])
    print_table(["Variable", "Mean", "Standard deviation", "Variance"], normals, numbers=[1, 2, 3])
