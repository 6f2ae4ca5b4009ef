"""CSV and xlsx in which no cell runs as a formula."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from citations.fields import printable
from citations.formulas import guard

_SHEET_ROWS = 2**20 - 1  # Excel's limit, less the header
_CELL_CHARS = 32_767
_CUT = " [cut: too long for Excel]"
_BLOCK = 2**16


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    buffer = io.StringIO()
    buffer.write("\ufeff")  # or Excel takes UTF-8 for its local code page
    writer = csv.writer(buffer)
    for row in chain([header], rows):
        writer.writerow(cell if isinstance(cell, int | float) else guard(_text(cell)) for cell in row)
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """A workbook is a zip file, so it is built on disk and sent once it is whole."""
    from xlsxwriter import Workbook

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.xlsx"
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True, "nan_inf_to_errors": True}
        with Workbook(path, options) as book:
            sheet = _add_sheet(book, header)
            for index, row in enumerate(rows):
                if index and index % _SHEET_ROWS == 0:
                    sheet = _add_sheet(book, header)
                _write_row(sheet, index % _SHEET_ROWS + 1, row)
        with path.open("rb") as file:
            yield from iter(lambda: file.read(_BLOCK), b"")


def _text(cell: object) -> str:
    return "" if cell is None else printable(str(cell))


def _add_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, index: int, row: Sequence[object]) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, int | float):
            sheet.write(index, column, cell)
        elif text := _text(cell):
            if text.endswith("</r>"):
                text += " "  # XlsxWriter would copy "<r>…</r>" into the sheet as markup
            if len(text) > _CELL_CHARS:
                text = text[: _CELL_CHARS - len(_CUT)] + _CUT
            sheet.write_string(index, column, text)
