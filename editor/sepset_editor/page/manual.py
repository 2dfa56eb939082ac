"""The manual as the page carries it: the sections of docs/, as HTML."""

import json
import re
from pathlib import Path

from sepset_editor.page.parts import BUILDER, CHECKOUT, npm_packages
from sepset_editor.page.tools import node_program, run

CONTENTS = CHECKOUT / "README.md"


def manual_pages() -> list[Path]:
    """In the order in which the README links to them."""
    linked = re.findall(r"\(docs/([\w-]+\.md)", CONTENTS.read_text("utf-8"))
    pages = sorted((CHECKOUT / "docs").glob("*.md"))
    return sorted(pages, key=lambda page: [*linked, page.name].index(page.name))


def manual_json() -> str:
    """A list of the fields of `features.help.manual.Topic`."""
    pages = {page.stem: page.read_text("utf-8") for page in manual_pages()}
    job = json.dumps({"packages": str(npm_packages()), "pages": pages})
    return run("prepare the manual", node_program("node"), BUILDER / "manual.mjs", given=job)
