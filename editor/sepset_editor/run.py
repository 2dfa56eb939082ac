"""The debugger's timeline: one recorded run of the open tab, kept in step with edits."""

from collections.abc import Mapping
from typing import NamedTuple

from sepset.errors import SepsetError
from sepset.graph import ClusterGraph
from sepset.model import Model
from sepset.options import Options
from sepset.trace import Trace

PAGE_MEMORY = 10**9


class Run(NamedTuple):
    """A trace, or the reason why the graph can't run."""

    trace: Trace | None
    refusal: str = ""


class Runner:
    """Holds the run of the open tab. Results never depend on the history of edits."""

    def __init__(self) -> None:
        self.options: Mapping[str | None, Options] = {}
        self._inputs: tuple[object, ...] = ()
        self._run = Run(None)
        self._tab: str | None = None

    def options_for(self, tab: str | None) -> Options:
        return self.options.get(tab, Options(memory=PAGE_MEMORY))

    def run(self, model: Model, tab: str | None, graph: ClusterGraph) -> Run:
        options = self.options_for(tab)
        inputs = (model.variables, model.factors, model.evidence, graph, options)
        if inputs != self._inputs:
            before = self._run.trace if tab == self._tab else None
            self._inputs, self._tab = inputs, tab
            try:
                trace = Trace(model, graph, options)
                trace.seek(before.cursor if before else 0)
                self._run = Run(trace)
            except SepsetError as refusal:
                self._run = Run(None, str(refusal))
        return self._run
