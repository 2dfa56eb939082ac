"""Hatch's hook: building the wheel builds the page, which the wheel then carries."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CarryThePage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # The checkout builds its own page, whenever that is stale.
        sys.path.insert(0, str(Path(self.root, "editor")))
        from sepset_editor.page import CARRIED_PAGE, WHY_NO_PAGE, BuildError, build_page

        self._scratch = TemporaryDirectory()
        try:
            file = build_page(Path(self._scratch.name, CARRIED_PAGE.name))
        except (BuildError, OSError) as error:
            # The library and the command are of use without the editor.
            self.app.display_warning(f"This wheel has no editor. {error}")
            file = Path(self._scratch.name, WHY_NO_PAGE.name)
            file.write_text(str(error), "utf-8")
        build_data["force_include"][str(file)] = f"sepset_editor/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()
