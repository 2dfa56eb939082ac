"""Answers for every case, and samples, as CSV files."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

import htpy as h
from htpy import Node

from sepset import LimitError, Model, Solver, limits
from sepset.formats.case_writing import answer_lines, case_lines, failures
from sepset.model import plain
from sepset.passing.slices import relayed
from sepset.questions import sampling
from sepset.text import read_real
from sepset.text.sheets import MARK_FOR_EXCEL
from sepset.text.wording import counted, listed
from sepset_editor.core.commands import command, needs_variables, telling_errors
from sepset_editor.core.files import download, filename_for
from sepset_editor.core.jobs import Steps
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import call, dialog, hint
from sepset_editor.widgets.slots import fills

from .data import Data, cases_of, needs_cases, other_evidence

_FEWEST_BYTES_OF_A_FIGURE = 4


@command("download-answers", blocked=needs_cases)
def download_answers(session: Session) -> None:
    data, whole, statuses = session.part(Data), cases_of(session), Counter[str]()
    model = replace(session.model, evidence=other_evidence(session), graphs=())
    count = len(whole.cases)
    _require_room(count * sum(model.sizes.values()) * _FEWEST_BYTES_OF_A_FIGURE)

    def answering() -> Steps:
        chunks = whole.divided(model)
        pieces = answer_lines(Solver(model), data.others, chunks, statuses)
        name = filename_for(f"{PurePath(data.filename.removesuffix('.gz')).stem}-answers", ".csv")
        yield from _writing(session, name, pieces, lambda: f"{statuses.total():,} of {count:,}")
        session.tell(" ".join([f"Answered {counted(count, 'case')}.", *failures(statuses)]))

    session.jobs.start("answers", telling_errors(session, answering()))


@command(
    "samples", "Download samples…", menu="File", order=12, icon="dices", blocked=needs_variables
)
def samples(session: Session) -> None:
    session.show(popup=Popup("dialog", "samples"))


@fills("dialog.samples")
def samples_dialog(session: Session) -> Node:
    def number(label: str, name: str, value: str) -> Node:
        field = h.input(".field", name=name, value=value, inputmode="numeric", required=True)
        return h.label(".setting")[h.span(".label")[label], field]

    observed = list(session.model.evidence)
    given = h.label(".setting")[
        h.input(type="checkbox", name="given", checked=True),
        f"Given the evidence on {listed(observed)}",
    ]
    form = h.form(".samples", data_submit=call("download-samples"))[
        hint("A CSV file with a row for each sample. Drop it on the page to use it as cases."),
        number("Samples", "count", "1000"),
        number("Seed", "seed", "0"),
        given if observed else None,
        h.button(".button.primary", type="submit")["Download"],
    ]
    return dialog("Download samples", form)


@command("download-samples", blocked=needs_variables)
def download_samples(session: Session, fields: Mapping[str, str]) -> None:
    count = whole_number(fields["count"], "The number of samples")
    seed = whole_number(fields["seed"], "The seed")
    model = session.model if fields.get("given") else replace(session.model, evidence={})
    _require_room(count * len(model.variables) * 2)
    session.show(popup=None)
    session.jobs.start("samples", telling_errors(session, _sampling(session, model, count, seed)))


def whole_number(text: str, what: str) -> int:
    return plain.whole_number(read_real(text, "."), what)


def _sampling(session: Session, model: Model, count: int, seed: int) -> Steps:
    name = filename_for(f"{session.document.name}-samples", ".csv")
    drawn = yield from relayed(sampling(model, count, seed=seed), lambda _: "Drawing samples")
    yield from _writing(session, name, case_lines(model, drawn.codes), lambda: f"{count:,} rows")


def _writing(
    session: Session, filename: str, pieces: Iterable[str], reached: Callable[[], str]
) -> Generator[str, None, None]:
    content = bytearray(MARK_FOR_EXCEL.encode())
    for piece in pieces:
        content += piece.encode(errors="backslashreplace")
        _require_room(len(content))
        yield f"Writing {filename}: {reached()}"
    download(session, filename, bytes(content))


def _require_room(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise LimitError(
            f"That file would pass the page's limit of {limits.MAX_FILE_BYTES // 10**6} MB."
            " The sepset command can write it."
        )
