"""A seeded user who presses whatever the page offers."""

import json
import random

from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.commands import offered, perform
from sepset_editor.widgets.slots import REGIONS
from tests.editor.sessions import Editor, key

TEXTS = ["", " ", "0", "1", "2", "0.5", "-1", "1e308", "1e-320", "A", "x1", "B, C", "<i>", "1: A"]


class Wanderer(Editor):
    def __init__(self, source, seed):
        super().__init__(source)
        self.random = random.Random(seed)
        self.first = self.session.document
        self.paint()

    def do(self, name, *arguments):
        """Background work gets one slice, so that commands also arrive in the middle of it."""
        perform(self.session, name, *json.loads(json.dumps(arguments)))
        json.dumps(self.paint(), allow_nan=False)
        if self.wake_in() == 0:
            self.work()
            self.paint()

    def act(self):
        self.random.choice([self.use_control] * 4 + [self.use_canvas] * 3 + [self.use_menu])()

    def use_menu(self):
        self.do(self.random.choice(offered()).name)

    def use_control(self):
        pick = self.random.choice
        region = (
            "popup" if self.html("popup") else pick([*REGIONS, "inspector", "inspector", "dock"])
        )
        events = ("click", "change", "input", "enter", "submit")
        soup = self.soup(region)
        found = [(e, tag) for e in events for tag in soup.select(f"[data-{e}]")]
        found = [(e, tag) for e, tag in found if tag.get("aria-disabled") != "true"]
        if found:
            event, tag = pick(found)
            call = json.loads(tag[f"data-{event}"])
            if event == "submit":
                call.append({field["name"]: self.value(field) for field in tag.select("[name]")})
            elif event in ("change", "input"):
                call.append(self.value(tag))
            self.do(*call)

    def value(self, tag):
        if tag.name == "select":
            return self.random.choice(tag.select("option"))["value"]
        if tag.get("type") == "checkbox":
            return not tag.has_attr("checked")
        if tag.get("type") == "range":
            low, high, step = (
                float(tag.get(n, d)) for n, d in (("min", 0), ("max", 100), ("step", 1))
            )
            value = low + step * self.random.randint(0, int((high - low) / step))
            return int(value) if value.is_integer() else value
        return self.random.choice(TEXTS)

    def use_canvas(self):
        pick, spot = self.random.choice, [self.random.uniform(-400, 400) for _ in "xy"]
        marks = [mark for layer in scene_of(self.session).values() for mark in layer]
        target = pick([None, *sorted(mark.target for mark in marks if getattr(mark, "target", ""))])
        nodes = [mark.target for mark in marks if getattr(mark, "grip", 0) == 1]
        carried = [key("new", kind) for kind in ("variable", "continuous", "factor", "cluster")]
        carried += [key("variable", variable.name) for variable in self.model.variables]
        carried += [key("factor", factor.name) for factor in self.model.factors]
        gestures = [
            *[("click", target, pick([False, False, True]))] * 4,
            ("hover", target),
            ("double-click", target, *spot),
            ("context-menu", target, *spot),
            ("drop", pick(carried), pick([None, *nodes]), *spot),
        ]
        if len(nodes) > 1:
            one, other = self.random.sample(nodes, 2)
            gestures += [
                ("move", one, *spot, pick([None, other])),
                ("connect", one, pick([None, other]), *spot),
                ("drag-over", "connect", one, other),
            ]
        self.do("dismiss")
        self.do(*pick(gestures))
        self.do("drag-over", "carry", key("new", "variable"), None)
