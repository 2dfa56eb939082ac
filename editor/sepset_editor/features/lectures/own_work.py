"""The lecture under way, and the teacher's own work, which waits while scenes take its place."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sepset import Model
from sepset_editor.core import scene as scenes
from sepset_editor.core.board import tabs_of
from sepset_editor.core.bookmark import REMEMBERED, Remembered, as_list, without_blanks
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.history import SHOWING
from sepset_editor.core.run import Position
from sepset_editor.core.scene import IN_SCENES, Scene
from sepset_editor.core.session import Session

from .named import scenes_of


class Lecture(NamedTuple):
    """`passed` are the ids of the scenes up to the last one played, which may since have gone.

    `before` is what was on show before the first, and then the other tabs' runs. `aside` is what
    the teacher has done since, and a scene has replaced.
    """

    passed: tuple[str, ...] = ()
    before: tuple[Scene, ...] = ()
    aside: tuple[Scene, ...] = ()

    def after(self, change: Change) -> "Lecture":
        before, aside = (tuple(scene.after(change) for scene in kept) for kept in self[1:])
        return Lecture(self.passed, before, aside)


def show(session: Session, scene: Scene, label: str) -> None:
    """Go to a scene, and first keep whatever it would replace."""
    lecture = session.part(Lecture)
    if lecture.before:
        _set_aside(session, [scene.tab])
    else:
        runs = _other_runs(session, tabs_of(session.model))
        session.keep(lecture._replace(before=(scenes.capture(session), *runs)))
    scenes.go_to(session, scene, label, SHOWING)


def return_to_own_work(session: Session) -> None:
    _set_aside(session, tabs_of(session.model))
    _, (home, *others), aside = session.part(Lecture)
    runs = {scene.tab: scene.position for scene in others}
    for tab in tabs_of(session.model):
        session.runner.place(tab, runs.get(tab, Position()))
    scenes.go_to(session, home, "Your own evidence", SHOWING)
    session.keep(Lecture(aside=aside))


def take_up(session: Session, place: int) -> None:
    """Go back to what was set aside, which stays in the list until it is discarded."""
    scene = session.part(Lecture).aside[place]
    _set_aside(session, [scene.tab])
    scenes.go_to(session, scene, "Your own evidence", SHOWING)


def _other_runs(session: Session, tabs: Sequence[str | None]) -> Iterator[Scene]:
    evidence = scenes.capture(session).evidence
    for tab in tabs:
        if tab != session.view.tab and (position := session.runner.position(tab)) != Position():
            yield Scene(tab, position, evidence)


def _set_aside(session: Session, tabs: Sequence[str | None]) -> None:
    """Keep what is on show, and the runs of these tabs, unless some scene holds all that."""
    lecture, model = session.part(Lecture), session.model
    held = [*(entry.scene for entry in scenes_of(session.document)), *lecture.before]
    known = [work for scene in (*held, *lecture.aside) for work in _work_in(scene, model)]
    for scene in (scenes.capture(session), *_other_runs(session, tabs)):
        if new := [work for work in _work_in(scene, model) if work not in known]:
            known += new
            lecture = lecture._replace(aside=(*lecture.aside, scene))
    session.keep(lecture)


def _work_in(scene: Scene, model: Model) -> list[object]:
    """What could not be had again by stepping and looking."""
    written, evidence = scenes.written(scene), scenes.evidence_in(scene, model)
    run = [written.get(key) for key in ("run", "script")]
    stages = [
        part._replace(**{IN_SCENES[key].cursor: 0})
        for key, part in scene.parts.items()
        if IN_SCENES[key].cursor
    ]
    chosen = [part for part in stages if part != type(part)()]
    return list(filter(None, [evidence, any(run) and [scene.tab, run], *chosen]))


def _written(session: Session) -> object:
    passed, before, aside = session.part(Lecture)

    def spelt(scene: Scene) -> object:
        is_homeless = is_gone(scene.tab)
        return scenes.written(Scene(evidence=scene.evidence) if is_homeless else scene)

    before = (*before[:1], *(scene for scene in before[1:] if not is_gone(scene.tab)))
    return without_blanks(
        {"passed": [*passed], "before": [*map(spelt, before)], "aside": [*map(spelt, aside)]}
    )


def _read(session: Session, value: object) -> None:
    if isinstance(value, Mapping):
        before, aside = (
            tuple(map(scenes.read, as_list(value.get(k)))) for k in Lecture._fields[1:]
        )
        passed = tuple(key for key in as_list(value.get("passed")) if isinstance(key, str))
        session.keep(Lecture(passed if before else (), before, aside))


REMEMBERED["lecture"] = Remembered(_written, _read)
