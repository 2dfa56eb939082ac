"""A folder, JupyterLab and `panel serve` on loopback, and a browser that may reach nothing else."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.e2e.browser import ROOT, START_TIMEOUT_MS


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def file_server(folder):
    """Yields its port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@contextmanager
def _server(folder, module, *arguments):
    """Yields its address. It keeps its settings and its log in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / ".home" / name) for name in homes}
    environment["PYTHONPATH"] = os.pathsep.join(str(ROOT / top) for top in ("engine", "editor"))
    command = [sys.executable, "-m", module, *(a.format(port=port) for a in arguments)]
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + START_TIMEOUT_MS / 1000
        while not _listens(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def jupyterlab(notebook):
    """Yields the notebook's address."""
    token = secrets.token_hex()
    options = [
        *(
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port={port}",
            "--expose-app-in-browser",
        ),
        f"--IdentityProvider.token={token}",
        # Or it would ask the internet for extensions.
        "--LabApp.extension_manager=readonly",
    ]
    settings = notebook.parent / ".home/JUPYTER_CONFIG_DIR/labconfig"
    settings.mkdir(parents=True, exist_ok=True)
    news = "@jupyterlab/apputils-extension:announcements"
    (settings / "page_config.json").write_text(json.dumps({"disabledExtensions": {news: True}}))
    with _server(notebook.parent, "jupyterlab", *options) as address:
        yield f"{address}/lab/tree/{notebook.name}?token={token}"


@contextmanager
def panel_serve(app, *options):
    """Yields the app's address."""
    place = ("--address=127.0.0.1", "--port={port}", "--allow-websocket-origin=127.0.0.1:{port}")
    with _server(app.parent, "panel", "serve", app.name, *place, *options) as address:
        yield f"{address}/{app.stem}"


@contextmanager
def visit(browser, address):
    """The page at `address`. A request for any other server is stopped, and fails the test."""
    origin, outside = "/".join(address.split("/")[:3]), []

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1800, "height": 1000}) as context:
        context.set_default_timeout(START_TIMEOUT_MS)
        context.route(re.compile(rf"^(?!{re.escape(origin)}/)https?:"), stop)
        page = context.new_page()
        page.goto(address)
        try:
            yield page
        finally:
            assert outside == []
