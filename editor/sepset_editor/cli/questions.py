"""What `sepset solve` can ask beside marginals. Each question gives JSON, and a way to print it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from sepset import Gaussian, Model, Result, SepsetError, questions
from sepset.explain.figures import write_exp
from sepset.model import Potential
from sepset.passing.result import written_choice
from sepset.questions.asking import BUDGETS, Asking, names_in
from sepset.questions.best import changes, log_posteriors
from sepset.text.wording import counted, equations, written_mean, written_probability
from sepset_editor.cli.arguments import variables_named
from sepset_editor.cli.terminal import bar, logarithm, print_csv, print_table, say

_MOST_ENTRIES = 20


class Reply(NamedTuple):
    """Keys to add to the JSON, and what prints the same for a person."""

    keys: Callable[[], Mapping[str, object]]
    show: Callable[[], None]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("questions, which are answered exactly").add_argument
    add("--joint", metavar="A,B", help="the joint of these variables")
    add("--top", metavar="K", type=int, help="the K most probable assignments")
    add("--max-over", metavar="A,B", help="their most probable states, with the rest summed out")
    add("--samples", metavar="N", type=int, help="N samples from the posterior, as CSV")
    add("--information", metavar="VAR", help="which observation would tell most about it")
    add("--sensitivity", metavar="VAR[=STATE]", help="the table entries that it hangs on")


def flags(arguments: Namespace) -> list[str]:
    """Those of the questions that are asked."""
    asked = [flag for flag in _ANSWERERS if vars(arguments)[flag[2:].replace("-", "_")] is not None]
    if asked and arguments.cases:
        raise SepsetError(f"{asked[0]} asks about one case, so it can't go with --cases.")
    if "--samples" in asked and (len(asked) > 1 or arguments.max) and not arguments.json:
        raise SepsetError("--samples prints CSV, so other questions can join it only with --json.")
    return asked


def unanswered(asked: list[str]) -> dict[str, object]:
    """The questions' keys, as the JSON has them when there is no posterior."""
    ranks = ["map", "log10_map"] if {"--top", "--max-over"} & {*asked} else []
    return dict.fromkeys([*ranks, *(flag[2:] for flag in asked if flag != "--max-over")])


def replying(model: Model, arguments: Namespace, run: Result | None) -> Asking[list[Reply]]:
    """`run` is on the graph that was asked for. Unless it is exact, it has only its own joints."""
    asked = flags(arguments)
    if run and run.status in ("contradiction", "improper", "imprecise"):
        raise questions.Unanswerable(run.verdict)
    if run and run.status != "exact":
        return [_approximate_joint(run, arguments, asked)]
    budgets = {name: value for name, value in vars(arguments).items() if name in BUDGETS}
    replies = []
    for answering in dict.fromkeys(_ANSWERERS[flag] for flag in asked):
        replies.append((yield from answering(model, arguments, budgets)))
    return replies


def _approximate_joint(run: Result, arguments: Namespace, asked: list[str]) -> Reply:
    advice = "For the exact answer, leave the graph to the default."
    if others := [flag for flag in [*asked, *["--max"] * arguments.max] if flag != "--joint"]:
        raise SepsetError(f"This graph is not exact, so it can't answer {others[0]}. {advice}")
    names = names_in(run.model, variables_named(run.model, arguments.joint))
    try:
        return _joint_reply(run.model, run.joint(*names), "Approximate")
    except SepsetError as refusal:
        raise SepsetError(f"{refusal} {advice}") from None


def _joint(model: Model, arguments: Namespace, budgets: dict[str, Any]) -> Asking[Reply]:
    names = variables_named(model, arguments.joint)
    belief = yield from questions.joining(model, names, **budgets)
    return _joint_reply(model, belief, "Probability")


def _joint_reply(model: Model, belief: Potential, heading: str) -> Reply:
    scope = belief.scope
    if isinstance(belief, Gaussian):
        moments = {"mean": belief.mean.tolist(), "covariance": belief.covariance.tolist()}
        return Reply(lambda: {"joint": {"scope": scope, **moments}}, partial(_show_moments, belief))
    values = belief.probabilities.ravel().tolist()

    def show() -> None:
        cells = zip(product(*[model.variable(name).states for name in scope]), values, strict=True)
        rows = [(*states, written_probability(p, 6), bar(p)) for states, p in cells]
        print_table([*scope, heading, ""], rows, numbers=[len(scope)])

    return Reply(lambda: {"joint": {"scope": scope, "values": values}}, show)


