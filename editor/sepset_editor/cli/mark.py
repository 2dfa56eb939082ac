"""Mark many logs or returned handouts, and write a table for a spreadsheet.

examples:
  sepset mark homework.sepset.json returned/*.json -o marks.csv
  sepset mark tree.sepset.json logs --root x1
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from sepset import SepsetError
from sepset.formats.files import contents
from sepset.passing.slices import finished
from sepset_editor.cli import arguments as shared
from sepset_editor.cli.replay import add_log_options, logged_run
from sepset_editor.cli.terminal import print_json, print_table, progress_line


def configure(parser: ArgumentParser) -> None:
    shared.add_file(parser)
    add = parser.add_argument
    add("work", metavar="WORK", type=Path, nargs="+", help="logs, handouts, or folders of them")
    add("-o", dest="output", metavar="CSV", type=Path, help="write the table to this file")
    shared.add_json(parser)
    add_log_options(parser)


def run(arguments: Namespace) -> int:
    from sepset.coursework.marks import HEADINGS, Submission, marking

    document = shared.opened(arguments)
    model = shared.observed(document.model, arguments)
    paths = [path for given in arguments.work for path in _files_of(given)]
    output: Path | None = arguments.output
    if output and output.resolve() in map(Path.resolve, [*paths, Path(arguments.file)]):
        raise SepsetError(f"{output} is one of the files that are read. Write the table elsewhere.")
    files = [Submission(str(path), partial(contents, path)) for path in paths]
    with progress_line("Marking") as show:
        work = marking(replace(document, model=model), files, *logged_run(model, arguments))
        sheet = finished(work, lambda done: show(f"Marking {done:,} of {len(files):,}", None))
    if output:
        output.write_text(sheet.as_csv(), encoding="utf-8", newline="")
    if arguments.json:
        headings, *rows = sheet.table()
        print_json([dict(zip(headings, row, strict=True)) for row in rows])
    elif not output:
        cells = [row[: len(HEADINGS)] for row in sheet.texts()[1:]]
        print_table(HEADINGS, cells, numbers=range(2, 8))
    return int(any(row.grades is None for row in sheet.marked))


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    found = [path / file for file in files if not any(part[0] == "." for part in file.parts)]
    if not found:
        raise SepsetError(f"The folder {path} has no files.")
    return found
