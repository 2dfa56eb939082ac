"""What people come to do, in their own words, and the commands that do it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from sepset import Model
from sepset.examples import EXAMPLES
from sepset_editor.core.board import NETWORK, FactorBoard, NetworkBoard, TabBoard
from sepset_editor.core.commands import COMMANDS, Command
from sepset_editor.core.cover import is_covered
from sepset_editor.core.items import NODE_KINDS, Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session

Call: TypeAlias = tuple[object, ...]

OTHER_WORDS = {
    "add-cluster": "new create clique",
    "add-continuous": "new create gaussian normal real",
    "add-factor": "new create potential table cpt",
    "add-variable": "new create node",
    "ask-explanations": "map mpe best likeliest most likely top",
    "back": "previous message",
    "breakpoint": "stop pause",
    "build-junction-tree": "clique exact jt treewidth",
    "check-log": "code log replay",
    "clear-all-evidence": "unobserve remove findings observations",
    "compare": "error accuracy cost",
    "connect-selection": "edge link join arrow",
    "delete": "remove erase",
    "edit-factorisation": "formula product",
    "edit-table": "cpt probabilities numbers values potential",
    "examples": "samples demos gallery",
    "export": "download png svg image picture pdf tikz latex csv bif print solution",
    "generators": "hmm kalman ising grid sudoku ldpc code chain",
    "glossary": "terms definitions",
    "manual": "documentation docs tutorial",
    "new": "blank empty document",
    "new-graph": "new create add",
    "open": "import load bif uai",
    "open-cases": "data csv learn fit train em",
    "repair-all": "fix mend running intersection rip legal",
    "reset": "restart rewind",
    "run": "solve infer inference propagate converge calibrate",
    "set-exercise": "handout homework quiz",
    "shortcuts": "keys keyboard",
    "step": "next message send",
    "tidy": "arrange auto",
    "toggle-presentation": "lecture projector full screen fullscreen",
    "toggle-theme": "light night mode",
    "triangulate": "variable elimination eliminate order moralise fill chordal",
}
"""For commands that a menu has under another name."""


class Prompt(NamedTuple):
    """`options` takes the session and the answers so far. With None, a number is to be typed."""

    question: str
    options: Callable[..., Sequence[str] | None]


class Errand(NamedTuple):
    """`calls` takes the session and the answers. The errand is offered if `command` exists.

    One that `goes_unsaid` is also found by its answers alone.
    """

    label: str
    words: str
    icon: str
    command: str
    calls: Callable[..., Iterable[Call]]
    asks: tuple[Prompt, ...] = ()
    goes_unsaid: bool = False


def _variables(session: Session, *chosen: str) -> list[str]:
    return [name for name in session.model.variables_by_name if name not in chosen]


def _discrete(session: Session) -> list[str]:
    return [variable.name for variable in session.model.variables if not variable.continuous]


def _unobserved(session: Session) -> list[str]:
    return _variables(session, *session.model.evidence)


def _states(session: Session, name: str) -> Sequence[str] | None:
    return session.model.variable(name).states or None


def _tables(session: Session) -> list[str]:
    return [factor.name for factor in session.model.factors if factor.has_table]


def _ways_to_normalise(session: Session, factor: str) -> list[str]:
    """A conditional table's own variable is first, as any other way would spoil it."""
    table = session.model.factor(factor)
    return sorted([_WHOLE, *table.scope], key=lambda way: way != table.child)


_WHOLE = "The whole table"
_VARIABLE, _ANOTHER = Prompt("Which variable?", _variables), Prompt("And which other?", _variables)
_DISCRETE, _TABLE = Prompt("Which variable?", _discrete), Prompt("Which factor?", _tables)
_STATE = Prompt("Which state or value?", _states)


def _picks(kind: str, *names: str) -> list[Call]:
    return [("pick", Item(kind, name).key, place > 0) for place, name in enumerate(names)]


def _to_a_run(session: Session) -> list[Call]:
    return [] if session.board.is_run and not session.view.stage else [("tab", None)]


