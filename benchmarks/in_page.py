"""Run a Python script on the page's own runtime: Pyodide under Node, with the page's libraries.

    python -m benchmarks.in_page SCRIPT [ARGUMENTS]

The script can read, write and import from the current folder, in which it must lie.
"""

import sys
from pathlib import Path

from sepset_editor.page.runtime import run_script

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(run_script(Path(sys.argv[1]), sys.argv[2:], Path.cwd()))
