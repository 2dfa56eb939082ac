"""Making a model from a form."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import htpy as h
from htpy import Node

from sepset import Document, SepsetError
from sepset_editor.core.commands import command
from sepset_editor.core.session import Session, lasting
from sepset_editor.core.view import Popup
from sepset_editor.edits.filling import filled_view
from sepset_editor.features.documents import open_document
from sepset_editor.widgets.controls import call, dialog, flag, hint, option
from sepset_editor.widgets.slots import fills

if TYPE_CHECKING:
    from sepset.generators import Field, Generator

CHANNEL = "channel"
"""The key of the form that gives the open code a channel. The others are generators' keys."""
_SPECK_SCALE = 0.05
"""A model that fits only below this zoom is better met at its first few nodes."""
_LONG_KINDS = ("text", "symbols", "numbers", "lines")


@lasting
class Forms(NamedTuple):
    """The generator on show, and what has been typed into each form, by the form's key."""

    chosen: str = "hidden-markov"
    entries: Mapping[str, Mapping[str, str]] = {}


class Complaint(NamedTuple):
    form: str = ""
    text: str = ""


@command("generators", "Generate a model…", menu="File", order=6, icon="wand-sparkles")
def open_generators(session: Session) -> None:
    session.show(popup=Popup("dialog", "generators"))


@command("choose-generator")
def choose_generator(session: Session, key: str) -> None:
    session.keep(session.part(Forms)._replace(chosen=key))


@command("fill-in")
def fill_in(session: Session, form: str, field: str, text: str) -> None:
    _remember(session, form, {field: text})


@command("generate")
def generate(session: Session, form: str, entries: Mapping[str, str]) -> None:
    from sepset.generators import GENERATORS

    _remember(session, form, entries)
    generator = channel_for(session.document) if form == CHANNEL else GENERATORS[form]
    filling = [["fill-in", form, *entry] for entry in entries.items()]
    showing = [] if form == CHANNEL else [["choose-generator", form], ["generators"]]
    session.jobs.doing("Generating the model", if_cancelled=[*filling, *showing])
    try:
        document = generator.generate(entries)
    except SepsetError as error:
        session.keep(Complaint(form, str(error)))
        return
    session.keep(Complaint())
    if form == CHANNEL:
        session.edit(document, "Add channel", tab=None)
        session.fit()
    else:
        open_document(session, filled_view(document, session.view.viewport))
    if session.view.viewport.scale < _SPECK_SCALE:
        session.reveal(range(3))


def channel_for(code: Document) -> "Generator":
    """The form that gives a bare code, such as an alist file's, something to decode."""
    from sepset.generators import GENERATORS, Generator, transmitted

    fields = tuple(
        field._replace(default="") if field.name == "received" else field
        for field in GENERATORS["code"].fields
        if field.name != "checks"
    )
    summary = "These parity checks have nothing to decode yet"
    return Generator("Channel", summary, partial(transmitted, code), fields)


def _remember(session: Session, form: str, entries: Mapping[str, str]) -> None:
    forms = session.part(Forms)
    filled = {**forms.entries.get(form, {}), **entries}
    session.keep(forms._replace(entries={**forms.entries, form: filled}))


@fills("dialog.generators")
def generators(session: Session) -> Node:
    from sepset.generators import GENERATORS

    chosen = session.part(Forms).chosen
    kinds = h.div(".generator-list.options", role="group", aria_label="Generators", data_arrows="")[
        (option(g.title, k == chosen, call("choose-generator", k)) for k, g in GENERATORS.items())
    ]
    content = h.div(".generators")[kinds, form(session, chosen, GENERATORS[chosen], "Generate")]
    return dialog("Generate a model", content, size="wide")


def form(session: Session, key: str, generator: "Generator", verb: str) -> Node:
    entries, complaint = session.part(Forms).entries.get(key, {}), session.part(Complaint)
    trouble = complaint.text if complaint.form == key else ""
    return h.form(".generator", id=f"form-{key}", data_submit=call("generate", key))[
        h.p[f"{generator.summary}."],
        h.div(".generator-fields")[
            (_entry(key, f, entries.get(f.name, f.default), trouble) for f in generator.fields)
        ],
        h.footer[
            h.p(".objection", role="alert")[trouble],
            h.button(".button.primary", type="submit")[verb],
        ],
    ]


def _entry(key: str, field: "Field", text: str, trouble: str) -> Node:
    identity = f"entry-{key}-{field.name}"
    attributes = {
        "id": identity,
        "name": field.name,
        "spellcheck": "false",
        "autocomplete": "off",
        "aria-describedby": f"{identity}-help",
        "aria-invalid": flag(trouble.startswith((f"{field.label}:", f"{field.label} can't"))),
        "data-input": call("fill-in", key, field.name),
    }
    control: Node
    if field.choices:
        options = (h.option(selected=choice == text)[choice] for choice in field.choices)
        control = h.select(".field", attributes)[options]
    elif field.kind in ("matrix", "lines"):
        # HTML drops one line break from the start of a text area.
        control = h.textarea(".field", attributes)["\n" + text]
    else:
        control = h.input(".field", attributes, value=text)
    return h.div(class_={"long": field.kind in _LONG_KINDS})[
        h.label(for_=identity)[field.label], control, h.div(id=f"{identity}-help")[hint(field.help)]
    ]
