"""A smoke test in the installed Firefox, which Playwright can't drive: the page reports itself."""

import json
import shutil
import subprocess
import threading

import pytest

from tests.e2e.browser import START_TIMEOUT_MS

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
}
REPORTER = """<script>
const problems = [];
console.error = (problem) => problems.push(String(problem));
addEventListener("error", (event) => problems.push(event.message));
addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));

function coloursOnCanvas() {
  const plot = [...Bokeh.index].find((view) => view.el.parentElement?.id === "plot-canvas");
  const { canvas } = plot.export("png");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}

setInterval(() => {
  const { state, busy } = document.documentElement.dataset;
  const drawn = state === "ready" && busy === undefined && coloursOnCanvas() > 20;
  const report = { drawn, problems, text: document.body.innerText };
  if (drawn || problems.length) dump(`report ${JSON.stringify(report)}\\n`);
}, 200);
</script>"""


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
def test_the_editor_starts_and_draws_in_firefox(built_file, tmp_path):
    page = tmp_path / "sepset.html"
    page.write_bytes(built_file.read_bytes().replace(b"</head>", f"{REPORTER}</head>".encode(), 1))
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{key}", {json.dumps(on)});\n' for key, on in PREFERENCES.items())
    )
    command = [FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, page.as_uri()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as firefox:
        patience = threading.Timer(START_TIMEOUT_MS / 1000, firefox.kill)
        patience.start()
        line = next((line for line in firefox.stdout if line.startswith("report ")), None)
        patience.cancel()
        firefox.terminate()
    assert line, "Firefox never drew the graph"
    report = json.loads(line.removeprefix("report "))
    assert report["problems"] == []
    assert "Legal cluster graph" in report["text"]
