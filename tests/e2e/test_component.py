"""The Panel component, in a real JupyterLab and under `panel serve`."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from sepset import Document
from sepset.formats import native
from tests.e2e.browser import ROOT
from tests.e2e.servers import jupyterlab, panel_serve, visit

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("built_file")]


def lung_cancer(smokers):
    return f"P(lung cancer) = {0.1 * smokers + 0.01 * (1 - smokers):.4f}"


def framed(page, place=0):
    frame = page.locator("iframe").nth(place).content_frame
    expect(frame.locator("html")).to_have_attribute("data-state", "ready")
    return frame


def undo(frame):
    return frame.locator("#header").get_by_role("button", name="Undo")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def open_table(frame, factor):
    frame.get_by_role("navigation", name="Outline").get_by_role("button", name=factor).click()
    frame.locator(f'#grid[data-factor="{factor}"] [data-cell="0,0"]').click()
    expect(frame.locator("#cell-editor")).to_be_focused()


class Lab:
    def __init__(self, page):
        self.page = page
        self.cells = page.locator(".jp-Notebook .jp-Cell")
        page.get_by_text("| Idle").wait_for()

    def do(self, command):
        self.page.evaluate("async (name) => void await jupyterapp.commands.execute(name)", command)

    def run(self, place):
        choose = "(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at; }"
        self.page.evaluate(choose, place)
        self.do("notebook:run-cell")
        return self.cells.nth(place).locator(".jp-OutputArea")

    def wait_for_python(self, condition):
        is_true = """async (code) => {
          const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
          const asked = kernel.requestExecute({ code, store_history: false, stop_on_error: false });
          return (await asked.done).content.status;
        }"""
        for _ in range(900):
            if self.page.evaluate(is_true, f"assert {condition}") == "ok":
                return
            self.page.wait_for_timeout(100)
        pytest.fail(f"Python never had {condition}")


def test_the_example_notebook_in_jupyterlab(browser, tmp_path):
    pytest.importorskip("jupyterlab")
    notebook = tmp_path / "example.ipynb"
    shutil.copy(ROOT / "docs/editor-in-a-notebook.ipynb", notebook)
    with jupyterlab(notebook) as address, visit(browser, address) as page:
        lab = Lab(page)
        lab.do("notebook:run-all-cells")
        count = lab.cells.count()
        frame = framed(page)
        note = page.get_by_text("Run this cell to show the Sepset editor.")
        expect(note).to_be_hidden()

        # The last cells observed the X-ray before the page was ready.
        expect(frame.locator("#variables")).to_contain_text("= yes")
        undo(frame).click()
        lab.wait_for_python("not editor.model.evidence and len(chances) == 2")

        # In JupyterLab, these keys would delete a cell and add one.
        frame.locator("#surface").focus()
        page.keyboard.type("ddb")
        open_table(frame, "p(smoke)")
        press(page, *"0.8", "Tab", *"0.2")
        # Leaving the frame enters what was typed.
        lab.cells.nth(1).locator(".cm-content").click()
        lab.wait_for_python("editor.model.factor('p(smoke)').values[1] == 0.2")
        expect(lab.run(4)).to_have_text(lung_cancer(0.8))
        assert lab.cells.count() == count

        lab.do("docmanager:save")
        cells = json.loads(notebook.read_text("utf-8"))["cells"]
        outputs = [output for cell in cells for output in cell.get("outputs", ())]
        assert all(cell["execution_count"] for cell in cells if cell["cell_type"] == "code")
        assert "error" not in {output["output_type"] for output in outputs}
        assert notebook.stat().st_size < 200_000
        assert not [key for key in page.evaluate("Object.keys(localStorage)") if "sepset" in key]
        page.reload()
        expect(note).to_be_visible()


APP = """
from dataclasses import replace

import panel as pn

import sepset
from sepset_editor import Editor

asia = sepset.example("asia")
asia = sepset.Model(asia.variables, asia.factors, graphs=[replace(asia.graphs[0], name="")])
editor, other = Editor(asia), Editor(sepset.example("student"))
heard, shown = [], pn.pane.Str()
place = pn.Column(editor, sizing_mode="stretch_width")


def report(event):
    heard.append(event.new)
    lung = sepset.solve(editor.model.with_only({})).marginals["lung"][0]
    facts = f"{len(heard)} heard; {dict(editor.model.evidence)}; {editor.model.graphs[0].name}"
    shown.object = f"P(lung cancer) = {lung:.4f}; {facts}"


editor.param.watch(report, "document")
other.param.watch(report, "document")
ACTS = {
    "Observe": lambda: editor.param.update(document=editor.model.observe({"xray": "yes"})),
    "Replace": lambda: place.param.update(objects=[pn.Row(editor, sizing_mode="stretch_width")]),
    "Enlarge": lambda: editor.param.update(document=replace(editor.document, **LARGE)),
}
LARGE = {"name": "Large", "extras": {"large": "é😀" * 180_000}}
buttons = [pn.widgets.Button(name=n, on_click=lambda _, act=act: act()) for n, act in ACTS.items()]
pn.Column(pn.Row(*buttons), shown, place, other, sizing_mode="stretch_width").servable()
"""


def test_two_editors_in_a_served_app(browser, tmp_path):
    app = tmp_path / "app.py"
    app.write_text(APP, "utf-8")
    limit = "--websocket-max-message-size=3000000"
    with panel_serve(app, limit) as address, visit(browser, address) as page:
        report = page.locator("pre")

        def act(name):
            """Without taking the focus from the frame."""
            page.get_by_role("button", name=name).dispatch_event("click")

        frame = framed(page)
        open_table(frame, "p(smoke)")
        press(page, *"0.8", "Tab", *"0.")
        # The page named the graph as it opened, and Python hears of that with the first edit.
        expect(report).to_contain_text("1 heard; {}; Graph")
        act("Observe")
        expect(frame.locator("#variables")).to_contain_text("= yes")
        page.keyboard.type("2\n")
        expect(report).to_contain_text(f"{lung_cancer(0.8)}; 3 heard; {{'xray': 'yes'}}")

        # Only the parent is listened to.
        other = framed(page, 1)
        forged = {
            "state": {"file": native.dumps(Document()), "edits": {}, "clashes": {}},
            "typing": [],
        }
        other.locator("html").evaluate("(_, data) => postMessage(data, '*')", forged)

        # What is being typed when the frame is taken away is entered in the next.
        open_table(frame, "p(smoke)")
        page.keyboard.type("0.2")
        act("Replace")
        expect(report).to_contain_text(f"{lung_cancer(0.5)}; 4 heard")

        # The edit that undoes this is longer than one message may be.
        frame = framed(page)
        act("Enlarge")
        expect(report).to_contain_text("5 heard")
        expect(frame.locator("#header").get_by_role("textbox")).to_have_value("Large")
        undo(frame).click()
        expect(report).to_contain_text(f"{lung_cancer(0.5)}; 6 heard")

        expect(other.get_by_role("navigation", name="Outline")).to_contain_text(
            "grade", ignore_case=True
        )
        expect(undo(other)).to_be_disabled()
        expect(other.locator("#header")).not_to_contain_text("Autosaved")
