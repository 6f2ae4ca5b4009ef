"""CSV and its kin as rows, in such a way that a stray quotation mark spoils one row at most."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from citations import limits
from citations.errors import ReadError
from citations.formulas import unguard
from citations.readers.entry import Entry
from citations.readers.layouts import Tables
from citations.readers.rows import Row
from citations.readers.table import HEAD_ROWS, header_score, read_table, too_wide
from citations.readers.text import numbered_lines
from citations.record import Skipped

_SEPARATORS = "\t,;|"
_HEAD_CHARS = 2**20  # of one line; a header is shorter
_MOST_LINES_IN_A_ROW = 5_000
_MOST_LINES_TO_MEND = 30
_LONGEST_MENDED_CELL = 50_000
# Mending reads text again. It may read this much, and then so many times the text that has been read once.
_ALWAYS_READ_AGAIN = 20_000_000
_MOST_READINGS = 50
_LINE_COST = 50  # in characters

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))


def read_delimited(text: TextIO, tables: Tables) -> Iterator[Entry]:
    filled = (line[:_HEAD_CHARS] for _, line in numbered_lines(text) if line.strip())
    separator, width = _layout(list(islice(filled, HEAD_ROWS)))
    text.seek(0)
    return read_table(_Rows(numbered_lines(text), separator, width), tables)


def best_header(lines: list[str]) -> tuple[int, str, int]:
    """The score, separator and width of the line that names the most fields."""
    best = (0, "", 0)
    for line in lines:
        for separator in [separator for separator in _SEPARATORS if separator in line] or ["\t"]:
            cells = _cells(line, separator)
            if (score := header_score(cells)) > best[0]:
                best = (score, separator, len(cells))
        if best[0] > 3:
            break
    return best


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return cells[: limits.MAX_COLUMNS]


def _layout(lines: list[str]) -> tuple[str, int]:
    """The separator and the number of columns: the header's, or else those that most lines agree on."""
    score, separator, width = best_header(lines)
    if score:
        return separator, width
    widths = Counter((separator, len(_cells(line, separator))) for separator in _SEPARATORS for line in lines)
    agreed = (layout for layout, count in widths.most_common() if layout[1] > 1 and 3 * count > len(lines))
    return next(agreed, ("\t", 1))


