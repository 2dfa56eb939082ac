"""Time `sepset explain`, whole, once its modules are loaded.

python -m benchmarks.solutions tests/coursework/tree.sepset.json ../shared/corpus/bif/alarm.bif.gz
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import best_seconds
from sepset_editor.cli import main

with TemporaryDirectory() as folder:
    for file in sys.argv[1:]:
        targets = [str(Path(folder, f"solution.{ending}")) for ending in ("html", "tex")]
        times = best_seconds(*(partial(main, ["explain", file, target]) for target in targets))
        print(Path(file).name, *(f"{seconds:.2f}" for seconds in times))
