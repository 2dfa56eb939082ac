"""An editor with no screen, taken to where a user would stand to export a worked solution."""

from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from sepset import ClusterGraph, Model, Options, SepsetError
from sepset.builders import bethe
from sepset.builders.elimination import HEURISTICS
from sepset.checks import is_forest
from sepset.model import Document
from sepset.model.model import known_values
from sepset_editor.cli import arguments as shared
from sepset_editor.cli.terminal import warn
from sepset_editor.core.commands import COMMANDS
from sepset_editor.core.jobs import REAL_CLOCK
from sepset_editor.core.session import Session
from sepset_editor.features.exports import SLIDES, SOLUTION
from sepset_editor.headless import await_check, run_through
from sepset_editor.widgets.stepper import STEPPERS

_NOT_FOR_ELIMINATION = ("root", "and_back", "max", "belief_update", "rounds", "graph", "bound")


def worked_session(arguments: Namespace) -> Session:
    document = shared.opened(arguments)
    model = shared.observed(document.model, arguments)
    (SLIDES if arguments.slides else SOLUTION).require(model)
    session, document = Session(REAL_CLOCK), replace(document, model=model)
    import_module("sepset_editor.features.derivation")
    if query := _query(model, arguments):
        _eliminate(session, document, query, arguments)
    else:
        _pass_messages(session, document, arguments)
    _do(session, "show-values", arguments.values or ("log" if arguments.max else ""))
    return session


def _do(session: Session, name: str, *given: object) -> None:
    """As `perform` does, but what would be a notice on the screen ends the command."""
    if reason := COMMANDS[name].blocked(session):
        raise SepsetError(reason)
    COMMANDS[name].run(session, *given)


def _variables(model: Model, text: str | None) -> list[str]:
    names = [model.variable(name).name for name in shared.variables_named(model, text or "")]
    if len(set(names)) < len(names):
        raise SepsetError(f"{text} names a variable twice.")
    return names


def _order(model: Model, arguments: Namespace) -> list[str]:
    return [] if arguments.eliminate in HEURISTICS else _variables(model, arguments.eliminate)


def _clashes(arguments: Namespace) -> list[str]:
    return [f"--{n.replace('_', '-')}" for n in _NOT_FOR_ELIMINATION if vars(arguments)[n]]


def _query(model: Model, arguments: Namespace) -> list[str]:
    if arguments.query is not None:
        return _variables(model, arguments.query)
    order = [] if _clashes(arguments) else _order(model, arguments)
    gone = {*order, *known_values(model)}
    return [name for name in model.sizes if name not in gone] if order else []


def _eliminate(session: Session, document: Document, query: list[str], given: Namespace) -> None:
    model = document.model
    if clashes := _clashes(given):
        raise SepsetError(f"--query is for variable elimination, which takes no {clashes[0]}.")
    if given.values == "normalised":
        raise SepsetError("Variable elimination keeps its tables' scales, so none is normalised.")
    order = _order(model, given)
    if both := [name for name in order if name in query]:
        raise SepsetError(f"{both[0]!r} is in the query, so it can't be eliminated.")
    known = known_values(model)
    if observed := [name for name in query if name in known]:
        raise SepsetError(f"{observed[0]!r} is observed, so it can't be in the query.")
    import_module("sepset_editor.features.triangulation")
    session.open(replace(document, model=replace(model, graphs=())))
    _do(session, "triangulate")
    _do(session, "set-query", query)
    if given.eliminate in HEURISTICS:
        _do(session, "set-heuristic", given.eliminate)
    for variable in order:
        _do(session, "eliminate", variable)
    if len({*order, *known, *query}) < len(model.variables):
        STEPPERS[session.view.stage].moves["run"].run(session)


def _graph(model: Model, arguments: Namespace) -> ClusterGraph | None:
    """None stands for the factor graph."""
    graph = shared.chosen_graph(model, arguments)
    if graph is None and (arguments.belief_update or not is_forest(bethe(model))):
        graph = "junction-tree"
    if graph is None or graph == "bethe":
        return None
    return shared.built(model, graph)


def _pass_messages(session: Session, document: Document, arguments: Namespace) -> None:
    graph = _graph(document.model, arguments)
    model = replace(document.model, graphs=(graph,) if graph else ())
    session.open(replace(document, model=model), graph.name if graph else None)
    options = Options("max" if arguments.max else "sum", **shared.run_options(arguments))
    root, nodes = options.root, session.board.graph.index
    if root is not None and root not in nodes:
        holders = session.board.graph.holders.get(root)
        if not holders:
            raise SepsetError(f"This graph has no node {root!r}.")
        root = session.board.graph.clusters[holders[0]].name
    if (trace := run_through(session, replace(options, root=root))) is None:
        raise SepsetError(session.run.refusal)
    for finding in session.findings:
        warn(f"Warning: {finding.describe()}")
    goes_back = arguments.and_back or arguments.belief_update or session.board.has_loops
    if root and not goes_back:
        trace.seek(int(min(trace.final_since(root), trace.cursor)))
    await_check(session)
    if arguments.rounds:
        _do(session, "group-rounds")
    if arguments.belief_update:
        _do(session, "belief-update")
