"""Carrying the page's snapshot to fresh profiles, whose first start is then a later one."""

from tests.e2e.browser import START_TIMEOUT_MS, offline_context, open_page

STORE = """async (mode, name = "snapshot") => {
  const opening = indexedDB.open(`sepset:${name}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore(name);
  await new Promise((resolve) => (opening.onsuccess = resolve));
  return opening.result.transaction(name, mode).objectStore(name);
}"""
KEPT = f"""async () => {{
  const request = (await ({STORE})("readonly")).openCursor();
  await new Promise((resolve) => (request.onsuccess = resolve));
  return request.result && {{ key: request.result.key, ...request.result.value }};
}}"""
_TAKE = f"""async () => {{
  const {{ memory, opening, ...facts }} = await ({KEPT})();
  const link = {{ href: URL.createObjectURL(memory), download: "memory" }};
  Object.assign(document.createElement("a"), link).click();
  const buffers = opening.buffers.map((buffer) => [...new Uint8Array(buffer)]);
  return JSON.stringify({{ ...facts, opening: {{ ...opening, buffers }} }});
}}"""
_GIVE = f"""async (input, json) => {{
  const {{ key, opening, ...facts }} = JSON.parse(json);
  opening.buffers = opening.buffers.map((bytes) => new Uint8Array(bytes).buffer);
  const store = await ({STORE})("readwrite");
  store.put({{ ...facts, opening, memory: input.files[0] }}, key);
  await new Promise((resolve) => (store.transaction.oncomplete = resolve));
}}"""


def wait_until_stored(page, name, condition):
    """Wait until the store of this name has a `value` for which the JavaScript is true."""
    page.evaluate(
        f"""async () => {{
          for (const end = Date.now() + {START_TIMEOUT_MS}; Date.now() < end; ) {{
            const request = (await ({STORE})("readonly", "{name}")).getAll();
            await new Promise((resolve) => (request.onsuccess = resolve));
            if (request.result.some((value) => {condition})) return;
            await new Promise((resolve) => setTimeout(resolve, 100));
          }}
          throw new Error("It was never stored.");
        }}"""
    )


def take_snapshot(page, memory, other_than="null"):
    """Write the kept snapshot's `memory` to a file, and return the rest as JSON."""
    wait_until_stored(page, "snapshot", f"value.memory && value.checksum !== {other_than}")
    with page.expect_download() as download:
        facts = page.evaluate(_TAKE)
    download.value.save_as(memory)
    return facts


class Snapshot:
    """What a cold start of `file` leaves in the browser, and nothing else of that visit."""

    def __init__(self, browser, file, folder):
        self.memory, self._porter = folder / "memory", folder / "porter.html"
        # In Chromium, all pages from disk share one store.
        self._porter.write_text('<input type="file">')
        with offline_context(browser) as context:
            self.facts = take_snapshot(open_page(context, file, example=None), self.memory)

    def give_to(self, context, memory=None, porter=None):
        """A site has a store of its own. `porter` is the address of a file input there."""
        with context.new_page() as page:
            page.goto(porter or self._porter.as_uri())
            page.set_input_files("input", memory or self.memory)
            page.eval_on_selector("input", _GIVE, self.facts)
