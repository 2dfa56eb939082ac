"""Find every marginal and log Z, or the most probable assignment.

examples:
  sepset solve asia.bif -e smoke=yes -e xray=no
  sepset solve grid.uai --graph bethe --damping 0.5 --json
  sepset solve hamming.sepset.json --max
  sepset solve asia.bif --cases patients.csv > answers.csv
"""

from argparse import ArgumentParser, Namespace

from sepset import Normal, Result, formats
from sepset.model.potentials import Marginal
from sepset.passing.result import written_choice
from sepset.passing.solver import solve
from sepset.text.wording import counted, written_mean, written_probability
from sepset_editor.cli import arguments as shared
from sepset_editor.cli import cases
from sepset_editor.cli.terminal import (
    bar,
    finite,
    print_json,
    print_table,
    progress_line,
    say,
    warn,
)


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    parser.add_argument("--max", action="store_true", help="find the most probable assignment")
    parser.add_argument("--root", metavar="CLUSTER", help="the root of two passes over a tree")
    cases.configure(parser)
    shared.add_json(parser)
    shared.add_graph(parser, default="junction-tree, which is exact")
    shared.add_evidence(parser)
    shared.add_run(parser)


def run(arguments: Namespace) -> int:
    model = shared.observed_model(arguments)
    options = shared.run_options(arguments)
    options["reduction"] = "max" if arguments.max else "sum"
    if arguments.cases:
        return cases.run(arguments, model, options)
    with progress_line("Planning") as show:
        graph = shared.chosen_graph(model, arguments) or "junction-tree"
        result = solve(model, graph, progress=lambda reached: show("Solving", reached), **options)
    for sentence in formats.unnormalised_tables(model):
        warn(f"Note: {sentence}")
    for finding in result.findings:
        warn(f"Warning: {finding.describe()}")
    if arguments.json:
        print_json(_as_json(result, graph if isinstance(graph, str) else graph.name, arguments.max))
    else:
        _print_result(result)
    return 0 if result.status in ("exact", "converged") else 1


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
            say(f"log10 of its product of factors = {_logarithm(result.log10_map)}")
    elif (log10_z := finite(result.log10_z)) is not None:
        say(f"log10 Z {'=' if exact else 'is estimated at'} {_logarithm(log10_z)}")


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


def _logarithm(value: float) -> str:
    """Without the rounding error that would show a normalised model's 0 as -1e-16."""
    return f"{round(value, 12) + 0.0:.9g}"
