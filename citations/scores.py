"""A table of scores that were made elsewhere, with a line for each record."""

import csv
import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, NamedTuple

from citations.errors import ReadError
from citations.fields import clean
from citations.readers.table import HEAD_ROWS
from citations.readers.text import numbered_lines, open_text

MOST_LINES = 200_000
MISSING = ("", "na", "n/a", "#n/a", "nan", "none", "null")


class Score(NamedTuple):
    line: int
    key: str
    value: float


def read_scores(file: IO[bytes], keys: Sequence[str]) -> tuple[str, list[Score]]:
    """The first of `keys` that the table has as a column, and the lines that hold a score."""
    lines = numbered_lines(open_text(file))
    header_line, separator, names = _find_header(islice(lines, HEAD_ROWS), keys)
    key = next(key for key in keys if key in names)
    rows = csv.reader((line for _, line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        scores = list(_scores(((header_line + rows.line_num, row) for row in rows), names, key, separator))
    except csv.Error as error:
        raise ReadError(f"line {header_line + rows.line_num} is not valid CSV ({error}).") from error
    if not scores:
        raise ReadError("it holds no score.")
    return key, scores


def _find_header(lines: Iterator[tuple[int, str]], keys: Sequence[str]) -> tuple[int, str, list[str]]:
    """Its line, its separator and its names. A title or empty rows may stand above it."""
    for number, line in lines:
        separator = max(",;\t|", key=line.count)
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        names = [name.strip().lower() for name in cells]
        if names.count("score") == 1 and any(key in names for key in keys):
            return number, separator, names
    raise ReadError(f"it must be CSV whose header names one column score, and another {' or '.join(keys)}.")


def _scores(
    rows: Iterator[tuple[int, list[str]]], names: list[str], key: str, separator: str
) -> Iterator[Score]:
    for count, (line, row) in enumerate(rows, 1):
        if count > MOST_LINES:
            raise ReadError(f"it has more than {MOST_LINES:,} lines.")
        if any(row[len(names) :]):
            raise ReadError(f"line {line} has more cells than the header. Write decimals with a point.")
        cells = dict(zip(names, map(str.strip, row), strict=False))
        if (text := cells.get("score", "")).lower() in MISSING:
            continue
        try:
            value = float(text if separator == "," else text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise ReadError(f"line {line} has the score “{clean(text[:40])}”. Write a number, such as 0.8.")
        yield Score(line, cells.get(key, ""), value)
