"""The model as a Python script for the library. Users' text enters it only through `repr`."""

from collections.abc import Iterable
from dataclasses import asdict

from sepset.formats.exporting import borrowing
from sepset.formats.numbers import spell_list
from sepset.model import (
    AnyFactor,
    ClusterGraph,
    Document,
    Likelihood,
    Model,
    Observation,
    RuledOut,
    Variable,
)
from sepset.passing.options import Options


def dumps(document: Document) -> str:
    """A script that solves the model exactly, or else says so and runs its open tab's graph."""
    return _script(
        document.model,
        "try:",
        "    print(sepset.solve(model))",
        "except sepset.LimitError:",
        '    print("The exact answer is out of reach, so this one is from another graph.")',
        f"    print({_solve(*_open_run(document))})",
    )


def dumps_run(model: Model, graph: str | None, options: Options) -> str:
    """A script that makes this run, on a drawn graph or else on the factor graph."""
    return _script(
        model,
        "# With no graph given, solve builds a junction tree, and is exact.",
        f"print({_solve(graph, options)})",
    )


def _open_run(document: Document) -> tuple[str | None, Options]:
    """The graph that the document opens on, and whether it sums or maximises there."""
    view = document.extras.get("view")
    tab, run = (view.get("tab"), view.get("run")) if isinstance(view, dict) else (None, None)
    drawn = (graph.name for graph in document.model.graphs if graph.name == tab)
    maximised = isinstance(run, dict) and run.get("reduction") == "max"
    return next(drawn, None), Options("max" if maximised else "sum")


def _solve(graph: str | None, options: Options) -> str:
    defaults = asdict(Options(memory=options.memory))
    chosen = [
        f"{key}={value!r}" for key, value in asdict(options).items() if value != defaults[key]
    ]
    where = "sepset.bethe(model)" if graph is None else f"model.graph({graph!r})"
    return _call("sepset.solve", "model", where, *chosen)


def _script(model: Model, *main: str) -> str:
    borrowers = borrowing(model.factors)
    lent = {factor.shared: factor for factor in model.factors if factor in borrowers}
    factors = (
        _factor(f, f.shared in lent and f.has_numbers_of(lent[f.shared])) for f in model.factors
    )
    tables = (f"{name!r}: [{', '.join(_arrays(factor))}]" for name, factor in lent.items())
    arguments = [
        _listing("variables=[", map(_variable, model.variables), "]"),
        _listing("factors=[", factors, "]"),
    ]
    if model.evidence:
        entries = (f"{name!r}: {_observation(seen)}" for name, seen in model.evidence.items())
        arguments.append(_listing("evidence={", entries, "}"))
    if model.graphs:
        arguments.append(_listing("graphs=[", map(_graph, model.graphs), "]"))
    statements = [
        _imports(model),
        *([_listing("shared = {", tables, "}")] if lent else []),
        _listing("model = Model(", arguments, ")"),
        "\n    ".join(['if __name__ == "__main__":', *main]) + "\n",
    ]
    return "\n\n".join(statements)


def _imports(model: Model) -> str:
    parts: list[object] = [model, *model.variables, *model.factors, *model.graphs]
    parts += [part for graph in model.graphs for part in (*graph.clusters, *graph.edges)]
    parts += [seen for seen in model.evidence.values() if isinstance(seen, RuledOut | Likelihood)]
    names = ", ".join(sorted({type(part).__name__ for part in parts}))
    lines = f"import sepset\nfrom sepset import {names}"
    has_recipes = any(factor.recipe for factor in model.factors)
    return f"{lines}\nfrom sepset.factor import Recipe" if has_recipes else lines


def _variable(variable: Variable) -> str:
    states = "continuous=True" if variable.continuous else repr(list(variable.states))
    return _call("Variable", repr(variable.name), states, label=variable.label)


def _arrays(factor: AnyFactor) -> list[str]:
    return list(map(spell_list, factor.arrays().values()))


def _factor(factor: AnyFactor, borrows: bool) -> str:
    head = repr(factor.name), repr(list(factor.scope))
    arrays = [f"*shared[{factor.shared!r}]"] if borrows else _arrays(factor)
    keywords = {key: getattr(factor, key) for key in (*factor.text_keys, *factor.number_keys)}
    return _call(type(factor).__name__, *head, *arrays, **keywords, recipe=factor.recipe)


def _observation(observation: Observation) -> str:
    match observation:
        case RuledOut(states):
            return f"RuledOut({tuple(states)!r})"
        case Likelihood(weights):
            return f"Likelihood({tuple(map(float, weights))!r})"
    return repr(str(observation) if isinstance(observation, str) else float(observation))


def _graph(graph: ClusterGraph) -> str:
    clusters = _listing("clusters=[", (f"Cluster{tuple(c)!r}" for c in graph.clusters), "]")
    edges = _listing("edges=[", (f"Edge{tuple(edge)!r}" for edge in graph.edges), "]")
    return _listing("ClusterGraph(", [repr(graph.name), clusters, edges], ")")


def _call(function: str, *arguments: str, **options: object) -> str:
    given = [f"{key}={value!r}" for key, value in options.items() if value]
    return f"{function}({', '.join([*arguments, *given])})"


def _listing(opening: str, items: Iterable[str], closing: str) -> str:
    lines = "".join(f"\n{item}," for item in items).replace("\n", "\n    ")
    return f"{opening}{lines}\n{closing}" if lines else opening + closing
