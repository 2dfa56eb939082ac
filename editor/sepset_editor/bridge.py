"""The Python end of the page: numbered messages come in, and frames go out.

A frame is a patch of the Bokeh document and a list of effects. Nothing is synced back.
static/boot/worker.js drives this module.
"""

import json
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np
import param
from bokeh.core.properties import String
from bokeh.core.serialization import Buffer, Serializer
from bokeh.core.types import ID
from bokeh.document import Document
from bokeh.document.events import DocumentChangedEvent
from bokeh.model import DataModel, Model
from panel.pane import Bokeh
from panel.reactive import Reactive
from panel.viewable import Viewable

from sepset.passing.collector import collector_paused
from sepset_editor.core.jobs import Activity

# JSON, and the binary columns that it refers to by their place in the list.
Post = Callable[[str, list[bytes]], None]

_WORK_PER_FRAME, _MOST_UNSEEN_SECONDS = 3, 0.5
"""Work goes on for this many times what its last frame took, so that drawing can't starve it."""


_PLAIN_TYPES = {np.dtype(name): name for name in ("float32", "float64", "uint32")}


class ArrayBuffer(Protocol):
    """JavaScript's, as Pyodide shows it."""

    def to_bytes(self) -> bytes: ...


class RegionModel(DataModel):
    html = String()


class Region(Reactive):
    """A piece of HTML with no view of its own: the page puts it in its place."""

    html = param.String(default="")

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        return {"html": self.html}

    def _get_model(
        self,
        doc: Document,
        root: Model | None = None,
        parent: Model | None = None,
        comm: Any = None,
    ) -> Model:
        model = RegionModel(**self._get_properties(doc))
        self._models[(root or model).ref["id"]] = (model, parent)
        return model


class Application(Protocol):
    @property
    def roots(self) -> Mapping[str, Viewable]:
        """Regions, and Bokeh panes for the elements `#plot-NAME`."""

    def start(self, report: Callable[[Activity], None]) -> None:
        """Get ready for messages, once the roots are on their way to the page."""

    def save(self) -> bool:
        """Put any edit that the page lacks among the next frame's effects. True if there is one."""

    def handle(self, name: str, args: list[Any]) -> None:
        """Act on one message."""

    def work(self) -> None:
        """Do one short slice of background work."""

    def wake_in(self) -> float | None:
        """Seconds until `work` is due: 0 when busy, and None when idle."""

    def paint(self) -> list[list[Any]]:
        """Update the roots, and return the effects for the page."""


class _Serializer(Serializer):
    """Bokeh's own, with short ways for the hundred plain columns that a frame may have."""

    def encode(self, obj: Any) -> Any:
        if type(obj) is np.ndarray and obj.ndim == 1 and obj.dtype in _PLAIN_TYPES:
            return {
                "type": "ndarray",
                "array": {"type": "bytes", "data": Buffer(ID(""), obj.tobytes())},
                "shape": obj.shape,
                "dtype": _PLAIN_TYPES[obj.dtype],
                "order": sys.byteorder,
            }
        if type(obj) is str or (type(obj) is list and set(map(type, obj)) == {str}):
            return obj
        return super().encode(obj)


class Bridge:
    """Posts the application's document once, and then a frame for each change."""

    def __init__(self, application: Application, post: Post, report: Callable[[str], None]) -> None:
        self._application = application
        self._post = post
        self._document = Document()
        self._events: list[DocumentChangedEvent] = []
        self._errors: list[str] = []
        self._status: dict[str, int] = {}
        self._answered, self._frame_due = 0, 0.0
        self._post_document()
        self._document.on_change(lambda event: self._events.append(event))
        application.start(lambda activity: report(json.dumps(activity._asdict())))

    @collector_paused()
    def receive(self, messages: str, buffers: Iterable[ArrayBuffer]) -> float | None:
        """Handle a JSON list of `[number, name, args]`. Returns the seconds until `work` is due.

        Files are too large for JSON, so their `buffers` come beside it, in order of mention.
        """
        unread = iter(buffers)

        def with_bytes(fields: dict[str, Any]) -> object:
            return next(unread).to_bytes() if "sepset:buffer" in fields else fields

        for number, name, args in json.loads(messages, object_hook=with_bytes):
            self._secure()
            self._answered = number
            with self._reporting_errors():
                self._application.handle(name, args)
        self._frame_due = 0.0
        return self._post_frame(may_wake=True)

    def work(self) -> float | None:
        """Do one slice. Work that fails waits for the next message, so it can't fail for ever."""
        self._secure()
        with self._reporting_errors():
            self._application.work()
        began = time.monotonic()
        if began < self._frame_due and not self._errors and self._application.wake_in() == 0:
            return 0
        delay, now = self._post_frame(may_wake=not self._errors), time.monotonic()
        self._frame_due = now + min(_WORK_PER_FRAME * (now - began), _MOST_UNSEEN_SECONDS)
        return delay

    def _secure(self) -> None:
        """What comes next may be cancelled with the whole worker, so edits leave before it."""
        with self._reporting_errors():
            if self._application.save():
                self._post_frame(may_wake=True)

    def _post_document(self) -> None:
        roots = {name: self._render(root) for name, root in self._application.roots.items()}
        with self._document.models.freeze():  # Or each new root would walk all the models again.
            for model in roots.values():
                self._document.add_root(model)
        ids = {name: model.id for name, model in roots.items()}
        self._send({"document": self._document.to_json().content, "roots": ids})

    def _render(self, root: Viewable) -> Model:
        if isinstance(root, Bokeh):
            # The plot is its own root: Panel's wrapping column would want style sheets from a CDN.
            return root._get_model(self._document, root=root.object)
        return root.get_root(self._document, preprocess=False)

    def _post_frame(self, may_wake: bool) -> float | None:
        effects, events, delay = "[]", [], None
        with self._reporting_errors():
            effects = json.dumps(self._application.paint(), allow_nan=False)
        with self._reporting_errors():
            events = self._take_events()
        with self._reporting_errors():
            delay = self._application.wake_in() if may_wake else None
        status = {"answered": self._answered, "working": delay == 0}
        if events or effects != "[]" or self._errors or status != self._status:
            self._send({"events": events, "effects": effects, "errors": self._errors, **status})
        self._status, self._errors = status, []
        return delay

    def _take_events(self) -> Any:
        events, self._events = self._events, []
        if not events:
            return []
        models = self._document.models
        serializer = _Serializer(references=models.synced_references)
        encoded = serializer.encode(events)
        models.flush_synced(lambda model: not serializer.has_ref(model))
        return encoded

    def _send(self, content: Mapping[str, object]) -> None:
        buffers: list[bytes] = []

        def refer(buffer: Buffer) -> dict[str, str]:
            buffers.append(bytes(buffer.data))
            return {"id": str(len(buffers) - 1)}

        self._post(json.dumps(content, default=refer), buffers)

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise  # WebAssembly never gives memory back, so the page starts a new worker.
        except Exception:
            self._errors.append(traceback.format_exc())
