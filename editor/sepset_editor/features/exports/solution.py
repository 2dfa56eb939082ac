"""A worked solution: the model, the figure, and then the working that the open stage gives."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from sepset import Likelihood, Model, RuledOut, SepsetError
from sepset.explain.notation import term_formula
from sepset.factorisation import term_of
from sepset.model import AnyFactor, Gaussian, GaussianFactor, Observation, Point
from sepset.model.document import Positions
from sepset.text.formulas import Formula, Letter, Words, joined, name
from sepset.text.wording import listed, written_mean
from sepset_editor.core.commands import perform
from sepset_editor.core.history import Entry, History
from sepset_editor.core.run import verdict_at_cursor
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import around
from sepset_editor.edits.notes import own_notes
from sepset_editor.edits.texts import with_texts
from sepset_editor.features.debugger import reading_of
from sepset_editor.widgets.arithmetic import side_by_side, table_grid
from sepset_editor.widgets.figures import significant
from sepset_editor.widgets.worksheet import (
    WORKINGS,
    Equation,
    NumberGrid,
    Remark,
    WorkedBlock,
    WorkedMethod,
    remark,
)

from .abbreviations import abbreviated, abbreviations, key_to
from .capacity import SLIDES, SOLUTION
from .figure import Figure, figure_of
from .paper import Paper, PaperPart

_PAGE_PIXELS, _MOST_STRETCH = 720, 1.9
_MOST_CELLS = 256
_TABLES_TO_A_FRAME, _TABLES_AT_ONCE = 6, 30
_SCALES = {
    "unnormalised": "",
    "normalised": " Each result is normalised before it is used.",
    "log": " The numbers of the working are natural logarithms.",
}


def solution_of(session: Session, *, slides: bool = False) -> Paper:
    """Of the run as far as the cursor, or of the stage that has taken over the canvas."""
    capacity, method, own = SLIDES if slides else SOLUTION, _method(session), copy(session)
    capacity.require(session.model, 0 if session.view.stage else len(session.board.links))
    own.show(focus=(), beliefs=False)
    perform(own, "number-arrows")
    has_tables = len(own.model.continuous) < len(own.model.variables)
    subtitle = remark(f"{method.title(own)}{_where(own)}.{_SCALES[method.scale(own)] * has_tables}")
    parts = _parts(own, method, capacity.steps, slides=slides)
    return Paper(session.document.name, subtitle, _undisturbed(session, _shortened(own, parts)))


def _shortened(session: Session, parts: Iterator[PaperPart]) -> Iterator[PaperPart]:
    model = session.model
    short = abbreviations([*model.sizes, *model.factors_by_name, *session.board.graph.index])
    if short:
        yield PaperPart("Long names", None, [*key_to(short)])
    for section, title, blocks, figure in parts:
        yield PaperPart(section, abbreviated(title, short), abbreviated(blocks, short), figure)


def _method(session: Session) -> WorkedMethod:
    trace, stage = session.trace, session.view.stage
    if not session.model.variables:
        raise SepsetError("Add some variables first.")
    if stage not in WORKINGS:
        raise SepsetError("There is no working to write here.")
    if not stage and not session.board.is_run:
        raise SepsetError("This tab sends no messages. Open the factor graph or a cluster graph.")
    if not stage and trace is None:
        raise SepsetError(session.run.refusal or "The run is still catching up.")
    if not stage and trace and not trace.cursor and not verdict_at_cursor(trace):
        raise SepsetError("No message has been sent yet. Step or run first.")
    return WORKINGS[stage]


def _where(session: Session) -> str:
    if session.view.stage:
        return ""
    damping = session.trace.damping if session.trace else 0
    graph = f"the cluster graph “{tab}”" if (tab := session.view.tab) else "the factor graph"
    return f" on {graph}" + (f", with damping {damping:g}" if damping else "")


def _undisturbed(session: Session, parts: Iterator[PaperPart]) -> Iterator[PaperPart]:
    """The user may act between one part and the next."""

    def state() -> tuple[object, ...]:
        trace = session.trace
        return session.document, session.view.tab, trace, trace and (trace.script, trace.cursor)

    before = state()
    for part in parts:
        yield part
        if state() != before:
            raise SepsetError("The run changed while its working was being written.")


def _parts(
    session: Session, method: WorkedMethod, most: int, *, slides: bool
) -> Iterator[PaperPart]:
    model, notes = session.model, own_notes(session.document)
    opening = [*map(remark, filter(str.strip, notes.splitlines())), *_statement(model)]
    together = _TABLES_TO_A_FRAME if slides else _TABLES_AT_ONCE
    for start in range(0, len(model.factors) or 1, together):
        factors = model.factors[start : start + together]
        tables = side_by_side([(_caption(factor), _table(model, factor)) for factor in factors])
        yield PaperPart("Model", None, [*([] if start else opening), *tables])
    if session.view.stage:
        unstaged = copy(session)
        unstaged.show(stage="")
        yield PaperPart("Graph", None, [], figure_of(unstaged, plain=True))
    last = figure_of(session if slides else _widened(session))

    def frame(cursor: int) -> Figure:
        """With room for all that is to come, so that the graph keeps still."""
        marks, bounds = _figure_at(session, method, cursor)
        return Figure(marks, around([bounds, last.bounds]) or bounds)

    legend = [] if slides else [remark(method.legend)]
    yield PaperPart("Graph", None, [*legend, *_clusters(session)], frame(0) if slides else last)
    steps = method.steps(session, most)
    # Frames follow the timeline, which a round's messages may not.
    for step in sorted(steps, key=lambda step: step.cursor) if slides else steps:
        is_named = not step.is_answer or step.section == "Answer"
        section = step.section if is_named else f"Answer: {step.section.lower()}"
        yield PaperPart(section, step.title, step.blocks, frame(step.cursor) if slides else None)
    reading = None if session.view.stage else reading_of(session)
    verdict = reading and reading.verdict
    if verdict and verdict.status != "exact":
        yield PaperPart("How the run ended", None, [remark(verdict.describe())])


def _widened(session: Session) -> Session:
    """A page is wider than most drawings, and the arrows' values need the room."""
    document, box = session.document, session.drawing.bounds(session.drawing.nodes)
    if box is None or session.view.stage:
        return session
    stretch = min(max(_PAGE_PIXELS / (box.right - box.left), 1), _MOST_STRETCH)

    def wide(points: Mapping[str, Point]) -> dict[str, Point]:
        return {name: (x * stretch, y) for name, (x, y) in points.items()}

    known, widened = document.positions, copy(session)
    clusters = {graph: wide(points) for graph, points in known.clusters.items()}
    positions = Positions(wide(known.variables), wide(known.factors), clusters)
    # Text on the canvas would no longer lie beside what it is about.
    widened.history = History(Entry(with_texts(replace(document, positions=positions), {})))
    return widened


