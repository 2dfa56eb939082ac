"""A user at the editor: a real mouse and keyboard, and eyes on what Bokeh has drawn."""

import json
import re

from tests.e2e.browser import wait_until_idle, wait_until_ready

_READ_MARKS = """async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const plot = Bokeh.documents.at(-1).roots().find((root) => root.renderers?.[0]?.name === "GLOW");
  const box = document.getElementById("surface").getBoundingClientRect();
  const scale = box.width / (plot.x_range.end - plot.x_range.start);
  return plot.renderers.filter(({ name }) => name).flatMap(({ name, data_source: { data } }) =>
    Array.from(data.x, (x, i) => {
      const [x1, y1] = [data.x1?.[i] ?? x, data.y1?.[i] ?? data.y[i]];
      return {
        layer: name, text: data.text?.[i], target: data.target?.[i],
        ink: data.ink[i], fill: data.fill?.[i],
        ends: [data.one[i], data.one1?.[i] ?? data.other[i]],
        x: box.left + ((x + x1) / 2 - plot.x_range.start) * scale,
        y: box.top + ((data.y[i] + y1) / 2 - plot.y_range.end) * scale,
        width: (data.width?.[i] ?? 0) * scale, height: (data.height?.[i] ?? 0) * scale,
      };
    }));
}"""


class User:
    """Items are tuples such as ("variable", "A") or ("edge", "1", "2"). Points are (x, y)."""

    def __init__(self, page):
        self.page = page
        self.mouse = page.mouse
        self.inspector = page.locator("#inspector")
        self.dock = page.locator("#dock")
        self.outline = page.get_by_role("navigation", name="Outline")

    def wait(self):
        wait_until_idle(self.page)

    def marks(self, *layers):
        """What the canvas shows, in page coordinates. A line is at its middle."""
        self.wait()
        rows = [m for m in self.page.evaluate(_READ_MARKS) if not layers or m["layer"] in layers]
        marks = []
        for row in rows:
            # A text with subscripts has a row for each run, all at one place.
            if row["text"] and marks and all(row[k] == marks[-1][k] for k in ("layer", "x", "y")):
                marks[-1]["text"] += row["text"]
            else:
                marks.append(row)
        return marks

    def texts(self, *layers):
        return [mark["text"] for mark in self.marks(*layers) if mark["text"] is not None]

    def items(self, kind):
        found = (json.loads(mark["target"]) for mark in self.marks() if mark["target"])
        return sorted({tuple(filter(None, item[1:])) for item in found if item[0] == kind})

    def mark(self, item):
        wanted = [*item, ""][:3]
        found = [m for m in self.marks() if m["target"] and json.loads(m["target"]) == wanted]
        assert found, f"{item} is not on the canvas"
        return found[-1]

    def point(self, where):
        """A point on an item, clear of its chips or bars. A point is passed through."""
        if not isinstance(where[0], str):
            return where
        mark = self.mark(where)
        if mark["layer"] == "CARD":
            return mark["x"], mark["y"] - mark["height"] / 2 + 5
        return mark["x"], mark["y"] - (mark["height"] / 4 if where[0] == "cluster" else 0)

    def rim(self, item):
        mark = self.mark(item)
        return mark["x"] + mark["width"] / 2 + 6, mark["y"]

    def spot(self, across, down):
        """A point of the canvas, by shares of its width and height."""
        box = self.page.locator("#surface").bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, where, **options):
        self.mouse.click(*self.point(where), **options)
        self.wait()

    def double_click(self, where):
        self.mouse.dblclick(*self.point(where))
        self.wait()

    def hold(self, start, end, **options):
        """Drag without letting go."""
        start, end = self.point(start), self.point(end)
        self.mouse.move(*start)
        self.mouse.down(**options)
        self.mouse.move(*end, steps=4)
        self.wait()

    def drag(self, start, end, **options):
        self.hold(start, end, **options)
        self.mouse.up(**options)
        self.wait()

    def carry(self, element, end):
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), end)

    def connect(self, one, other):
        self.drag(self.rim(one), other)

    def press(self, *chords):
        for chord in chords:
            self.page.keyboard.press(chord)
        self.wait()

    def type(self, text):
        self.page.keyboard.type(text)
        self.wait()

    def button(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()
        self.wait()

    def tab(self, name):
        self.page.get_by_role("tab").filter(
            has_text=re.compile(rf"^{re.escape(name)}[\d,]*$")
        ).first.click()
        self.wait()

    def tick(self, name):
        self.inspector.get_by_role("checkbox", name=name, exact=True).click()
        self.wait()

    def menu(self, title, entry):
        self.button(title, self.page.get_by_role("navigation", name="Menus"))
        self.page.get_by_role("menu").get_by_text(entry, exact=True).click()
        self.wait()

    def open(self, path):
        self.page.locator("input[type=file]").set_input_files(path)
        self.wait()

    def reload(self):
        self.wait()
        self.page.reload(wait_until="commit")
        wait_until_ready(self.page)
