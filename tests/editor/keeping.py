"""The editor with a stand-in for the page's storage."""

import base64
import json

from tests.editor.sessions import Editor

BLANK_CARD = {"layout": 2, "view": None, "typing": [], "original": "", "trouble": ""}


def applied(old, pieces):
    return [line for p in pieces for line in ([p] if isinstance(p, str) else old[p[0] : p[1]])]


def as_file(name, data):
    return [name, len(data), base64.b64encode(data).decode()]


class Page(Editor):
    """`stored` holds the lines of each document that has been open, and `cards` their cards.

    Given no command to `start` with, it is as if a first visit had opened on Five clusters.
    """

    def __init__(self, *start):
        super().__init__()
        self.stored, self.cards, self.facts = [], [], []
        if start and start[0] == "reopen":
            self.cards.append(dict(start[2]))
            self.stored.append(start[3].split("\n"))
        self.do(*start or ["start"])
        if not start:
            self.do("open-example", "five-clusters")
            del self.stored[0], self.cards[0], self.facts[0]

    def paint(self):
        effects = super().paint()
        for service, *arguments in json.loads(json.dumps(effects)):
            if service == "keep-new":
                self.stored.append([])
                self.cards.append(dict(BLANK_CARD))
            if service in ("keep-new", "keep-edit"):
                self.facts.append(arguments[0])
                self.stored[-1] = applied(self.stored[-1], arguments[1])
            if service == "keep-edit":
                self.cards[-1]["typing"] = []
            if service.startswith("keep-") and arguments:
                self.cards[-1] |= arguments[0]
            if service == "keep-work":
                self.cards[-1]["original"] = ""
        return effects

    def reloaded(self):
        return Page("reopen", "key", self.cards[-1], "\n".join(self.stored[-1]))

    def second_tab(self, names_taken=()):
        return Page("reopen", "key", self.cards[-1], "\n".join(self.stored[-1]), names_taken)

    def file(self, position=-1):
        return json.loads("\n".join(self.stored[position]).partition("\n\n")[0])

    def open(self, *paths):
        self.do("receive-files", None, [as_file(path.name, path.read_bytes()) for path in paths])

    def emitted(self, service):
        return [arguments for name, *arguments in self.effects if name == service]
