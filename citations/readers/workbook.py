"""The sheets of an Excel workbook, as tables."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import IO, Any

from citations.errors import ReadError
from citations.readers.entry import Entry
from citations.readers.parts import Part, read_parts
from citations.readers.table import Row, read_table

_MOST_ROWS = 2**20  # Excel's own limit


def read_workbook(
    file: IO[bytes], mapping: dict[str, int] | None, progress: Callable[[float], None]
) -> Iterator[Entry]:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    with _as_read_error():
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = book.worksheets
        parts = []
        for index, sheet in enumerate(sheets):
            rows = _rows(sheet, lambda share, done=index: progress((done + share) / len(sheets)))  # type: ignore[misc]
            parts.append(Part(f"sheet {sheet.title}", read_table(rows, mapping)))
        yield from read_parts(parts)


@contextmanager
def _as_read_error() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            yield
    except Exception as error:  # openpyxl documents no exception types, and raises a dozen
        raise ReadError("the workbook is damaged. Open it in Excel and save it again, or as CSV.") from error


def _rows(sheet: Any, progress: Callable[[float], None]) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    stated_rows = sheet.max_row or _MOST_ROWS
    sheet.reset_dimensions()  # some programs state too small a size, which would drop rows
    rows = sheet.iter_rows(values_only=True)
    for number in range(1, _MOST_ROWS + 2):
        with _as_read_error():
            values = next(rows, None)
        if values is None:
            return
        progress(min(number / stated_rows, 1))
        if values:
            yield Row(f"row {number}", [unescape(_text(value)) for value in values])
    raise ReadError(f"a sheet has more than Excel's {_MOST_ROWS:,} rows. Save the table as CSV.")


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.date().isoformat()
    return "" if value is None else str(value)
