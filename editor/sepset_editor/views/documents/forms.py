"""The generators' dialog, and the form that each one's table describes."""

from typing import TYPE_CHECKING

import htpy as h
from htpy import Node

from sepset_editor.commands.documents.examples import Complaint, Forms
from sepset_editor.session import Session
from sepset_editor.views.controls import call, dialog, flag, hint
from sepset_editor.views.slots import fills

if TYPE_CHECKING:
    from sepset.generators import Field, Generator

_LONG_KINDS = ("text", "symbols", "numbers", "lines")


@fills("dialog.generators")
def generators(session: Session) -> Node:
    from sepset.generators import GENERATORS

    chosen = session.part(Forms).chosen
    kinds = h.div(".generator-list", role="group", aria_label="Generators", data_arrows="")[
        (
            h.button(
                type="button",
                aria_pressed=flag(key == chosen),
                data_click=call("choose-generator", key),
            )[generator.title]
            for key, generator in GENERATORS.items()
        )
    ]
    return dialog(
        "Generate a model",
        h.div(".generators")[kinds, form(session, chosen, GENERATORS[chosen], "Generate")],
        size="wide",
    )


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
        options = (h.option(selected=option == text)[option] for option in field.choices)
        control = h.select(".field", attributes)[options]
    elif field.multiline:
        # HTML drops one line break from the start of a text area.
        control = h.textarea(".field", attributes)["\n" + text]
    else:
        control = h.input(".field", attributes, value=text)
    return h.div(class_={"long": field.kind in _LONG_KINDS})[
        h.label(for_=identity)[field.label], control, h.div(id=f"{identity}-help")[hint(field.help)]
    ]
