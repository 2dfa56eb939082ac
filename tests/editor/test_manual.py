"""The manual inside the page: it is all of docs/, its links hold, and it can be searched."""

import gzip
import json
import re
from functools import cache

import pytest
from bs4 import BeautifulSoup

from sepset_editor.features.help.manual import Manual
from sepset_editor.page.manual import manual_json
from sepset_editor.widgets.glossary import ADDRESSES
from tests.editor.sessions import Editor
from tests.test_layers import EDITOR, ROOT

built_manual = cache(manual_json)


def with_manual(*arguments):
    editor = Editor(*arguments)
    editor.do("receive-manual", built_manual())
    return editor


def links_in(html):
    links = BeautifulSoup(html, "html.parser").select("a")
    return [(link.text, json.loads(link["data-click"])[1]) for link in links]


@pytest.fixture(scope="module")
def topics():
    return with_manual().session.part(Manual).topics


def test_it_has_every_heading_of_the_docs_in_under_300_kb(topics):
    written = {
        (page.stem, title.replace("`", ""))
        for page in (ROOT / "docs").glob("*.md")
        for prose in re.split(r"(?ms)^```.*?^```", page.read_text("utf-8"))
        for title in re.findall(r"(?m)^#+ (.*)", prose)
    }
    assert {(topic.page, topic.title) for topic in topics} == written
    assert topics[0].page == "tutorial"
    assert len(gzip.compress(built_manual().encode())) * 4 / 3 < 300_000


def test_its_contents_are_the_readme_s_under_the_same_jobs():
    listing = (ROOT / "README.md").read_text("utf-8").partition("## Manual")[2]
    rows = re.findall(r"(?m)^\| (?:\*\*(.*)\*\* )?\| \[(.*?)\]", listing)
    written = [words for row in rows for words in row if words]
    editor = with_manual()
    editor.do("manual")
    assert [*editor.soup("popup").nav.stripped_strings] == written


def test_every_link_to_a_file_finds_it():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), page.name


def test_every_link_leads_to_a_heading(topics):
    headings = {t.address for t in topics} | {f"{t.page}#{t.anchor}" for t in topics}
    between_pages = {address for topic in topics for _, address in links_in(topic.html)}
    assert len(between_pages) > 50
    assert {*between_pages, *ADDRESSES.values()} - headings == set()


def test_notes_can_link_to_every_term_of_the_glossary(topics):
    terms = [topic for topic in topics if topic.page == "glossary"][1:]
    assert [ADDRESSES.get(t.title.casefold()) for t in terms] == [t.address for t in terms]


def test_the_screen_links_to_it_only_through_that_table():
    linking = [f for f in EDITOR.rglob("*.py") if '"read-manual"' in f.read_text("utf-8")]
    assert {file.name for file in linking} <= {"glossary.py", "manual.py", "palette.py"}


def test_nothing_in_it_makes_a_request(topics):
    tags = BeautifulSoup("".join(topic.html for topic in topics), "html.parser")
    assert not tags.select("[src], a:not([href='#'])")


def test_a_term_on_screen_opens_the_glossary_once_it_has_been_unpacked():
    editor = Editor("five-clusters", "legal")
    editor.do("run")
    address = dict(links_in(editor.html("transport")))["Converged"]
    editor.do("read-manual", address)
    assert ["unpack-manual"] in editor.effects
    editor.do("receive-manual", built_manual())
    ((_, heading),) = [effect for effect in editor.effects if effect[0] == "show-heading"]
    assert editor.soup("popup").find(id=heading).text == "Converged"


def test_a_search_leads_to_a_page_and_back():
    editor = with_manual()
    editor.do("manual")
    editor.do("search-manual", "Normalizing <i>")
    assert "<i>" not in editor.html("popup")
    editor.do("search-manual", "frame-error")
    found = str(editor.soup("popup").article)
    assert links_in(found)[0][0] == "Frame-error curves"
    editor.do("read-manual", links_in(found)[0][1])
    assert ">Frame-error curves</h" in editor.html("popup")
    editor.do("manual-back")
    assert 'id="page-tutorial"' in editor.html("popup")
