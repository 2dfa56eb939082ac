"""The first picture of a page that is given a file."""

from collections.abc import Mapping
from typing import Any

from sepset_editor.core.first_picture import first_picture
from sepset_editor.features import load_features


def picture_of(name: str = "", data: bytes | None = None) -> Mapping[str, Any] | None:
    load_features()
    return first_picture(name, data)
