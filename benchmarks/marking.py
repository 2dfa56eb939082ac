"""Time `sepset mark` on a class of 100, whole, once its modules are loaded. A third have slips.

python -m benchmarks.marking
"""

import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import best_seconds
from sepset.coursework.exercise import Exercise, Task, handout, with_exercise
from sepset.formats.native import dumps, loads
from sepset_editor.cli import main
from tests import student

CLASS = 100
TRIANGLE = loads(json.dumps(student.TRIANGLE))


def work(sweeps: int, *, may_flood: bool) -> Iterator[list[tuple[int, str, str, list[float]]]]:
    chance = random.Random(0)
    for place in range(CLASS):
        mistake = None if place % 3 else chance.choice(student.MISTAKES)
        flooding = may_flood and chance.random() < 0.5
        start = chance.randrange(10)
        yield student.messages(student.TRIANGLE, mistake, start, sweeps, flooding=flooding)


def logs(sweeps: int) -> tuple[str, list[str]]:
    files = [student.as_csv(rows, "{:.5f}") for rows in work(sweeps, may_flood=True)]
    return dumps(TRIANGLE), files


def handouts() -> tuple[str, list[str]]:
    files = []
    for rows in work(1, may_flood=False):
        tasks = [Task("message", None, row[1:3], (*map("{:.3f}".format, row[3]),)) for row in rows]
        exercise = Exercise(tuple(tasks), stage="finished")
        files.append(dumps(with_exercise(handout(TRIANGLE, exercise), exercise)))
    return dumps(with_exercise(TRIANGLE, exercise._replace(stage="setting"))), files


for title, (document, files) in {
    "Handouts of 14 tasks": handouts(),
    "Logs of 14 messages": logs(1),
    "Logs of 140 messages": logs(10),
}.items():
    with TemporaryDirectory() as name:
        (folder := Path(name, "work")).mkdir()
        (own := Path(name, "own.sepset.json")).write_text(document, encoding="utf-8")
        for place, text in enumerate(files):
            (folder / str(place)).write_text(text, encoding="utf-8")
        arguments = ["mark", str(own), str(folder), "-o", str(Path(name, "marks.csv"))]
        print(f"{title}: {best_seconds(partial(main, arguments))[0]:.1f} s")
