"""The Sepset editor, its page builder, its Panel component and the `sepset` command."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sepset_editor.component.editor import Editor as Editor
    from sepset_editor.illustration import draw as draw


def __getattr__(name: str) -> object:
    """These are slow to import, and Panel is optional."""
    from importlib import import_module, util

    if name == "draw":
        return import_module("sepset_editor.illustration").draw
    if name == "Editor":
        if not util.find_spec("panel"):
            raise ImportError(
                "sepset_editor.Editor needs Panel. "
                'In the checkout of Sepset, run: pip install ".[panel]"'
            )
        return import_module("sepset_editor.component.editor").Editor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
