"""A moment of the editor as a plain value, which can be kept, sent in a link, and gone back to.

To change only some of what is on show, go to `capture(session)._replace(...)`.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from sepset import Document, Model, SepsetError
from sepset.model import Likelihood, Observation, RuledOut, Variable
from sepset_editor.core.board import tabs_of
from sepset_editor.core.bookmark import (
    POSITION_KEYS,
    Remembered,
    as_list,
    read_position,
    without_blanks,
    written_position,
)
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.cover import is_covered
from sepset_editor.core.items import Item
from sepset_editor.core.run import MOVING, Position
from sepset_editor.core.session import Session
from sepset_editor.core.stages import unframe
from sepset_editor.core.viewport import Bounds, is_coordinate

Seen: TypeAlias = Observation | Mapping[str, float]
"""A likelihood is held by its states' names, so that it follows them when they move."""


class ScenePart(NamedTuple):
    """A feature's part that scenes hold. `read` gives the default for what makes no sense.

    A stage enters its part under its own name, and says which field is the `cursor`.
    """

    kind: type
    write: Callable[[Any], object]
    read: Callable[[Any], object]
    cursor: str = ""

    def remembered(self) -> Remembered:
        """The same share of a bookmark."""
        return Remembered(
            lambda session: self.write(session.part(self.kind)),
            lambda session, value: session.keep(self.read(value)),
        )


IN_SCENES: dict[str, ScenePart] = {}
"""By their keys in a written scene. Features enter themselves."""

SCENE_NAMES: list[Callable[[Document], Iterable[str]]] = []
"""A feature that keeps scenes in a document enters what they are called."""


class Scene(NamedTuple):
    """With the model, a scene decides every number on the screen.

    `position` has the run's options, the messages sent by hand and the step. `evidence` is all
    that there is. `window` is the part of the drawing to show on a canvas of any size, or None to
    fit the whole. `parts` are those of `IN_SCENES` that are not at their defaults.
    """

    tab: str | None = None
    position: Position = Position()
    evidence: Mapping[str, Seen] = {}
    window: Bounds | None = None
    focus: tuple[Item, ...] = ()
    selection: tuple[Item, ...] = ()
    dock: str = ""
    stage: str = ""
    parts: Mapping[str, Any] = {}

    @property
    def step(self) -> int:
        """Of the stage if there is one, or else of the run."""
        if not self.stage:
            return self.position.step
        return int(getattr(self._staged, IN_SCENES[self.stage].cursor))

    def at_step(self, step: int) -> "Scene":
        if not self.stage:
            return self._replace(position=self.position._replace(step=step, finished=False))
        moved = self._staged._replace(**{IN_SCENES[self.stage].cursor: step})
        return self._replace(parts={**self.parts, self.stage: moved})

    @property
    def _staged(self) -> Any:
        return self.parts.get(self.stage, IN_SCENES[self.stage].kind())

    def after(self, change: Change) -> "Scene":
        return self._replace(
            tab=change.tab(self.tab),
            position=self.position.renamed(lambda name: change.cluster(self.tab, name)),
            evidence={
                change.variable(name): _followed(seen, name, change)
                for name, seen in self.evidence.items()
            },
            focus=tuple(change.item(self.tab, item) for item in self.focus),
            selection=tuple(change.item(self.tab, item) for item in self.selection),
            parts={
                key: part.after(change) if hasattr(part, "after") else part
                for key, part in self.parts.items()
            },
        )


def capture(session: Session) -> Scene:
    view, model = session.view, session.model
    parts: dict[str, Any] = {key: session.part(share.kind) for key, share in IN_SCENES.items()}
    trace, position = session.trace, session.runner.position(view.tab)
    return Scene(
        view.tab,
        # An edit can move the end of a run, and the position then has the step of before.
        position._replace(step=trace.cursor) if trace else position,
        {name: _by_name(model.variable(name), seen) for name, seen in model.evidence.items()},
        session.window(),
        view.focus,
        # A text is selected only to be edited, which is nothing to show.
        tuple(item for item in view.selection if item not in session.texts),
        view.dock,
        view.stage,
        {key: part for key, part in parts.items() if part != type(part)()},
    )


def go_to(session: Session, scene: Scene, label: str = "Evidence", gesture: str = "") -> None:
    """Other evidence is an undoable edit, of that `label`. What the model lacks is passed over."""
    tab = scene.tab if scene.tab in tabs_of(session.model) else None
    if (evidence := evidence_in(scene, session.model)) != session.model.evidence:
        observed = replace(session.document, model=session.model.with_only(evidence))
        session.edit(observed, label, tab=tab, gesture=gesture)
    session.open_tab(tab)
    unframe(session)
    if not is_covered(session):
        session.jobs.cancel(MOVING)
        session.runner.place(tab, scene.position if tab == scene.tab else Position())
        for key, share in IN_SCENES.items():
            session.keep(scene.parts.get(key, share.kind()))
        session.show(stage=scene.stage, dock=scene.dock or session.view.dock)
    session.show(focus=tuple(filter(session.has, scene.focus)))
    session.select(scene.selection)
    session.frame(scene.window)


