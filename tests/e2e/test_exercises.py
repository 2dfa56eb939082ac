"""Setting, answering and marking an exercise, with a mouse and a keyboard."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import ROOT, open_page
from tests.e2e.driver import User

pytestmark = pytest.mark.slow


def saved(user, button, folder):
    with user.page.expect_download() as download:
        user.button(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_handout_goes_out_as_a_page_and_comes_back_to_be_marked(user, context, tmp_path):
    user.open(ROOT / "tests/coursework/tree.sepset.json")
    user.menu("Debug", "Set an exercise")
    user.click(("variable", "x1"))
    user.button("The messages to x1, and its belief")
    student = User(open_page(context, saved(user, "Save as a page", tmp_path)))

    student.press("r")
    expect(student.page.locator("#notice")).to_contain_text("give the answers away")
    student.page.get_by_label("φD → x3, x3 = 0").click()
    student.press(*"20", "Tab", *"8")
    student.page.get_by_label("φE → x3, x3 = 0").click()
    student.press(*"51", "Tab", *"30")
    student.page.get_by_label("x3 → φC, x3 = 0").click()
    student.press(*"1020", "Tab", *"240")
    student.reload()
    expect(student.page.get_by_label("x3 → φC, x3 = 1")).to_have_value("240")
    student.page.get_by_label("Your name").click()
    student.type("Ann")
    student.button("Finish and see the marks")
    expect(student.page.get_by_role("heading", name="2 of 5")).to_be_visible()
    returned = saved(student, "Save, to hand in", tmp_path)

    (log := tmp_path / "bo.csv").write_text("from;to;values\nφE;x3;9;9\n", encoding="utf-8")
    with user.page.expect_file_chooser() as chooser:
        user.button("Mark…")
    chooser.value.set_files([returned, log])
    expect(user.page.locator(".mark-sheet")).to_contain_text("Ann")
    table = saved(user, "Download the table", tmp_path).read_text("utf-8-sig")
    assert "bo.csv,,0,5,0,0,1,4,too-early" in table
    assert ",Ann,2,5,1,1,1,2," in table
