"""A feature's table, for a spreadsheet, a paper or a browser."""

from sepset.text import write_real
from sepset.text.formulas import Formula, Words, name
from sepset.text.sheets import MARK_FOR_EXCEL, csv_lines, text_cell
from sepset_editor.widgets.exhibits import Listing, Quantity
from sepset_editor.widgets.worksheet import NumberGrid, WorkedBlock, remark

from .as_html import html_page
from .as_latex import latex_tabular
from .paper import Paper, PaperPart


def listing_csv(listing: Listing) -> str:
    """Numbers are in full. The notes follow a blank row."""
    notes = [[], *([note] for note in listing.notes)] if listing.notes else []
    rows = (map(_csv_cell, row) for row in (listing.head, *listing.rows, *notes))
    return MARK_FOR_EXCEL + csv_lines(rows)


def _csv_cell(cell: str | Quantity) -> str:
    return text_cell(cell) if isinstance(cell, str) else write_real(cell.value)


def listing_latex(listing: Listing) -> str:
    return latex_tabular(_grid(listing), listing.notes)


def listing_html(listing: Listing, title: str, document: str) -> str:
    blocks: list[WorkedBlock] = [_grid(listing), *map(remark, listing.notes)]
    return "".join(html_page(Paper(title, remark(document), [PaperPart("", None, blocks)])))


def _grid(listing: Listing) -> NumberGrid:
    """The columns before the first number name the rows."""
    columns = zip(*listing.rows, strict=True)
    numeric = (n for n, cells in enumerate(columns) if Quantity in map(type, cells))
    rows = [list(map(_cell, row)) for row in listing.rows]
    return NumberGrid(list(map(name, listing.head)), rows, next(numeric, len(listing.head)))


def _cell(cell: str | Quantity) -> Formula:
    if isinstance(cell, str):
        return name(cell)
    return Words(cell.text) if set(cell.text) - set("0123456789.,e+-−∞") else cell.text