def _option(label: str, words: str, command: str, *value: str, ask: Prompt | None = None) -> Errand:
    def calls(session: Session, *typed: str) -> list[Call]:
        return [*_to_a_run(session), (command, *value, *typed)]

    return Errand(label, words, "sliders-horizontal", command, calls, (ask,) if ask else ())


def _on(kind: str, label: str, words: str, icon: str, command: str, *asks: Prompt) -> Errand:
    """The command takes the answers, of which the first is selected so that the change shows."""

    def calls(session: Session, name: str, *rest: str) -> list[Call]:
        return [*_picks(kind, name), (command, name, *(a for a in rest if a != _WHOLE))]

    return Errand(label, words, icon, command, calls, asks)


def _for_selected(label: str, words: str, command: str, *asks: Prompt) -> Errand:
    """The command takes the selected variables."""

    def calls(session: Session, *names: str) -> list[Call]:
        return [*_picks("variable", *names), (command,)]

    return Errand(label, words, "mouse-pointer-click", command, calls, asks)


def _dock(name: str, words: str, command: str) -> Errand:
    def calls(session: Session) -> list[Call]:
        return [*_to_a_run(session), ("dock", name)]

    return Errand(f"Show {name}", words, "panel-right", command, calls)


def _independence(session: Session, *names: str) -> list[Call]:
    return [*[("tab", None)] * session.board.is_drawn, *_picks("variable", *names)]


def _choosing(
    label: str,
    words: str,
    icon: str,
    command: str,
    among: Callable[[Session], Mapping[str, object]],
) -> Errand:
    """The command takes what the chosen name stands for."""

    def calls(session: Session, name: str) -> list[Call]:
        return [(command, among(session)[name])]

    ask = Prompt("Which one?", lambda session: list(among(session)))
    return Errand(label, words, icon, command, calls, (ask,), goes_unsaid=True)


@memo
def _named_items(model: Model, board: TabBoard) -> Mapping[str, Item]:
    """The open tab's nodes, and then the rest of the outline."""
    variables = (Item("variable", name) for name in model.variables_by_name)
    factors = (Item("factor", name) for name in model.factors_by_name)
    named: dict[str, Item] = {}
    for item in (*board.items, *variables, *factors):
        named.setdefault(item.name, item)
    return named


@memo
def _keys(named: Mapping[str, Item]) -> Mapping[str, str]:
    return {name: item.key for name, item in named.items()}


def _tabs(session: Session) -> Mapping[str, str | None]:
    network = {} if is_covered(session) else {NetworkBoard.title: NETWORK}
    return {**network, FactorBoard.title: None, **{g.name: g.name for g in session.model.graphs}}


def _belief(session: Session, name: str) -> list[Call]:
    can_run = session.board.is_run and not (session.view.stage or COMMANDS["run"].blocked(session))
    return [*[("run",)] * can_run, *_picks("variable", name)]


def _derivation(session: Session, name: str) -> Iterator[Call]:
    """Whether there is anything left to run is known only once its tab is open."""
    yield from _to_a_run(session)
    yield from _belief(session, name)
    yield "derive-belief", True


