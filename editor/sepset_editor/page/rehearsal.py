"""A script for the page's own runtime. It prints a first visit's picture, and its head start."""

import base64
import json
from importlib import import_module

from sepset_editor.head_start import NOTES, HeadStart

if __name__ == "__main__":
    head_start = HeadStart()
    import_module("sepset_editor.bridge")
    import_module("sepset_editor.features").load_features()
    picture = import_module("sepset_editor.core.first_picture").first_picture()
    notes = {NOTES.name: base64.b64encode(head_start.notes()).decode()}
    print(json.dumps({"picture": picture, "files": notes}))