def evidence_in(scene: Scene, model: Model) -> dict[str, Observation]:
    """As much of the scene's evidence as the model can take."""
    evidence: dict[str, Observation] = {}
    blank = model.with_only({})
    for name, seen in scene.evidence.items():
        if (variable := model.variables_by_name.get(name)) is None:
            continue
        with suppress(SepsetError):
            if isinstance(seen, Mapping):
                seen = Likelihood([seen.get(state, 1.0) for state in variable.states])
            elif isinstance(seen, RuledOut):
                seen = RuledOut(tuple(state for state in seen.states if state in variable.states))
            if seen != RuledOut(()):
                evidence |= blank.observe({name: seen}).evidence
    return evidence


def written(scene: Scene) -> dict[str, Any]:
    """As JSON, with a bookmark's keys for the tab and its run. What has gone is left out."""
    evidence = {name: _spelt(seen) for name, seen in scene.evidence.items() if not is_gone(name)}
    rest = {
        "evidence": {name: seen for name, seen in evidence.items() if seen is not None},
        "window": scene.window and [round(side, 1) for side in scene.window],
        "focus": [list(item) for item in scene.focus if not is_gone(*item)],
        "selection": [list(item) for item in scene.selection if not is_gone(*item)],
        "dock": scene.dock,
        "stage": scene.stage,
        **{key: IN_SCENES[key].write(part) for key, part in scene.parts.items()},
    }
    return {"tab": scene.tab, **written_position(scene.position), **without_blanks(rest)}


def written_keys() -> set[str]:
    """All that `written` can give."""
    return {*Scene._fields, *POSITION_KEYS, *IN_SCENES} - {"position", "parts"}


def read(value: object) -> Scene:
    """Any part that makes no sense is passed over."""
    if not isinstance(value, Mapping):
        return Scene()
    tab, evidence, dock, stage = map(value.get, ("tab", "evidence", "dock", "stage"))
    observed = evidence.items() if isinstance(evidence, Mapping) else ()
    parts = {key: share.read(value[key]) for key, share in IN_SCENES.items() if key in value}
    return Scene(
        tab if isinstance(tab, str) else None,
        read_position(value),
        {name: seen for name, spelt in observed if (seen := _read_seen(spelt)) is not None},
        _read_window(value.get("window")),
        _read_items(value.get("focus")),
        _read_items(value.get("selection")),
        dock if isinstance(dock, str) else "",
        next((key for key, share in IN_SCENES.items() if key == stage and share.cursor), ""),
        {key: part for key, part in parts.items() if part != type(part)()},
    )


def _by_name(variable: Variable, seen: Observation) -> Seen:
    if isinstance(seen, Likelihood):
        return dict(zip(variable.states, seen.weights, strict=True))
    return seen


def _followed(seen: Seen, variable: str, change: Change) -> Seen:
    match seen:
        case str():
            return change.state(variable, seen)
        case RuledOut(states):
            return RuledOut(tuple(change.state(variable, state) for state in states))
        case Mapping():
            return {change.state(variable, state): weight for state, weight in seen.items()}
    return seen


def _spelt(seen: Seen) -> object:
    match seen:
        case str():
            return None if is_gone(seen) else seen
        case RuledOut(states):
            present = [state for state in states if not is_gone(state)]
            return {"ruled_out": present} if present else None
        case Likelihood(weights):
            return {"likelihood": list(weights)}
        case Mapping():
            return {"likelihood": {state: w for state, w in seen.items() if not is_gone(state)}}
    return seen


def _read_seen(spelt: object) -> Seen | None:
    with suppress(SepsetError):
        match spelt:
            case str() | int() | float():
                return spelt
            case {"ruled_out": [*states]}:
                return RuledOut(tuple(state for state in states if isinstance(state, str)))
            case {"likelihood": [*weights]}:
                return Likelihood(weights)
            case {"likelihood": {**named}}:
                checked = Likelihood(as_list([*named.values()]))
                return dict(zip(map(str, named), checked.weights, strict=True))
    return None


def _read_window(value: object) -> Bounds | None:
    sides = as_list(value)
    if len(sides) != len(Bounds._fields) or not all(map(is_coordinate, sides)):
        return None
    box = Bounds(*sides)
    return box if box.left < box.right and box.top < box.bottom else None


def _read_items(value: object) -> tuple[Item, ...]:
    entries = map(as_list, as_list(value))
    return tuple(Item(*entry) for entry in entries if list(map(type, entry)) == [str] * 3)
