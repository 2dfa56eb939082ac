"""What is wrong with the screen as it stands, whatever its size. Each fault is a line of text."""

from sepset_editor.page.parts import npm_packages
from tests.e2e.browser import wait_until_idle

_FAULTS = r"""async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const faults = [];
  const name = (e) => `<${e.localName}${e.id && "#" + e.id}> "${
    (e.ariaLabel ?? e.textContent).trim().slice(0, 40)}"`;
  const shows = (e) => e.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const scrolls = (overflow) => /auto|scroll/.test(overflow);
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const common = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  const [wide, high] = [(box) => box.right - box.left, (box) => box.bottom - box.top];

  /** What its ancestors leave of a box, and whether they cut what no scrolling would show. */
  function seen(box, element) {
    let cut = false;
    for (let e = element; e; e = e.parentElement) {
      const style = getComputedStyle(e);
      if (style.clipPath !== "none") return {};
      if (style.overflow !== "visible" && style.display !== "inline") {
        const left = common(box, e.getBoundingClientRect());
        cut ||= !scrolls(style.overflowX) && wide(left) < wide(box) - 1;
        cut ||= !scrolls(style.overflowY) && high(left) < high(box) - 3;
        if (wide(left) <= 0 || high(left) <= 0) return { cut };
        box = left;
      }
      if (style.position === "fixed") break;
    }
    const left = common(box, screen);
    return { box: left, cut: cut || wide(left) < wide(box) - 1 || high(left) < high(box) - 3 };
  }

  const layer = document.querySelector("dialog[open]") ?? document.querySelector(".menu");
  const scope = layer ?? document.getElementById("app");
  const elements = [scope, ...scope.querySelectorAll("*")].filter(shows);

  for (const e of [document.documentElement, document.body, ...elements]) {
    const isPage = e.contains(document.body);
    const may = isPage || (scrolls(getComputedStyle(e).overflowX) && !e.matches(SIDEWAYS));
    if (may && e.scrollWidth > e.clientWidth + 1) faults.push(`${name(e)} scrolls sideways`);
  }

  const range = document.createRange();
  for (const e of elements) {
    for (const text of [...e.childNodes].filter((node) => node instanceof Text)) {
      for (const number of text.data.matchAll(/(?<![\p{L}_\d])\d[\d.,]*(?![\p{L}\d])/gu)) {
        range.setStart(text, number.index);
        range.setEnd(text, number.index + number[0].length);
        const box = range.getBoundingClientRect();
        if (box.width && seen(box, e).cut) faults.push(`${number[0]} is clipped in ${name(e)}`);
      }
    }
  }

  for (const e of elements.filter((e) => e.matches("input.field") && /^[-\d.,]+$/.test(e.value))) {
    if (e.scrollWidth > e.clientWidth + 1) faults.push(`${e.value} is clipped in ${name(e)}`);
  }

  const CONTROLS = `button, input, select, textarea, summary, .pill, #legend, #overlay .card,
    #transport :is(strong, span)`;
  const controls = elements.filter((e) => e.matches(CONTROLS)).flatMap((e) => {
    const { box, cut } = seen(e.getBoundingClientRect(), e.parentElement);
    if (cut) faults.push(`${name(e)} is cut off`);
    return box ? [{ e, box }] : [];
  });
  // What is pinned in a list, or is a drawer, is meant to lie over the rest.
  const lifted = (e) => e && (getComputedStyle(e).position === "sticky" || e.matches(RAISED)
    ? e : lifted(e.parentElement));
  for (const [i, one] of controls.entries()) {
    for (const other of controls.slice(i + 1)) {
      const both = common(one.box, other.box);
      if (wide(both) <= 2 || high(both) <= 2 || one.e.contains(other.e)) continue;
      if (lifted(one.e) !== lifted(other.e)) continue;
      faults.push(`${name(one.e)} overlaps ${name(other.e)}`);
    }
  }
  return [...new Set(faults)];
}"""
_SIDEWAYS = ".sheet, .wide:not(dialog), .operands, .equations, .joint, textarea, pre"
"""Tables and formulas of any width may scroll inside their own box."""
_RAISED = "[data-sidebar=open] #sidebar"

_IS_WHOLE = """(element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const corners = [left + 2, right - 2].flatMap((x) => [[x, top + 2], [x, bottom - 2]]);
  const uppermost = (x, y) => document.elementsFromPoint(x, y).find((e) => !e.matches(".splitter"));
  return corners.every(([x, y]) => element.contains(uppermost(x, y) ?? null));
}"""


def screen_faults(page):
    """Clipped numbers, overlapping or cut controls, and sideways scrolling.

    While a dialog or a menu is open, only that is looked at.
    """
    wait_until_idle(page)
    return page.evaluate(
        _FAULTS.replace("SIDEWAYS", repr(_SIDEWAYS)).replace("RAISED", repr(_RAISED))
    )


def is_in_full_view(locator):
    """Whether all of an element is on screen as it stands, with nothing over it."""
    return locator.evaluate(_IS_WHOLE)


def canvas_share(page):
    box, screen = page.locator("#surface").bounding_box(), page.viewport_size
    return box["width"] * box["height"] / (screen["width"] * screen["height"])


def axe_faults(page, impacts=("minor", "moderate", "serious", "critical")):
    wait_until_idle(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm_packages() / "axe-core/axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
    return [
        f"{rule['id']}: {node['html'][:160]} {node['failureSummary'][-200:]}"
        for rule in found["violations"]
        for node in rule["nodes"]
        if rule["impact"] in impacts
    ]
