"""The scenes that a document keeps, in their order."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeGuard

from sepset import Document
from sepset.model import Json
from sepset.model.names import numbered_name
from sepset_editor.core import scene as scenes
from sepset_editor.core import trail
from sepset_editor.core.bookmark import as_list
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.memo import memo
from sepset_editor.core.scene import Scene
from sepset_editor.core.session import Session, amendment
from sepset_editor.edits.basics import with_extra, without

KEY = "scenes"


class NamedScene(NamedTuple):
    """Its `id` outlasts a new name or place.

    `stepped_to` is whether a clicker shows each step on the way to it, if the teacher has said.
    `unread` are the other fields that a file gave it.
    """

    id: str
    name: str
    scene: Scene
    stepped_to: bool | None = None
    unread: Mapping[str, Json] = {}


def scenes_of(document: Document) -> Sequence[NamedScene]:
    return _read(document.extras.get(KEY))


scenes.SCENE_NAMES.append(lambda document: (entry.name for entry in scenes_of(document)))


def new_scene(known: Sequence[NamedScene], scene: Scene) -> NamedScene:
    ids, names = {entry.id for entry in known}, {entry.name for entry in known}
    name = next(name for n in count(len(known) + 1) if (name := f"Scene {n}") not in names)
    return NamedScene(numbered_name("s", ids), name, scene)


def with_scenes(document: Document, entries: Sequence[NamedScene]) -> Document:
    """Whatever else a file had in the list stays at its end."""
    written: list[Json] = [
        {"id": entry.id, "name": entry.name, **scenes.written(entry.scene), **entry.unread}
        | ({} if entry.stepped_to is None else {"stepped_to": entry.stepped_to})
        for entry in entries
    ]
    written += [other for other in as_list(document.extras.get(KEY)) if not _is_scene(other)]
    is_same = written == document.extras.get(KEY, [])
    return document if is_same else with_extra(document, KEY, written)


def _is_scene(entry: object) -> TypeGuard[dict[str, Any]]:
    return isinstance(entry, dict) and not scenes.written_keys().isdisjoint(entry)


@memo
def _read(stored: Json) -> list[NamedScene]:
    """A program that writes scenes need not name or number them."""
    entries: list[NamedScene] = []
    for fields in filter(_is_scene, as_list(stored)):
        blank = new_scene(entries, scenes.read(fields))
        key, name, stepped_to = map(fields.get, ("id", "name", "stepped_to"))
        is_free = isinstance(key, str) and key and all(key != entry.id for entry in entries)
        entries.append(
            NamedScene(
                str(key) if is_free else blank.id,
                name if isinstance(name, str) and name.strip() else blank.name,
                blank.scene,
                stepped_to if isinstance(stepped_to, bool) else None,
                without(fields, {"id", "name", "stepped_to", *scenes.written_keys()}),
            )
        )
    return entries


@amendment
def follow_the_model(session: Session, edited: Document) -> Document:
    """A scene goes with its tab. Undo brings it back, as it is part of the document."""
    entries = scenes_of(edited)
    if not entries or edited.model is session.model:
        return edited
    change = trail.change_to(edited, session.model)
    kept, lost = [], []
    for entry in entries:
        scene = entry.scene.after(change)
        if is_gone(scene.tab):
            lost.append(trail.Loss("the scene", f"“{entry.name}”"))
            continue
        kept.append(entry._replace(scene=scene))
        if scene.evidence != entry.scene.evidence and _loses_evidence(entry.scene, scene, change):
            lost.append(trail.Loss("evidence in", f"“{entry.name}”"))
    return edited if kept == entries else trail.note_losses(with_scenes(edited, kept), lost)


def _loses_evidence(old: Scene, new: Scene, change: Change) -> bool:
    return len(scenes.evidence_in(new, change.after)) < len(scenes.evidence_in(old, change.before))