ERRANDS = (
    _choosing(
        "Select",
        "find go locate show inspect",
        "search",
        "pick",
        lambda session: _keys(_named_items(session.model, session.board)),
    ),
    _choosing("Open the tab", "go show switch", "panels-top-left", "tab", _tabs),
    _choosing(
        "Open the example",
        "load",
        "layout-grid",
        "open-example",
        lambda _: {example.title: key for key, example in EXAMPLES.items()},
    ),
    _dock("Beliefs", "marginals posteriors probabilities results", "filter-beliefs"),
    _dock("Messages", "log history", "filter-log"),
    _dock("Plots", "convergence chart", "watch"),
    _dock("Problems", "check violations running intersection rip legal", "repair"),
    Errand(
        "Work out a belief",
        "marginal marginalise posterior probability query infer",
        "chart-bar",
        "seek",
        _belief,
        (_VARIABLE,),
    ),
    Errand(
        "Derive a belief",
        "derivation explain working arithmetic",
        "sigma",
        "derive-belief",
        _derivation,
        (_VARIABLE,),
    ),
    _on(
        "variable",
        "Observe",
        "set add enter evidence observation finding condition clamp",
        "eye",
        "observe",
        _VARIABLE,
        _STATE,
    )._replace(goes_unsaid=True),
    _on(
        "variable",
        "Clear the evidence on",
        "unobserve remove observation finding",
        "x",
        "clear-evidence",
        Prompt("Which variable?", lambda session: list(session.model.evidence)),
    ),
    _on("variable", "Rule out", "state exclude", "ban", "rule-out", _DISCRETE, _STATE),
    _on("variable", "Add a state", "new value outcome", "plus", "add-state", _DISCRETE),
    _on("variable", "Remove a state", "delete value", "x", "remove-state", _DISCRETE, _STATE),
    _on("variable", "Plot a belief", "watch chart", "chart-line", "watch", _VARIABLE),
    _on(
        "factor",
        "Normalise",
        "table factor",
        "sigma",
        "normalise",
        _TABLE,
        Prompt("Over what?", _ways_to_normalise),
    ),
    _on("factor", "Make uniform", "table factor flat", "equal", "uniform", _TABLE),
    _on("factor", "Randomise", "table factor", "dices", "randomise", _TABLE),
    Errand(
        "Eliminate",
        "variable elimination sum out",
        "triangle",
        "eliminate",
        lambda session, name: [("triangulate",), ("eliminate", name)],
        (Prompt("Which variable first?", _unobserved),),
    ),
    Errand(
        "Independence",
        "independent d-separation conditional markov blanket",
        "circle-help",
        "set-role",
        _independence,
        (_VARIABLE, _ANOTHER),
    ),
    _for_selected("Joint table", "ask distribution query", "ask-joint", _VARIABLE, _ANOTHER),
    _for_selected("What to observe next", "ask value information entropy", "ask-advice", _VARIABLE),
    _for_selected(
        "Connect two variables",
        "add edge link join arrow",
        "connect-selection",
        _VARIABLE,
        _ANOTHER,
    ),
    _for_selected("Sensitivity", "ask which numbers belief hangs on", "ask-leverage", _DISCRETE),
    _option(
        "Max-product", "maximum maximise maxproduct map mpe viterbi min-sum", "set-reduction", "max"
    ),
    _option("Sum-product", "sumproduct loopy belief propagation bp", "set-reduction", "sum"),
    _option("Flooding schedule", "parallel synchronous", "set-schedule", "flooding"),
    _option("Sequential schedule", "serial asynchronous", "set-schedule", "sequential"),
    _option("Two-pass schedule", "root forward backward collect", "set-schedule", "two-pass"),
    _option("Residual schedule", "largest change first", "set-schedule", "residual"),
    _option("Random schedule", "order", "set-schedule", "random"),
    _option("Automatic schedule", "default", "set-schedule", "auto"),
    _option(
        "Damping", "set damp", "set-damping", ask=Prompt("How much? Such as 0.5", lambda _: None)
    ),
    Errand(
        "Run options",
        "settings speed stop",
        "sliders-horizontal",
        "set-schedule",
        lambda session: [*_to_a_run(session), ("menu", "Run options")],
    ),
    Errand(
        "Show the notes",
        "tour guide steps",
        "notebook-pen",
        "show-notes",
        lambda session: [("show-notes", True), ("sheet", "notes")],
    ),
)


def with_a_node(entry: Command) -> Errand | None:
    """A command for the selected node, as an errand that asks for one."""
    kinds = [kind for kind in entry.context if kind in NODE_KINDS]

    def nodes(session: Session) -> dict[str, Item]:
        named = _named_items(session.model, session.board)
        return {name: item for name, item in named.items() if item.kind in kinds}

    def calls(session: Session, name: str) -> list[Call]:
        return [("pick", nodes(session)[name].key), (entry.name,)]

    ask = Prompt("Which one?", lambda session: list(nodes(session)))
    words = OTHER_WORDS.get(entry.name, "")
    return Errand(entry.label, words, entry.icon, entry.name, calls, (ask,)) if kinds else None
