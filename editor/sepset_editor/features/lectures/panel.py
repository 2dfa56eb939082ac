"""The bar beside the tabs, and the list in which scenes are arranged."""

from collections.abc import Sequence
from typing import Any

import htpy as h
from htpy import Node

from sepset import ModelError
from sepset.text.wording import counted, listed
from sepset_editor.core.board import NETWORK, FactorBoard, NetworkBoard
from sepset_editor.core.changes import is_gone
from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.scene import Scene, capture, written
from sepset_editor.core.session import Session
from sepset_editor.core.trail import note_renames
from sepset_editor.widgets.controls import (
    button,
    call,
    command_button,
    flag,
    hint,
    rendered,
    text_field,
    tick,
)
from sepset_editor.widgets.slots import fills

from .named import NamedScene, new_scene, scenes_of, with_scenes
from .own_work import Lecture, take_up
from .playing import SCENE_LIST, is_stepped_to, place_of, steps_between


@command(
    "add-scene",
    "Add this as a scene",
    menu="View",
    order=40,
    keys=("Shift+S",),
    icon="clapperboard",
)
def add_scene(session: Session) -> None:
    entries = scenes_of(session.document)
    added = new_scene(entries, capture(session))
    session.edit(with_scenes(session.document, [*entries, added]), "Add scene")
    session.show(popup=SCENE_LIST)
    session.emit("focus", f"#scene-name-{len(entries)}")


def _change(session: Session, key: str, label: str, **changes: Any) -> None:
    before = scenes_of(session.document)
    entries = [e._replace(**changes) if e.id == key else e for e in before]
    document = with_scenes(session.document, entries)
    pairs = zip(before, entries, strict=True)
    names = {old.name: new.name for old, new in pairs if old.name != new.name}
    session.edit(note_renames(document, "scene", names) if names else document, label)


@command("rename-scene")
def rename_scene(session: Session, key: str, name: str) -> None:
    if not name.strip():
        raise ModelError("A scene needs a name.")
    _change(session, key, "Rename scene", name=name.strip())


@command("update-scene")
def update_scene(session: Session, key: str) -> None:
    _change(session, key, "Update scene", scene=capture(session))
    session.tell("The scene now holds what is on show.")


@command("step-to-scene")
def step_to_scene(session: Session, key: str, wanted: bool) -> None:
    _change(session, key, "Step to a scene" if wanted else "Jump to a scene", stepped_to=wanted)


@command("move-scene")
def move_scene(session: Session, key: str, by: int) -> None:
    entries = scenes_of(session.document)
    places = {e.id: place + 1.5 * by * (e.id == key) for place, e in enumerate(entries)}
    moved = sorted(entries, key=lambda entry: places[entry.id])
    session.edit(with_scenes(session.document, moved), "Move scene")


@command("delete-scene")
def delete_scene(session: Session, key: str) -> None:
    entries = [entry for entry in scenes_of(session.document) if entry.id != key]
    session.edit(with_scenes(session.document, entries), "Delete scene")


@command("take-up-work")
def take_up_work(session: Session, place: int) -> None:
    if place < len(session.part(Lecture).aside):
        take_up(session, place)


@command("discard-work")
def discard_work(session: Session, place: int) -> None:
    lecture = session.part(Lecture)
    session.keep(lecture._replace(aside=lecture.aside[:place] + lecture.aside[place + 1 :]))


@fills("tabs", 80)
def scene_bar(session: Session) -> Node:
    entries, lecture, place = scenes_of(session.document), session.part(Lecture), place_of(session)
    if not entries and lecture == Lecture():
        return None
    is_open = session.view.popup == SCENE_LIST
    title = counted(len(entries), "scene")
    if place is not None:
        title = f"{place + 1}/{len(entries)} · {entries[place].name}"
    opener = button(
        title,
        call("menu", SCENE_LIST.name),
        symbol="clapperboard",
        look="quiet",
        title=title,
        aria_expanded=flag(is_open),
    )
    adder = command_button(session, "add-scene")
    return h.div("#scenes", role="group", aria_label="Scenes", data_playing=place is not None)[
        h.div(".menu-anchor", data_popup="")[
            opener, _list(entries, place, lecture.aside, adder) if is_open else None
        ],
        [command_button(session, name, "icon") for name in ("go-back", "go-on", "end-lecture")],
    ]


@memo
def _list(
    entries: Sequence[NamedScene], current: int | None, aside: Sequence[Scene], adder: Node
) -> Node:
    rows = (_row(entries, place, place == current) for place in range(len(entries)))
    content = [
        h.ol[rows] if entries else None,
        h.div(".scene-foot")[adder, hint("PageDown and PageUp play them.")],
        [h.h3["Your work, set aside"], h.ul[map(_aside_row, range(len(aside)), aside)]]
        if aside
        else None,
    ]
    return rendered(h.div("#scene-list.menu")[content])


def _row(entries: Sequence[NamedScene], place: int, is_current: bool) -> Node:
    key, name, scene, *_ = entries[place]
    steps = steps_between(entries, place)

    def act(label: str, symbol: str, *action: Any, blocked: str | None = None) -> Node:
        return button(
            f"{label} “{name}”", call(*action), symbol=symbol, look="icon", blocked=blocked
        )

    field = text_field(
        f"Name of scene {place + 1}",
        name,
        call("rename-scene", key),
        id=f"scene-name-{place}",
        # Enter gives the keys back to the canvas, and there is nothing more to do.
        data_done="null",
    )
    is_last = place == len(entries) - 1
    return h.li(aria_current=flag(is_current))[
        h.div(".scene-row")[
            act("Play", "play", "play-scene", place),
            field,
            act("Update", "refresh-cw", "update-scene", key),
            act(
                "Move up",
                "arrow-up",
                "move-scene",
                key,
                -1,
                blocked=None if place else "It is the first.",
            ),
            act(
                "Move down",
                "arrow-down",
                "move-scene",
                key,
                1,
                blocked="It is the last." if is_last else None,
            ),
            act("Delete", "trash-2", "delete-scene", key),
        ],
        h.div(".scene-detail")[
            hint(_summary(scene)),
            tick(
                f"Show the {steps:,} steps to it",
                is_stepped_to(entries, place),
                call("step-to-scene", key),
            )
            if steps > 1
            else None,
        ],
    ]


def _aside_row(place: int, scene: Scene) -> Node:
    return h.li(".scene-row")[
        button("Go back to this work", call("take-up-work", place), symbol="history", look="icon"),
        hint(_summary(scene)),
        button("Discard this work", call("discard-work", place), symbol="x", look="icon"),
    ]


def _summary(scene: Scene) -> str:
    titles = {None: FactorBoard.title, NETWORK: NetworkBoard.title}
    tab = "A deleted graph" if is_gone(scene.tab) else titles.get(scene.tab, scene.tab)
    evidence = written(scene).get("evidence", {})
    seen = [name if isinstance(e, dict) else f"{name} = {e}" for name, e in evidence.items()]
    is_at_end = scene.position.finished and not scene.stage
    facts = [
        scene.stage.capitalize() or tab,
        "the end" if is_at_end else f"step {scene.step:,}" if scene.step else "",
        "max" if scene.position.options.reduction == "max" else "",
        "sent by hand" if scene.position.script else "",
        listed(seen) if seen else "",
    ]
    return " · ".join(filter(None, facts))
