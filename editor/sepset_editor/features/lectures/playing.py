"""Playing scenes, and the two keys of a clicker.

A lecture is one row of stops: its scenes, and the steps between two that are moments of one run.
PageDown goes to the next stop and PageUp to the one before, so each undoes the other.
"""

from collections.abc import Sequence

from sepset import SepsetError
from sepset_editor.core.commands import COMMANDS, command, perform
from sepset_editor.core.run import last_message
from sepset_editor.core.scene import Scene, capture
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup

from .named import NamedScene, scenes_of
from .own_work import Lecture, return_to_own_work, show

_MOST_STEPS_UNASKED = 30
SCENE_LIST = Popup("menu", "Scenes")


def place_of(session: Session) -> int | None:
    """That of the last scene played, or if it has been deleted, of the one before."""
    places = {entry.id: place for place, entry in enumerate(scenes_of(session.document))}
    return next((places[key] for key in session.part(Lecture).passed[::-1] if key in places), None)


def steps_between(entries: Sequence[NamedScene], place: int) -> int:
    """From the scene before this one, if this is a later moment of the same run."""
    if not 0 < place < len(entries):
        return 0
    earlier, later = entries[place - 1].scene, entries[place].scene
    is_same = _run_of(earlier) == _run_of(later)
    return max(later.step - earlier.step, 0) if is_same else 0


def is_stepped_to(entries: Sequence[NamedScene], place: int) -> bool:
    if (steps := steps_between(entries, place)) < 2:
        return False
    wanted = entries[place].stepped_to
    return steps <= _MOST_STEPS_UNASKED if wanted is None else wanted


def _run_of(scene: Scene) -> object:
    return scene.tab, scene.stage, scene.evidence, scene.position.options


@command(
    "play-scene",
    "Play scenes from the first",
    menu="View",
    order=41,
    icon="play",
    blocked=lambda session: None if scenes_of(session.document) else "Add a scene first.",
)
def play_scene(session: Session, place: int = 0) -> None:
    entries = scenes_of(session.document)
    if 0 <= place < len(entries):
        _stop_at(session, place, entries[place].scene)
        session.emit("announce", f"Scene {place + 1} of {len(entries)}: {entries[place].name}")


@command("play-named-scene")
def play_named_scene(session: Session, name: str) -> None:
    names = [entry.name for entry in scenes_of(session.document)]
    if name not in names:
        raise SepsetError(f"There is no scene “{name}”.")
    play_scene(session, names.index(name))


def _stop_at(session: Session, place: int, scene: Scene) -> None:
    passed = scenes_of(session.document)[: place + 1]
    show(session, scene, f"Evidence of “{passed[-1].name}”")
    session.keep(session.part(Lecture)._replace(passed=tuple(entry.id for entry in passed)))


def _stop_after(session: Session, place: int, step: int) -> None:
    """On the way to the next scene: its run, which has any messages sent by hand, in this view."""
    entry, following = scenes_of(session.document)[place : place + 2]
    stop = following.scene.at_step(step)
    now = capture(session)
    if not _was_played_last(session, entry) or _numbers_of(now) != _numbers_of(stop):
        window, focus = entry.scene.window, entry.scene.focus
        _stop_at(session, place, stop._replace(window=window, focus=focus, selection=()))


def _was_played_last(session: Session, entry: NamedScene) -> bool:
    return session.part(Lecture).passed[-1:] == (entry.id,)


def _numbers_of(scene: Scene) -> object:
    return _run_of(scene), scene.step, scene.position.script, scene.parts.get(scene.stage)


def _step_in(session: Session, scene: Scene) -> int:
    """How far its run has got. Once the teacher has gone elsewhere, the scene's own step counts."""
    now = capture(session)
    is_elsewhere = (now.tab, now.stage) != (scene.tab, scene.stage)
    # The end of a run is the same stop, wherever an edit has moved it to.
    is_its_end = not scene.stage and scene.position.finished and now.position.finished
    return scene.step if is_elsewhere or is_its_end else max(now.step, scene.step)


def _step_before(session: Session, scene: Scene) -> int:
    """An edit may have made its run end sooner than it did."""
    trace = session.trace
    if trace and not scene.stage and _run_of(capture(session)) == _run_of(scene):
        return int(min(scene.step, last_message(trace))) - 1
    return scene.step - 1


def _can_step(session: Session) -> bool:
    """On the Network tab, Step would build a junction tree, and Back could not take that back."""
    has_run = bool(session.board.is_run or session.view.stage)
    return has_run and not COMMANDS["step"].blocked(session)


@command(
    "go-on", "Next step or scene", menu="View", order=41, keys=("PageDown",), icon="chevron-right"
)
def go_on(session: Session) -> None:
    entries, place = scenes_of(session.document), place_of(session)
    if not entries:
        perform(session, "step")
    elif place is None:
        play_scene(session, 0)
    elif place + 1 < len(entries):
        _go_towards(session, entries, place)
    elif _can_step(session):
        perform(session, "step")
    else:
        session.tell("That was the last scene.")


def _go_towards(session: Session, entries: Sequence[NamedScene], place: int) -> None:
    step = _step_in(session, entries[place].scene)
    if is_stepped_to(entries, place + 1) and step + 1 < entries[place + 1].scene.step:
        _stop_after(session, place, step)
        # An edit may have made the run shorter than it was.
        if _can_step(session):
            perform(session, "step")
            return
    play_scene(session, place + 1)


@command(
    "go-back",
    "Previous step or scene",
    menu="View",
    order=42,
    keys=("PageUp",),
    icon="chevron-left",
)
def go_back(session: Session) -> None:
    entries, place = scenes_of(session.document), place_of(session)
    if place is None:
        perform(session, "back")
        return
    scene = entries[place].scene
    step, earlier = _step_in(session, scene), _step_before(session, scene)
    if step > scene.step + 1:
        perform(session, "back")
    elif step > scene.step or not _was_played_last(session, entries[place]):
        play_scene(session, place)
    elif is_stepped_to(entries, place) and earlier > entries[place - 1].scene.step:
        _stop_after(session, place - 1, earlier)
    elif place:
        play_scene(session, place - 1)
    else:
        session.tell("This is the first scene.")


@command(
    "end-lecture",
    "Leave the scenes",
    menu="View",
    order=43,
    icon="log-out",
    blocked=lambda session: None if session.part(Lecture).before else "No scene is playing.",
)
def end_lecture(session: Session) -> None:
    return_to_own_work(session)
    if session.part(Lecture).aside:
        session.show(popup=SCENE_LIST)
