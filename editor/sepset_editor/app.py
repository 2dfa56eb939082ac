"""The editor as the worker sees it: commands in, and a frame out."""

from collections.abc import Callable
from typing import Any

import htpy as h
from panel.viewable import Viewable

from sepset_editor.bridge import Region
from sepset_editor.canvas.painters import scene_of
from sepset_editor.canvas.plot import Canvas
from sepset_editor.core.appearance import Appearance
from sepset_editor.core.commands import COMMANDS, LAST_REACTIONS, REACTIONS, perform
from sepset_editor.core.jobs import REAL_CLOCK, Activity, Clock
from sepset_editor.core.session import Session
from sepset_editor.features import load_features
from sepset_editor.widgets.chart_plot import ChartPlot
from sepset_editor.widgets.charts import CHART_SLOTS
from sepset_editor.widgets.dock import charts_shown, prepare_open_tab
from sepset_editor.widgets.slots import REGIONS, filled


class App:
    def __init__(self, clock: Clock = REAL_CLOCK) -> None:
        self.session = Session(clock)
        self._has_unpainted_commands = False
        self._canvas = Canvas()
        self._charts = [ChartPlot() for _ in range(CHART_SLOTS)]
        self._regions = {name: Region() for name in REGIONS}  # type: ignore[no-untyped-call]
        self.roots: dict[str, Viewable] = {
            "canvas": self._canvas.pane,
            **{f"chart{slot}": chart.pane for slot, chart in enumerate(self._charts)},
            **self._regions,
        }

    def start(self, report: Callable[[Activity], None] = lambda activity: None) -> None:
        """Load the features. The page is setting up the roots meanwhile."""
        self.session.jobs.report = report
        load_features()
        chords = {chord: entry.name for entry in COMMANDS.values() for chord in entry.keys}
        self.session.emit("shortcuts", chords)

    def handle(self, name: str, args: list[Any]) -> None:
        label = COMMANDS[name].label.removesuffix("…") if name in COMMANDS else ""
        self.session.jobs.report(Activity(f"Working on “{label}”") if label else Activity())
        self._has_unpainted_commands = True
        perform(self.session, name, *args)

    def save(self) -> bool:
        sent = len(self.session.effects)
        perform(self.session, "autosave-work", self._has_unpainted_commands)
        return len(self.session.effects) > sent

    def work(self) -> None:
        self.session.jobs.work()

    def wake_in(self) -> float | None:
        return self.session.jobs.wake_in()

    def paint(self) -> list[list[Any]]:
        self._has_unpainted_commands = False
        self.settle()
        self.render()
        effects, self.session.effects = self.session.effects, []
        return effects

    def settle(self) -> None:
        """Start and stop the work that the session now calls for."""
        for react in (*REACTIONS, *LAST_REACTIONS):
            react(self.session)
        prepare_open_tab(self.session)
        self.session.refresh_run()

    def render(self) -> None:
        """Draw the session, which this only reads."""
        session, dark = self.session, self.session.part(Appearance).theme == "dark"
        self._canvas.show(scene_of(session), session.view.viewport, dark=dark)
        for plot, chart in zip(self._charts, charts_shown(session), strict=False):
            plot.show(chart, dark=dark)
        for name, region in self._regions.items():
            # Markup's own str() would return Markup, which Bokeh does not serialise.
            html = "".join(h.fragment[filled(session, name)].iter_chunks())
            if html != region.html:
                region.html = html