def _show_moments(belief: Gaussian) -> None:
    rows = [
        (name, written_mean(normal.mean, normal.deviation), *(f"{cell:z.6g}" for cell in row))
        for name, normal, row in zip(belief.scope, belief.normals, belief.covariance, strict=True)
    ]
    headings = ["Variable", "Mean", *(f"Covariance with {name}" for name in belief.scope)]
    print_table(headings, rows, numbers=range(1, len(headings)))


def _best(model: Model, arguments: Namespace, budgets: dict[str, Any]) -> Asking[Reply]:
    over = None if arguments.max_over is None else variables_named(model, arguments.max_over)
    count = 1 if arguments.top is None else arguments.top
    found = yield from questions.ranking(model, count, over=over, **budgets)
    logs = [] if arguments.json else (yield from log_posteriors(model, found, **budgets))
    top = [{"map": states, "log10_map": value} for states, value in found]

    def show() -> None:
        best = found[0].states
        rows = [(name, written_choice(state, None)) for name, state in best.items()]
        print_table(["Variable", "Most probable"], rows)
        is_density = not (model.continuous - model.evidence.keys()).isdisjoint(best)
        headings = ["Rank", "Density" if is_density else "Probability", "log10 of its product"]
        ranks = [
            (
                str(rank),
                write_exp(log, 6),
                logarithm(one.log10_value),
                equations(changes(found[0], one)),
            )
            for rank, (one, log) in enumerate(zip(found, logs, strict=True), 1)
        ]
        print_table([*headings, "Unlike the first" * (len(found) > 1)], ranks, numbers=[0, 1, 2])
        if len(found) < count:
            say("No other assignment is possible.")

    return Reply(lambda: top[0] | ({} if arguments.top is None else {"top": top}), show)


def _samples(model: Model, arguments: Namespace, budgets: dict[str, Any]) -> Asking[Reply]:
    from sepset.formats.case_writing import case_lines

    drawn = yield from questions.sampling(model, arguments.samples, seed=arguments.seed, **budgets)
    return Reply(
        lambda: {"samples": {name: column.tolist() for name, column in drawn.items()}},
        lambda: print_csv(case_lines(model, drawn.codes)),
    )


def _information(model: Model, arguments: Namespace, budgets: dict[str, Any]) -> Asking[Reply]:
    target, entropy, bits = yield from questions.informing(model, arguments.information, **budgets)
    most = max(bits.values(), default=0) or 1

    def show() -> None:
        rows = [(name, written_probability(b, 6), bar(b / most)) for name, b in bits.items()]
        print_table(["Observing", f"Bits about {target}", ""], rows, numbers=[1])
        if target not in model.continuous:
            say(f"The entropy of {target} is {entropy:.6g} bits.")

    finite = None if target in model.continuous else entropy
    return Reply(lambda: {"information": {"target": target, "entropy": finite, "bits": bits}}, show)


def _sensitivity(model: Model, arguments: Namespace, budgets: dict[str, Any]) -> Asking[Reply]:
    text = arguments.sensitivity
    target, *state = [text] if text in model.sizes else map(str.strip, text.split("=", 1))
    found = yield from questions.varying(model, target, *state, **budgets)
    entries = found.strongest(_MOST_ENTRIES)
    about = {"target": found.target, "state": found.state, "probability": found.probability}

    def show() -> None:
        rows = [
            (
                e.factor,
                equations(e.states),
                f"{e.value:.6g}",
                f"{e.effect:+.3g}",
                f"{e.derivative:+.3g}",
            )
            for e in entries
        ]
        print_table(["Table", "Entry", "Value", "Effect", "Derivative"], rows, numbers=[2, 3, 4])
        say(f"p({found.target} = {found.state}) = {written_probability(found.probability, 6)}.")
        say(
            f"It hangs on {counted(len(found.effects), 'table')}. An effect is its slope against"
            " an entry's log, or a conditional entry's log-odds."
            if entries
            else "No table entry moves it."
        )

    return Reply(lambda: {"sensitivity": about | {"entries": [e._asdict() for e in entries]}}, show)


_ANSWERERS = {
    "--joint": _joint,
    "--top": _best,
    "--max-over": _best,
    "--samples": _samples,
    "--information": _information,
    "--sensitivity": _sensitivity,
}