class _Rows:
    def __init__(self, lines: Iterator[tuple[int, str]], separator: str, width: int) -> None:
        self.lines, self.separator, self.width = lines, separator, width
        self.returned: deque[tuple[int, str]] = deque()
        self.taken: list[tuple[int, str]] = []  # the lines of the current row
        self.allowance = _ALWAYS_READ_AGAIN
        self.last_row = 1  # the line on which it began
        # Not "cough, fever", "1,000" or the tab that indents a paragraph.
        self.bare_separator = re.compile(rf"(?<!\n){re.escape(separator)}(?![ \n]|(?<=\d.)\d{{1,3}}[ %).])")
        end = rf"(?={re.escape(separator)}|\Z)"
        proper, bare = rf' *"((?:[^"]++|"")*+)" *{end}', rf"([^{re.escape(separator)}]*)"
        # A quotation mark is either plain text, or wraps a cell in which other such marks were not doubled.
        self.cell_patterns = [
            re.compile(f"{proper}|{bare}"),
            re.compile(rf'{proper}| *"(.{{0,{_LONGEST_MENDED_CELL}}}?)"{end}|{bare}', re.S),
            re.compile(rf'{proper}| *"([^"]*?)(?={re.escape(separator)}")|{bare}'),
        ]

    def __iter__(self) -> Iterator[Row | Skipped]:
        while True:
            self.taken = []
            cells = self._parse_strictly()
            if not self.taken:
                return
            self.last_row = self.taken[0][0]
            place = f"line {self.last_row}"
            if cells and len(cells) > limits.MAX_COLUMNS:
                raise too_wide()
            if cells is None or not self._is_sound(cells):
                cells = self._mend()
            if cells is None:
                reason = (
                    f"It does not fit the {self.width} columns: look for a stray quotation mark or separator."
                )
                if len(self.taken) > 1:
                    place = f"lines {self.last_row} to {self.taken[-1][0]}"
                yield Skipped(place, reason)
            elif cells != ["```"]:  # the end of a table that was pasted from Markdown
                yield Row(place, [unguard(cell) for cell in cells])

    def _take(self) -> Iterator[str]:
        size = 0
        while len(self.taken) < _MOST_LINES_IN_A_ROW and size < limits.MAX_RECORD_CHARS:
            if self.returned:
                self._read_again(len(self.returned[0][1]) + _LINE_COST)
                line = self.returned.popleft()
            elif fresh := next(self.lines, None):
                line = fresh
                self.allowance += _MOST_READINGS * len(line[1])
            else:
                return
            self.taken.append(line)
            size += len(line[1])
            yield line[1]

    def _read_again(self, characters: int) -> None:
        self.allowance -= characters
        if self.allowance < 0:
            raise ReadError(
                f"it has too many stray quotation marks to tell its rows apart, near line {self.last_row}. "
                "Open it in a spreadsheet and save it again."
            )

    def _keep(self, count: int) -> None:
        self.returned.extendleft(reversed(self.taken[count:]))
        del self.taken[count:]

    def _parse_strictly(self) -> list[str] | None:
        reader = csv.reader(self._take(), delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            return next(reader, None)
        except csv.Error:
            return None

    def _is_sound(self, cells: list[str]) -> bool:
        if len(self.taken) > 1 and self._swallows_rows(cells):
            return False
        # In a table of two columns, Embase's fields by row run on to the right.
        return not any(map(str.strip, cells[self.width :])) or (cells[0].isupper() and self.width == 2)

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether a quoted cell of several lines is better explained as whole rows."""
        lines = [line for _, line in self.taken if line.strip()]
        if self.width == 1:
            return False
        if len(cells) != self.width:
            return all(self._split_to_width(line) for line in lines[1:])
        # The row is valid as it stands, so only separators that prose would not hold speak against it.
        inside = sum(len(self.bare_separator.findall(cell)) for cell in cells if "\n" in cell)
        if 2 * inside < (self.width - 1) * (len(lines) - 1):
            return False
        return bool(self._split_to_width(lines[0]) and self._split_to_width(lines[-1]))

    def _mend(self) -> list[str] | None:
        """The row that begins on the first line taken. Lines that are no part of it are returned."""
        whole = len(self.taken)
        self._keep(1)
        text = self.taken[0][1]
        if cells := self._split_to_width(text):
            return cells
        for line in islice(self._take(), _MOST_LINES_TO_MEND) if '"' in text else ():
            if self._split_to_width(line):
                whole = min(whole, len(self.taken) - 1)
                break
            text += line
            if cells := self._split_to_width(text, self.cell_patterns[1:2]):
                return cells
        self._keep(whole if whole <= len(self.taken) else 1)
        return None

    def _split_to_width(self, text: str, patterns: list[re.Pattern[str]] | None = None) -> list[str] | None:
        text = text.removesuffix("\n")
        for pattern in patterns or self.cell_patterns:
            cells: list[str] = []
            position = 0
            while (
                position <= len(text)
                and len(cells) <= 2 * self.width
                and (cell := pattern.match(text, position))
            ):
                value = cell[cell.lastindex or 0]
                cells.append(value if cell.lastindex == pattern.groups else value.replace('""', '"'))
                if cell.lastindex == pattern.groups and value.lstrip(" ").startswith('"'):
                    self._read_again(min(len(text) - position, _LONGEST_MENDED_CELL))  # in search of its end
                position = cell.end() + 1
            if len(cells) >= self.width and not any(cells[self.width :]):
                return cells
        return None
