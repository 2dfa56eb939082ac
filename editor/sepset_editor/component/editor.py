"""The Panel component: the built page in a frame, and a document that both sides change.

Python's document is the true one. A frame sends each edit as the file before and the file after.
Python merges that in, and tells every frame the *state*: the file, and how many of each frame's
edits it includes. `view.js` carries these, and `static/app/host.js` is their end in the page.
"""

import json
import secrets
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, ClassVar

import panel as pn
import param
from panel.custom import JSComponent
from panel.io import push_notebook, unlocked
from panel.models.esm import DataEvent, ESMEvent
from param.parameterized import instance_descriptor

from sepset import Document, Model, ModelError, limits
from sepset.formats import native
from sepset.model.document import plain_document
from sepset_editor.component import notebook
from sepset_editor.component.merging import merged
from sepset_editor.page import built_page

_PAGE_PIECE = 4_000_000
"""Jupyter and its proxies cut off a message of 10 MB."""


@lru_cache(maxsize=1)
def _pieces(page: Path, stamp: float) -> list[str]:
    text = page.read_text("utf-8")
    return [text[at : at + _PAGE_PIECE] for at in range(0, len(text), _PAGE_PIECE)]


def _file_of(document: object) -> str:
    if not isinstance(document, Document):
        advice = " Read a file with sepset.load_document." * isinstance(document, str | Path)
        kind = type(document).__name__
        raise ModelError(f"An Editor takes a sepset Model or Document, not a {kind}.{advice}")
    text = native.dumps(plain_document(document))
    limits.require_within(limits.MAX_FILE_BYTES, len(text), "The document", "characters")
    return text


class _DocumentParameter(param.Parameter):  # type: ignore[type-arg]
    """A model takes the place of the document's own, so that the name and the layout stay."""

    @instance_descriptor  # type: ignore[untyped-decorator]
    def __set__(self, editor: Any, value: object) -> None:
        with editor._lock:
            if isinstance(value, Model):
                value = replace(editor.document, model=value)
            editor._file = _file_of(value)
            # Before the watchers, any of which may fail.
            editor._announce()
            super().__set__(editor, value)


class Editor(JSComponent):
    """The whole editor, for a notebook or a Panel app.

    `document` follows the edits in the picture, and can be watched. Setting it, to a document or
    a model, is one edit that the picture can undo. Other keywords are Panel's, such as `height`.
    """

    document = _DocumentParameter(default=Document(), doc="What the editor shows.")

    _esm = Path(__file__).with_name("view.js")
    _stylesheets: ClassVar[list[str]] = [_esm.with_suffix(".css").read_text("utf-8")]
    _rename: ClassVar[dict[str, str | None]] = {"document": None}

    def __init__(self, document: Model | Document | None = None, **params: Any) -> None:
        self._lock = RLock()  # JupyterLab delivers edits on a thread of their own.
        self._file, self._revision = "", 0
        self._edits: Counter[str] = Counter()
        self._clashes: Counter[str] = Counter()
        self._arriving: defaultdict[str, list[str]] = defaultdict(list)
        self._first_states: dict[str, dict[str, Any]] = {}
        self._constants = {"editor": secrets.token_hex(8)}  # type: ignore[misc]
        if params.get("sizing_mode") in (None, "fixed", "stretch_width"):
            params.setdefault("height", 640)
        if not {"width", "sizing_mode"} & params.keys():
            params["sizing_mode"] = "stretch_width"
        super().__init__(**{"margin": 0, "min_height": 320} | params)  # type: ignore[no-untyped-call]
        self.document = Document() if document is None else document
        page = built_page()
        self._stamp = page.stat().st_mtime
        self._page = _pieces(page, self._stamp)
        notebook.prepare()

    @property
    def model(self) -> Model:
        """The document's model. Setting it keeps the rest of the document."""
        model: Model = self.document.model
        return model

    @model.setter
    def model(self, model: Model) -> None:
        self.document = model

    def __repr__(self, depth: int = 0) -> str:
        return f"Editor({self.document.name!r})"

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        view = super()._get_model(doc, root, parent, comm)
        self._first_states[view.id] = self._state()
        if comm:
            notebook.introduce(view.id)
        return view

    def _process_event(self, event: Any) -> None:
        """A view's question comes in pieces. Each is answered, and to that view alone."""
        if not isinstance(event, DataEvent):
            return super()._process_event(event)
        view: Any = event.model
        message = event.data
        notebook.forget_scripts(view.id)
        with self._lock:
            self._arriving[message["id"]].append(message["piece"])
            answer = None
            try:
                if message["isLast"]:
                    answer = self._answer(view.id, "".join(self._arriving.pop(message["id"])))
            finally:
                # A watcher that fails must not stop the edits that follow.
                self._reply(view, json.dumps({"id": message["id"], "answer": answer}))

    def _answer(self, view: str, question: str) -> object:
        match json.loads(question):
            case {"edit": edit}:
                self._take_edit(**edit)
                return None
            case {"piece": number}:
                return self._page[number]
        # The page opens with what was first shown, so that a change made since can be undone.
        states = [self._first_states.pop(view, None) or self._state(), self._state()]
        return {"states": states, "pieces": len(self._page), "stamp": self._stamp}

    def _take_edit(self, frame: str, number: int, before: str, after: str) -> None:
        if number <= self._edits[frame]:
            return
        self._edits[frame] = number
        if document := merged(before, after, self._file):
            self.document = document
        else:
            self._clashes[frame] += 1
            self._announce()

    def _state(self) -> dict[str, Any]:
        counts = {"edits": dict(self._edits), "clashes": dict(self._clashes)}
        return {"revision": self._revision, "file": self._file, **counts}

    def _announce(self) -> None:
        self._revision += 1
        self._send_msg(json.dumps({"state": self._state()}))

    def _reply(self, view: Any, text: str) -> None:
        def send() -> None:
            event = ESMEvent(model=view, data=text)  # type: ignore[no-untyped-call]
            with unlocked():
                view.document.callbacks.send_event(event)
            push_notebook(self)

        pn.state.execute(send, schedule=True)
