"""The canvas's picture of a model or a cluster graph, for a notebook or a file."""

import os
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import htpy as h
from markupsafe import Markup

from sepset import (
    ClusterGraph,
    Document,
    Factor,
    Model,
    Options,
    Result,
    SepsetError,
    Variable,
    limits,
    solve,
)
from sepset.builders import BUILDERS
from sepset.display import html_of
from sepset.formats.files import write_whole
from sepset.model import plain
from sepset.model.model import Evidence
from sepset.text.reprs import ShownList, abridged
from sepset_editor.core.board import NETWORK, home_tab
from sepset_editor.core.commands import perform
from sepset_editor.core.jobs import REAL_CLOCK
from sepset_editor.core.session import Session
from sepset_editor.features import load_features
from sepset_editor.features.beliefs import answer_at_once, request_answer
from sepset_editor.features.debugger import reading_of
from sepset_editor.features.exports import EXPORTS, Detail
from sepset_editor.headless import await_check, run_through

_MOST_NODES = 2000
_OWN_TABS = {"network": NETWORK, "factor-graph": None, "bethe": None}


@dataclass(frozen=True, repr=False)
class Illustration:
    """A picture, with what the editor says beside it.

    The canvas has no beliefs on a cluster graph, so a notebook shows its `result` underneath.
    """

    svg: str
    title: str
    caption: str = ""
    findings: Sequence[object] = ()
    result: Result | None = None

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise SepsetError(f"The picture is SVG, so {Path(path).name} must end in .svg.")
        write_whole(Path(path), self.svg.encode())

    def __repr__(self) -> str:
        return f"A picture of {abridged(self.title)}. {self.caption[:300]}".strip()

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        """As an image, which a notebook shows even where it is not trusted."""
        source = f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"
        picture = h.img(src=source, alt=self.title, style="max-width: 100%; height: auto")
        parts = [self.result] if self.result else [self.caption, self.findings]
        return str(h.div[picture, [Markup(html_of(part)) for part in parts if part]])


def draw(
    model: Model | Document | ClusterGraph,
    graph: str | ClusterGraph | None = None,
    *,
    evidence: Evidence | None = None,
    beliefs: bool = True,
    messages: bool = False,
    **options: Any,
) -> Illustration:
    """The "network", the "factor-graph", or a cluster graph as `solve` takes it.

    By default, that is the tab on which the editor would open. A graph is run to its end, under
    `solve`'s options. With `messages`, its arrows have their numbers. Without `beliefs`, it is
    drawn before the first message. A document brings its own positions. A cluster graph alone
    has no numbers, and so only its violations.
    """
    if isinstance(model, ClusterGraph) and graph is None:
        return draw(_names_in(model), model, beliefs=False, **options)
    if not isinstance(model, Document):
        model = Document(plain.instance(model, Model, "What is drawn"))
    document, settings = replace(model, model=model.model.observe(evidence)), Options.of(options)
    if graph is None:
        graph = "network" if home_tab(document) == NETWORK and not options else "factor-graph"
    session = _session(document, graph)
    if session.view.tab == NETWORK:
        if options:
            raise SepsetError("No messages are passed on the network, so it takes no options.")
        session.keep(Detail(plain=not beliefs))
        caption = _answer(session) if beliefs else ""
    elif beliefs:
        caption = _run(session, settings)
        perform(session, "label-arrows", "order" if messages else "none")
    else:
        caption = ""
        session.show(beliefs=False)
    svg = "".join(EXPORTS["SVG"].write(session))
    is_tabled = beliefs and session.board.is_drawn and session.trace
    result = solve(session.model, session.board.graph, **options) if is_tabled else None
    return Illustration(svg, document.name, caption, ShownList(session.findings), result)


def _names_in(graph: ClusterGraph) -> Model:
    variables, factors = map(sorted, graph.mentions)
    return Model(map(Variable, variables), [Factor(name, (), 1) for name in factors])


def _session(document: Document, graph: str | ClusterGraph) -> Session:
    """It holds only the graph that is asked for, so that no other is laid out."""
    load_features()
    model = document.model
    nodes = len(model.variables) + len(model.factors)
    limits.require_within(_MOST_NODES, nodes, "A picture of this model", "variables and factors")
    drawn = _cluster_graph(model, graph)
    if drawn:
        limits.require_within(_MOST_NODES, len(drawn.clusters), "The picture", "clusters")
    session, model = Session(REAL_CLOCK), replace(model, graphs=(drawn,) if drawn else ())
    session.open(replace(document, model=model), drawn.name if drawn else _OWN_TABS[str(graph)])
    return session


def _cluster_graph(model: Model, graph: str | ClusterGraph) -> ClusterGraph | None:
    """As in `solve`, a graph of the model's own wins a name."""
    if isinstance(graph, ClusterGraph):
        return graph if graph.name else replace(graph, name="Graph")
    names = [*(own.name for own in model.graphs), *_OWN_TABS, *BUILDERS]
    if not graph or graph not in names:
        choices = ", ".join(dict.fromkeys(names))
        raise SepsetError(f"There is no graph {abridged(graph)}. Try {choices}.")
    if graph in names[: len(model.graphs)]:
        return model.graph(graph)
    return None if graph in _OWN_TABS else BUILDERS[graph].build(model)


def _answer(session: Session) -> str:
    while not ((answer := answer_at_once(session)).result or answer.refusal):
        request_answer(session)
        session.jobs.work()
    return answer.result.verdict.describe() if answer.result else answer.refusal


def _run(session: Session, options: Options) -> str:
    """A graph that can't run is still drawn, with its violations."""
    run_through(session, options)
    await_check(session)
    reading = reading_of(session)
    return reading.verdict.describe() if reading and reading.verdict else session.run.refusal
