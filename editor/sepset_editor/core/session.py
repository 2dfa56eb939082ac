"""One open editor: the history of its document, the view of it, and the run being debugged."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias, TypeVar, cast

from sepset import Document, Model, Options, Trace
from sepset.checks import Finding
from sepset_editor import layout
from sepset_editor.core import trail
from sepset_editor.core.board import NETWORK, TabBoard, board_for, tabs_of
from sepset_editor.core.changes import Change
from sepset_editor.core.drawing import DETAIL_SCALE, Drawing, Sight, drawing_of, sight_of
from sepset_editor.core.findings import findings_of
from sepset_editor.core.history import Entry, History
from sepset_editor.core.items import Item
from sepset_editor.core.jobs import Clock, Jobs, Steps
from sepset_editor.core.placing import Placing, placing_of
from sepset_editor.core.run import Runner, TabRun, fitted_options
from sepset_editor.core.texts import CanvasText, texts_on
from sepset_editor.core.view import Notice, NoticeTone, View
from sepset_editor.core.viewport import Bounds, Viewport, around

Part = TypeVar("Part")
Amendment: TypeAlias = Callable[["Session", Document], Document]
_NOTICE_SECONDS = {"info": 4.0, "error": 15.0, "loss": 30.0}
_LASTING: set[type] = set()
_TRANSIENT: set[type] = set()
_AMENDMENTS: list[Amendment] = []


def lasting(kind: type[Part]) -> type[Part]:
    """Mark a kind of part as one that outlives the open document."""
    _LASTING.add(kind)
    return kind


def transient(kind: type[Part]) -> type[Part]:
    """Mark a kind of part as forgotten at the next edit, undo, redo or change of tab."""
    _TRANSIENT.add(kind)
    return kind


def amendment(amend: Amendment) -> Amendment:
    """See each edited document before it is recorded, to keep an extra in step, or to refuse it."""
    _AMENDMENTS.append(amend)
    return amend


class Session:
    """Everything that one editor knows.

    Commands change it, and painters and views read it. It needs no browser. A feature keeps its own
    immutable state here as a *part*, found by its type. Parts are forgotten when another document
    opens, unless the type is `lasting`. One that holds names has a method `after(change)`, which
    gives its successor.
    """

    def __init__(self, clock: Clock) -> None:
        self.history = History(Entry(Document()))
        self.view = View()
        self.jobs = Jobs(clock)
        self.runner = Runner(self.jobs)
        self.effects: list[list[Any]] = []
        self._parts: dict[type, object] = {}

    @property
    def document(self) -> Document:
        return self.history.present.document

    @property
    def model(self) -> Model:
        return self.document.model

    @property
    def board(self) -> TabBoard:
        return board_for(self.model, self.view.tab)

    @property
    def drawing(self) -> Drawing:
        """From afar there are no cards or labels for its edges to go round."""
        placing = self.placing
        return placing.drawing if self.view.viewport.scale >= DETAIL_SCALE else placing.bare

    @property
    def placing(self) -> Placing:
        view = self.view
        drawing = drawing_of(self.board, self.document.positions, view.focus)
        return placing_of(drawing, view.viewport, view.beliefs, {} if view.focus else self.texts)

    @property
    def texts(self) -> Mapping[Item, CanvasText]:
        """Those on the open tab's canvas."""
        return texts_on(self.document, self.view.tab)

    @property
    def sight(self) -> Sight:
        return sight_of(self.drawing, self.view.viewport)

    @property
    def findings(self) -> Sequence[Finding]:
        return findings_of(self.model, self.board.graph) if self.board.is_drawn else ()

    @property
    def run(self) -> TabRun:
        self.refresh_run()
        return self.runner.run

    @property
    def trace(self) -> Trace | None:
        return self.run.trace

    @property
    def subject(self) -> Item | None:
        """The selected item, if there is exactly one."""
        return self.view.selection[0] if len(self.view.selection) == 1 else None

    @property
    def options(self) -> Options:
        """Those of the open tab's run, which name only what its graph now has."""
        return fitted_options(self.runner.options_for(self.view.tab), self.board.graph)

    def refresh_run(self) -> None:
        board = self.board
        self.runner.refresh(self.model, self.view.tab, board.graph if board.is_run else None)

    def part(self, kind: type[Part]) -> Part:
        return cast(Part, self._parts[kind]) if kind in self._parts else kind()

    def keep(self, part: object) -> None:
        self._parts = {**self._parts, type(part): part}

    def show(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def emit(self, service: str, *arguments: object) -> None:
        """Ask one of the page's services to act once this frame is drawn."""
        self.effects.append([service, *arguments])

    def tell(self, text: str, tone: NoticeTone = "info") -> None:
        def expire() -> Steps:
            yield _NOTICE_SECONDS[tone]
            self.show(notice=None)

        self.show(notice=Notice(text, tone))
        self.jobs.start("notice", expire())

    def open(self, document: Document, tab: str | None = None) -> None:
        """Start afresh on another document."""
        self.history = History(Entry(layout.complete(document)))
        self.runner = Runner(self.jobs)
        self._parts = {kind: part for kind, part in self._parts.items() if kind in _LASTING}
        self.view = View(viewport=self.view.viewport)
        self.open_tab(tab)

    def edit(
        self,
        document: Document,
        label: str,
        *,
        select: Iterable[Item] | None = None,
        tab: str | Literal[False] | None = False,
        gesture: str = "",
    ) -> None:
        """Record an undoable edit, named as in "Undo: Add variable", and move to `tab` if given."""
        if document is not self.document:
            for amend in _AMENDMENTS:
                document = amend(self, document)
            if tab is False:
                tab = self.view.tab and trail.followed(document, Item("graph", self.view.tab)).name
            if self.view.tab == NETWORK and not self.document.positions.cards:
                document = self._with_cards_as_shown(document)
            finished = layout.complete(trail.finished(document))
            entry = Entry(finished, label, tab, gesture, renamings=trail.renamings(document))
            self._advance(self.history.record(entry))
        if select is not None:
            self.select(trail.followed(document, item) for item in select)
        if lost := trail.trail(document).lost:
            self.tell(trail.in_words(lost), "loss")

    def _with_cards_as_shown(self, document: Document) -> Document:
        """A network that has only followed the factor graph stays put from its first edit on."""
        shown = zip(self.board.items, self.drawing.points, strict=True)
        cards = {trail.followed(document, item).name: point for item, point in shown}
        cards = {name: at for name, at in cards.items() if name in document.model.sizes}
        positions = replace(document.positions, cards={**cards, **document.positions.cards})
        return replace(document, positions=positions)

    def undo(self) -> None:
        undone, history = self.history.present, self.history.undo()
        renamings = [(kind, owner, new, old) for kind, owner, old, new in undone.renamings]
        change = Change(self.model, history.present.document.model, renamings, undone.serial)
        self._travel(history, change, change.tab(undone.tab))

    def redo(self) -> None:
        self._advance(self.history.redo())

    def _advance(self, history: History) -> None:
        entry = history.present
        change = Change(self.model, entry.document.model, entry.renamings, entry.serial)
        self._travel(history, change, entry.tab)

    def _travel(self, history: History, change: Change, tab: str | None) -> None:
        """Make `history` current, on `tab` if it exists there, and tell all state of the change."""
        known = {change.item(self.view.tab, i) for i in self.board.items} if self.view.focus else ()
        self.history, self.view = history, self.view.after(change)
        self.runner.follow(change)
        self._parts = {
            kind: part.after(change) if hasattr(part, "after") else part
            for kind, part in self._parts.items()
            if kind not in _TRANSIENT
        }
        if self._existing(tab) != self.view.tab:
            self.open_tab(tab)
        else:
            # What was fitted stays put from now on, so that nothing moves under the pointer.
            self.show(cameras={**self.view.cameras, self.view.tab: self.view.viewport})
        if self.view.focus:
            self._focus_on(item for item in self.board.items if item not in known)
        self.select(self.view.selection)

    def select(self, items: Iterable[Item]) -> None:
        self.show(selection=tuple(dict.fromkeys(filter(self.has, items))))

    def has(self, item: Item) -> bool:
        if item.kind == "variable":
            return item.name in self.model.variables_by_name
        if item.kind == "factor":
            return item.name in self.model.factors_by_name
        return item in self.board.index or item in self.board.links_by_item or item in self.texts

    def open_tab(self, tab: str | None) -> None:
        """Show a tab, or the factor graph if there is none of that name."""
        self.show(tab=self._existing(tab), stage="", selection=(), hover=None, drag=None, focus=())
        self._parts = {kind: part for kind, part in self._parts.items() if kind not in _TRANSIENT}
        if camera := self.view.cameras.get(self.view.tab):
            self.look(self.view.viewport._replace(x=camera.x, y=camera.y, scale=camera.scale))
        else:
            self.fit()

    def look(self, viewport: Viewport) -> None:
        self.show(viewport=viewport, cameras={**self.view.cameras, self.view.tab: viewport})
        self.emit("camera", viewport.x, viewport.y, viewport.scale)

    def fit(self) -> None:
        """Show everything, and go on doing so through resizes until the user takes over."""
        self.look(self._fitted())
        self.show(cameras={t: c for t, c in self.view.cameras.items() if t != self.view.tab})

    def extent(self) -> Bounds | None:
        """The box around all that the open tab shows."""
        return self.placing.bounds

    def _fitted(self) -> Viewport:
        box, viewport = self.extent(), self.view.viewport
        return viewport.fitting(box) if box else viewport._replace(x=0, y=0, scale=1)

    def frame(self, window: Bounds | None) -> None:
        """Show this part, or else everything, through resizes until the user takes over."""
        self.show(window=window)
        if window:
            self.look(self.view.viewport.showing(window))
        else:
            self.fit()

    def window(self) -> Bounds | None:
        """What to give `frame` to see the same again."""
        view = self.view
        is_fitted = view.tab not in view.cameras or view.viewport == self._fitted()
        return view.held_window() or (None if is_fitted else view.viewport.bounds())

    def reveal(self, nodes: Iterable[int]) -> None:
        """Bring nodes into view at a readable size, unless they are there already."""
        self._reveal(self.drawing.bounds(nodes))

    def reveal_items(self, items: Sequence[Item]) -> None:
        nodes = [node for item in items for node in self.board.nodes_of(item)]
        texts = [self.texts[item].bounds for item in items if item in self.texts]
        self._reveal(around([self.drawing.bounds(nodes), *texts]))

    def _reveal(self, box: Bounds | None) -> None:
        viewport = self.view.viewport
        if box is None:
            return
        fitted = viewport.fitting(box)
        wanted = min(fitted.scale, max(viewport.scale, 0.9))
        if not viewport.bounds().contains(box) or viewport.scale < wanted / 2:
            self.look(fitted._replace(scale=wanted))

    def _focus_on(self, items: Iterable[Item]) -> None:
        """Widen the neighbourhood on show, so that it hides none of these nodes."""
        drawn = set(self.drawing.nodes)
        hidden = (item for item in items if self.board.index[item] not in drawn)
        self.show(focus=(*self.view.focus, *hidden))

    def _existing(self, tab: str | None) -> str | None:
        return tab if tab in tabs_of(self.model) else None
