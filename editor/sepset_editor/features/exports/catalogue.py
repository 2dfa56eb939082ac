"""The table of exports. Each writer is imported when it is first used."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sepset import SepsetError, Trace
from sepset.text.sheets import MARK_FOR_EXCEL
from sepset_editor.core.bookmark import bookmarked
from sepset_editor.core.files import download, download_as_png
from sepset_editor.core.first_picture import download_page
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import exact_answer, request_exact
from sepset_editor.widgets.charts import Chart
from sepset_editor.widgets.exhibits import Listing, Picture, exhibits_of

if TYPE_CHECKING:
    from .figure import Figure


DRAWING = "Drawing"


class Export(NamedTuple):
    """A kind of file to export: a `subject`, in a `format` if there is a choice of them.

    `write` gives the text in pieces, which `deliver` turns into a download.
    """

    group: str
    subject: str
    ending: str
    about: str
    write: Callable[[Session], Iterable[str]]
    deliver: Callable[[Session, str, bytes], None] = download
    format: str = ""

    @property
    def label(self) -> str:
        """Such as "Slides LaTeX". The drawing goes by its format alone."""
        return self.format if self.subject == DRAWING else f"{self.subject} {self.format}".strip()


class Detail(NamedTuple):
    """Whether a drawing is the graph alone, and whether the selected variable's `tree` is lit."""

    plain: bool = False
    tree: bool = True


def selected_tree(session: Session) -> str:
    """The selected variable, where it has a tree of clusters to show."""
    item, board = session.subject, session.board
    return item.name if item and item.kind == "variable" and board.is_drawn else ""


def _drawing(session: Session) -> "Figure":
    from .figure import figure_of

    if not (session.board.items or session.texts):
        raise SepsetError("Nothing is drawn on this tab yet.")
    plain, lit = session.part(Detail)
    return figure_of(session, plain=plain, tree=selected_tree(session) if lit else "")


def _pictures(subject: str, ending: str, draw: Callable[[Session], "Figure"]) -> list[Export]:
    def svg(session: Session) -> Iterator[str]:
        from .svg import write_svg

        yield write_svg(draw(session), session.document.name)

    def tikz(session: Session) -> Iterator[str]:
        from .tikz import write_tikz

        yield write_tikz(draw(session))

    picture = partial(Export, "Pictures", subject)
    return [
        picture(f"{ending}.svg", "Sharp at any size, with editable text.", svg, format="SVG"),
        picture(f"{ending}.png", "For slides and documents.", svg, download_as_png, "PNG"),
        picture(f"{ending}.tex", "For LaTeX, in your paper's own typeface.", tikz, format="TikZ"),
    ]


def _content(title: str, session: Session) -> Listing | Chart | Picture:
    for exhibit in exhibits_of(session):
        if exhibit.title == title:
            return exhibit.content
    raise SepsetError(f"“{title}” is no longer on show.")


def _exhibited_figure(title: str, session: Session) -> "Figure":
    from .charts import chart_figure
    from .figure import framed

    content = _content(title, session)
    assert not isinstance(content, Listing)
    return chart_figure(content) if isinstance(content, Chart) else framed(content.marks)


def _exhibited_table(title: str, form: str, session: Session) -> Iterator[str]:
    from .listings import listing_csv, listing_html, listing_latex

    listing = _content(title, session)
    assert isinstance(listing, Listing)
    if form == "HTML":
        yield listing_html(listing, title, session.document.name)
    else:
        yield listing_csv(listing) if form == "CSV" else listing_latex(listing)


@cache
def _exports_of_exhibit(title: str, is_table: bool) -> list[Export]:
    ending = "-" + "-".join(re.findall(r"\w+", title.lower().replace("'s", "")))
    if not is_table:
        return _pictures(title, ending, partial(_exhibited_figure, title))
    return [
        Export("Results", title, ending + end, about, partial(_exhibited_table, title, f), format=f)
        for f, end, about in (
            ("CSV", ".csv", "For a spreadsheet, with every number in full."),
            ("LaTeX", ".tex", "A table for your paper, with the numbers on screen."),
            ("HTML", ".html", "A page to print, or to paste from."),
        )
    ]


