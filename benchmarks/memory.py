"""Whether the page's memory stays flat over 2,000 edits in the middle of a run. Linux only.

    python -m benchmarks.memory

It reads the resident size of the page's process, which holds the worker too. Undo is full at 1,000.
"""

import mmap
import tempfile
from pathlib import Path

import sepset
from benchmarks.editor import find, random_network
from tests.e2e.browser import chromium, editor_page
from tests.e2e.driver import User


def megabytes(browser, page):
    page.request_gc()
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [process["id"] for process in processes if process["type"] == "renderer"]
    pages = max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in renderers)
    return pages * mmap.PAGESIZE / 1e6


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "network.sepset.json"
        sepset.save(random_network(100), path)
        with editor_page(browser) as page:
            user = User(page)
            user.open(path)
            user.tab("Factor graph")
            user.press(*["ArrowRight"] * 20)  # These steps are repeated after every edit.
            find(user, "p20")
            user.press("t")
            for edit in range(1, 2001):
                page.keyboard.type(f"0.{edit}")
                user.press("Tab")
                if edit % 250 == 0:
                    print(f"After {edit:,} edits: {megabytes(browser, page):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