def _figure_at(session: Session, method: WorkedMethod, cursor: int) -> Figure:
    """A copy of the session shares its trace, so that is put back."""
    trace, earlier = session.trace, copy(session)
    now = trace.cursor if trace else 0
    try:
        method.seek(earlier, cursor)
        return figure_of(earlier)
    finally:
        if trace:
            trace.seek(now)


def _statement(model: Model) -> Iterator[WorkedBlock]:
    product = [*map(_term, model.factors)] or ["1"]
    yield Equation([[Letter("p"), "∝"], *product])
    if model.evidence:
        found = [_observation(variable, seen) for variable, seen in model.evidence.items()]
        yield remark("Evidence: ", *joined(found, "; "), ".")


def _term(factor: AnyFactor) -> Formula:
    return term_formula(term_of(factor))


def _caption(factor: AnyFactor) -> Formula:
    """The working calls a conditional table by its name, which may not be its term."""
    is_renamed = factor.child and not factor.name.endswith(")")
    return [name(factor.name), "=", _term(factor)] if is_renamed else _term(factor)


def _observation(variable: str, seen: Observation) -> Formula:
    if isinstance(seen, RuledOut):
        return [name(variable), Words(f" is not {listed(seen.states)}")]
    if isinstance(seen, Likelihood):
        weights = joined(map(significant, seen.weights))
        return [name(variable), Words(" has the likelihood "), "(", *weights, ")"]
    return [name(variable), "=", Words(seen if isinstance(seen, str) else written_mean(seen, 0))]


def _table(model: Model, factor: AnyFactor) -> NumberGrid | Remark:
    potential = (
        Gaussian.of(factor.quadratic) if isinstance(factor, GaussianFactor) else factor.potential
    )
    grid = table_grid(model, potential, most=_MOST_CELLS)
    if isinstance(grid, Remark):
        return remark(f"This is {factor.described}, and too large to print. ", *grid.parts)
    return grid


def _clusters(session: Session) -> Iterator[WorkedBlock]:
    for finding in session.findings:
        yield remark(f"This graph is not legal. {finding.describe()}")
    if session.board.is_drawn:
        rows = [
            [name(cluster.name), _names(cluster.scope), _names(cluster.factors)]
            for cluster in session.board.clusters
        ]
        yield NumberGrid([Words("Cluster"), Words("Variables"), Words("Factors")], rows, labels=3)


def _names(names: Sequence[str]) -> Formula:
    return joined(map(name, names)) or Words("none")
