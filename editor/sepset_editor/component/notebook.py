"""What a notebook needs around the component: Panel's scripts, and a note for when it is reopened.

`pn.extension()` fetches those scripts from the network, or else leaves megabytes of them in the
notebook. So unless the user has called it, they go into an output that is emptied once it has run.
"""

import sys
from importlib import import_module
from typing import Any

import panel as pn
from panel.io.notebook import LOAD_MIME

_NOTE = "Run this cell to show the Sepset editor."
_IF_OFFLINE = (
    " pn.extension() fetches Panel from the internet."
    " If you have none, take that call out and restart the kernel."
)

_scripts: list[str] = []
_markup: list[str] = []
_outputs: dict[str, Any] = {}
"""Those that hold the scripts, by the id of the view that waits for them."""


def prepare() -> None:
    """Load Panel's extension, and keep its scripts for `introduce`."""
    if pn.extension._loaded or not _has_kernel():
        return
    capture_output = import_module("IPython.utils.capture").capture_output
    with capture_output(stdout=False, stderr=False) as captured:
        pn.extension(inline=True)
    outputs = [output.data for output in captured.outputs]
    _scripts.extend(data[LOAD_MIME] for data in outputs if LOAD_MIME in data)
    _markup.extend(data["text/html"] for data in outputs if data.keys() == {"text/html"})


def introduce(view: str) -> None:
    """Show what goes before a view. Once that is on the screen, it hides the note."""
    if not _has_kernel():
        return
    display = import_module("IPython.display").display
    words = _NOTE if pn.config.inline else _NOTE + _IF_OFFLINE
    note = f'<p class="sepset-note-{view}"><em>{words}</em></p>'
    display({"text/html": "".join([*_markup, note]), "text/plain": _NOTE}, raw=True)
    if _scripts:
        script = "\n".join(["if (!window.Bokeh?.Panel) {", *_scripts, "}"])
        _outputs[view] = display({"application/javascript": script}, raw=True, display_id=True)


def forget_scripts(view: str) -> None:
    """This view has spoken, so they have been loaded."""
    if output := _outputs.pop(view, None):
        output.update({"text/plain": ""}, raw=True)


def _has_kernel() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")