def _working(form: str, slides: bool, session: Session) -> Iterator[str]:
    from .as_html import html_page, html_slides
    from .as_latex import latex_article, latex_slides
    from .solution import solution_of

    page, frames = (html_page, html_slides) if form == "HTML" else (latex_article, latex_slides)
    yield from (frames if slides else page)(solution_of(session, slides=slides))


def _worked(subject: str, ending: str, about: str, *, slides: bool) -> list[Export]:
    return [
        Export("Working", subject, ending + end, about, partial(_working, f, slides), format=f)
        for f, end in (("HTML", ".html"), ("LaTeX", ".tex"))
    ]


def _trace(session: Session) -> Trace:
    if not session.model.variables:
        raise SepsetError("Add some variables first.")
    if session.trace is None:
        raise SepsetError(session.run.refusal or "The run is still catching up.")
    return session.trace


def _beliefs(session: Session) -> Iterator[str]:
    from .beliefs import write_beliefs, write_exact

    if is_run := session.board.is_run or not session.model.variables:
        _trace(session)
    while not ((exact := exact_answer(session)).result or exact.refusal):
        request_exact(session)
        yield ""
    text = write_beliefs(_trace(session), exact) if is_run else write_exact(session.model, exact)
    yield MARK_FOR_EXCEL + text


def _messages(session: Session) -> Iterator[str]:
    from sepset.explain.message_log import log_lines

    trace = _trace(session)
    if not trace.cursor:
        raise SepsetError("No message has been sent yet. Step or run first.")
    script, header_and_sent = trace.script, 1 + trace.cursor - max(trace.first - 1, 0)
    yield MARK_FOR_EXCEL
    for line in islice(log_lines(trace), header_and_sent):
        if trace.script != script:
            raise SepsetError("The run changed while its log was being written.")
        yield line


def _model(ending: str, session: Session) -> Iterator[str]:
    from sepset.formats.catalogue import format_to_write

    yield format_to_write(f"model{ending}").dumps(session.document)


def _script(session: Session) -> Iterator[str]:
    from sepset.formats.script import dumps, dumps_run

    tab, trace = session.view.tab, session.trace
    options = trace.options if trace else session.options
    is_run = session.board.is_run
    yield dumps_run(session.model, tab, options) if is_run else dumps(session.document)


def _handout(session: Session) -> Iterator[str]:
    from sepset.formats import native

    yield native.dumps(bookmarked(session))


def _format(label: str, ending: str, about: str) -> Export:
    return Export("Model", label, ending, about, partial(_model, ending))


EXPORTS: Mapping[str, Export] = {
    export.label: export
    for export in (
        *_worked(
            "Worked solution",
            "-solution",
            "The tables, the figure, the arithmetic up to this step, and the answer.",
            slides=False,
        ),
        *_worked("Slides", "-slides", "A frame for each step, with its figure.", slides=True),
        *_pictures(DRAWING, "", _drawing),
        Export(
            "Results",
            "Beliefs",
            "-beliefs.csv",
            "Every belief at this step, how far it can be trusted, and the exact answer.",
            _beliefs,
        ),
        Export(
            "Results",
            "Message log",
            "-messages.csv",
            "Each message up to this step, normalised.",
            _messages,
        ),
        _format("BIF", ".bif", "A Bayesian network, for bnlearn, pgmpy and pyAgrum."),
        _format("XMLBIF", ".bifxml", "A Bayesian network, for Weka, pgmpy and pyAgrum."),
        _format("Hugin NET", ".net", "A Bayesian network, for Hugin, SamIam and GeNIe."),
        _format("UAI", ".uai", "Any discrete model, for the solvers of the UAI competitions."),
        _format("libDAI", ".fg", "Any discrete model, as a factor graph for libDAI."),
        Export(
            "Model",
            "Python",
            ".py",
            "A script that builds the model with the library, and runs it as this tab does.",
            _script,
        ),
        Export(
            "Share",
            "Editor copy",
            ".html",
            "This editor with this document inside, as one file to hand out."
            " It works offline, and opens at this tab and step.",
            _handout,
            download_page,
        ),
    )
}


def exports_of(session: Session) -> dict[str, Export]:
    """By label and in their groups: those that there always are, and what is on show."""
    exports = [*EXPORTS.values()]
    groups = [export.group for export in exports]
    for title, content in exhibits_of(session):
        exports += _exports_of_exhibit(title, isinstance(content, Listing))
    return {e.label: e for e in sorted(exports, key=lambda export: groups.index(export.group))}
