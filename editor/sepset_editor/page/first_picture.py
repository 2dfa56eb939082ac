"""A page's first picture. As a script, on the page's own runtime, it prints a first visit's."""

import json
from collections.abc import Mapping
from typing import Any

from sepset_editor.core.first_picture import first_picture
from sepset_editor.features import load_features


def picture_of(name: str = "", data: bytes | None = None) -> Mapping[str, Any] | None:
    load_features()
    return first_picture(name, data)


if __name__ == "__main__":
    print(json.dumps(picture_of()))
