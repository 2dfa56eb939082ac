"""Work that importing does afresh at every start of the page, though the builder has done it once.

That is searching for each module, and compiling the methods of each dataclass and named tuple.
Whatever the notes lack is done in the usual way.
"""

import collections
import dataclasses
import marshal
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourcelessFileLoader
from pathlib import Path
from types import CodeType

NOTES = Path("/head-start")


class HeadStart:
    """From now on, importing reads these notes, and adds to them."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}
        self._compiled: dict[str, CodeType] = {}
        if NOTES.exists():
            self._files, self._compiled = marshal.loads(NOTES.read_bytes())
        sys.meta_path.insert(0, self)
        vars(dataclasses)["exec"] = self._compiling_once(exec)
        vars(collections)["eval"] = self._compiling_once(eval)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if (file := self._files.get(name)) is None:
            return None
        spec = ModuleSpec(name, SourcelessFileLoader(name, file), origin=file)
        spec.has_location = True
        if file.endswith("/__init__.pyc"):
            spec.submodule_search_locations = [file.rpartition("/")[0]]
        return spec

    def _compiling_once(self, run: Callable[..., object]) -> Callable[..., object]:
        def compiling(source: str, *namespaces: object) -> object:
            if source not in self._compiled:
                self._compiled[source] = compile(source, "<string>", run.__name__)
            return run(self._compiled[source], *namespaces)

        return compiling

    def notes(self) -> bytes:
        specs = (getattr(module, "__spec__", None) for module in [*sys.modules.values()])
        files = {s.name: s.origin for s in specs if s and type(s.loader) is SourcelessFileLoader}
        return marshal.dumps((files, self._compiled))
