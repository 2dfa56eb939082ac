"""Renaming and deleting, and the edits that the inspector offers."""

import re
from dataclasses import replace

from sepset import Document, Variable
from sepset_editor.core.appearance import focus_in
from sepset_editor.core.commands import command, needs_selection, on_click
from sepset_editor.core.items import NODE_KINDS, Item
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.edits import factors, graphs, variables
from sepset_editor.edits.basics import toggled
from sepset_editor.edits.notes import with_notes
from sepset_editor.edits.removal import remove

from .texts import edit_text


@command(
    "delete",
    "Delete",
    menu="Edit",
    order=22,
    keys=("Delete", "Backspace"),
    icon="trash-2",
    context=(*NODE_KINDS, "link", "edge", "text", "many"),
    blocked=needs_selection,
)
def delete(session: Session) -> None:
    session.edit(remove(session.document, session.view.tab, session.view.selection), "Delete")


@command(
    "start-renaming",
    "Rename",
    menu="Edit",
    order=21,
    keys=("F2", "Enter"),
    icon="pencil",
    context=NODE_KINDS,
    blocked=lambda s: (
        None if s.subject and s.subject.kind in (*NODE_KINDS, "text") else "Select one node first."
    ),
)
def start_renaming(session: Session) -> None:
    if session.subject and session.subject in session.texts:
        edit_text(session, session.subject)
    elif session.subject and session.subject in session.board.index:
        session.reveal([session.board.index[session.subject]])
        session.show(popup=Popup("rename"))
    else:
        focus_in(session, "panel", "#inspector .title-field")


@command("rename")
def rename(session: Session, key: str, name: str) -> None:
    item, document = Item.parse(key), session.document
    if item.kind == "cluster":
        document = graphs.rename_cluster(document, session.board.graph.name, item.name, name)
    elif item.kind == "variable":
        document = variables.rename_variable(document, item.name, name)
    else:
        document = factors.rename_factor(document, item.name, name)
    session.edit(document, "Rename")


@command("relabel-cluster")
def relabel_cluster(session: Session, tab: str, old: str, text: str) -> None:
    """Take "name: A, B, C", or the variables alone. Those that are new join the model."""
    name, colon, listed = text.partition(":")
    if text.startswith(f"{old}:"):
        name, listed = old, text.removeprefix(f"{old}:")
    elif not colon:
        name, listed = old, text
    document = session.document
    scope = _names_in(listed, document)
    for new in dict.fromkeys(scope):
        if new not in document.model.variables_by_name:
            document = variables.add_variable(document, Variable(new))
    document = graphs.set_cluster_scope(document, tab, old, scope)
    document = graphs.rename_cluster(document, tab, old, name)
    session.edit(document, "Edit cluster")


def _names_in(text: str, document: Document) -> list[str]:
    """Commas part names, and so do spaces, but neither parts the name of a known variable."""
    known = sorted(document.model.variables_by_name, key=len, reverse=True)
    odd = [rf"{re.escape(name)}(?![^\s,])" for name in known if re.search(r"[\s,]", name)]
    return re.findall("|".join([*odd, r"[^\s,]+"]), text)


@command("rename-document")
def rename_document(session: Session, name: str) -> None:
    session.edit(replace(session.document, name=name.strip() or "Untitled"), "Rename document")


@command("set-notes")
def set_notes(session: Session, notes: str) -> None:
    session.edit(with_notes(session.document, notes), "Edit notes")


@command("set-label")
def set_label(session: Session, variable: str, label: str) -> None:
    session.edit(variables.set_label(session.document, variable, label), "Edit label")


@command("add-state")
def add_state(session: Session, variable: str) -> None:
    session.edit(variables.add_state(session.document, variable), "Add state")


@command("remove-state")
def remove_state(session: Session, variable: str, state: str) -> None:
    session.edit(variables.remove_state(session.document, variable, state), "Remove state")


@command("rename-state")
def rename_state(session: Session, variable: str, old: str, new: str) -> None:
    session.edit(variables.rename_state(session.document, variable, old, new), "Rename state")


@command("move-state")
def move_state(session: Session, variable: str, state: str, position: int) -> None:
    document = variables.move_state(session.document, variable, state, position)
    session.edit(document, "Reorder states")


@command("toggle-scope")
def toggle_scope(session: Session, key: str, variable: str, *_: object) -> None:
    """Put a variable into a factor, cluster or sepset, or take it out."""
    item, document, graph = Item.parse(key), session.document, session.board.graph
    variable = session.model.variable(variable).name
    if item.kind == "factor":
        document = factors.toggle_link(document, item.name, variable)
    elif item.kind == "cluster":
        scope = toggled(graph.cluster(item.name).scope, variable)
        document = graphs.set_cluster_scope(document, graph.name, item.name, scope)
    elif edge := graph.edge(item.name, item.other):
        sepset = toggled(edge.sepset, variable)
        document = graphs.set_sepset(document, graph.name, edge.between, sepset)
    session.edit(document, "Change sepset" if item.kind == "edge" else "Change scope")


@command("move-in-scope")
def move_in_scope(session: Session, factor: str, variable: str, position: int) -> None:
    scope = [name for name in session.model.factor(factor).scope if name != variable]
    scope.insert(position, variable)
    session.edit(factors.set_scope(session.document, factor, scope), "Reorder scope")


@command("assign")
def assign(session: Session, factor: str, cluster: str) -> None:
    document = graphs.assign_factor(session.document, session.board.graph.name, factor, cluster)
    session.edit(document, f"Put {factor} in cluster {cluster}")


@on_click("state")
def toggle_observed(session: Session, item: Item) -> None:
    state = None if session.model.evidence.get(item.name) == item.other else item.other
    label = f"Clear evidence on {item.name}" if state is None else f"Observe {item.name}"
    session.edit(variables.observe(session.document, item.name, state), label)
