"""The Sepset editor, its page builder, its Panel component and the `sepset` command."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sepset_editor.component.editor import Editor as Editor


def __getattr__(name: str) -> object:
    """Panel is optional, and slow to import."""
    if name == "Editor":
        from importlib import import_module, util

        if not util.find_spec("panel"):
            raise ImportError('sepset_editor.Editor needs Panel: pip install "sepset[panel]"')
        return import_module("sepset_editor.component.editor").Editor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
