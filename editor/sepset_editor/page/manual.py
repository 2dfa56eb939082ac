"""The manual as the page carries it: the sections of docs/, as HTML."""

import json
import re
from pathlib import Path

from sepset_editor.page.parts import BUILDER, CHECKOUT, npm_packages
from sepset_editor.page.tools import node_program, run

CONTENTS = CHECKOUT / "README.md"


def manual_pages() -> dict[Path, str]:
    """Each page with the job that the README's table lists it under, in that order."""
    listing = CONTENTS.read_text("utf-8").partition("## Manual")[2]
    _, *parts = re.split(r"\*\*(.+?)\*\*", listing)
    return {
        CHECKOUT / page: job
        for job, rows in zip(parts[::2], parts[1::2], strict=True)
        for page in re.findall(r"\((docs/[\w-]+\.md)\)", rows)
    }


def manual_json() -> str:
    """A list of the fields of `features.help.manual.Topic`."""
    pages = [
        {"page": page.stem, "job": job, "text": page.read_text("utf-8")}
        for page, job in manual_pages().items()
    ]
    given = json.dumps({"packages": str(npm_packages()), "pages": pages})
    return run("prepare the manual", node_program("node"), BUILDER / "manual.mjs", given=given)
