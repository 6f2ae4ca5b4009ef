"""Where a publication appeared: journal, volume, issue and pages, freed of each database's habits."""

import re
from functools import lru_cache

from citations.duplicates.spelling import fold, words
from citations.record import Record

# Ovid puts the whole citation where the journal belongs: "Synapse.68 (8) ()(pp 363-368) 2014."
_OVID_CITATION = re.compile(r"[. ](\d+)[^.(]{0,12}(?=\(.*(?:\(pp |pagination\)))|\. ?\(|\. ?Conference")
_JOURNAL_REMARK = re.compile(r"\s[=/]\s.*|:\s.*|\(.*?\)|\[.*?\]")
_SMALL_WORDS = re.compile(r"\b(?:the|of|and|for|in|on|de|di|la|et|y|und|fur|der|suppl|supplements?)\b")
_DIGITS = re.compile(r"[0-9]{1,9}")
_PLAIN_RANGE = re.compile(r"[0-9]+(?:-[0-9]+)?")
_LAST_PAGE_ONLY = re.compile(r"[A-Za-z]+-[0-9]+")  # Ovid writes S15-S25 as "Suppl-25"
_ARTICLE_NUMBER = re.compile(r"[a-z]{1,4}[0-9]{4,}|[0-9]{6,}")
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}


def journal_and_volume(record: Record) -> tuple[str, str]:
    name, volume = record.journal[:300], _first_number(record.volume)
    if ")" in record.volume and "(" not in record.volume:  # the end of "(Suppl. 1)", cut off
        volume = ""
    if citation := _OVID_CITATION.search(name):
        name, volume = name[: citation.start()], volume or citation[1] or ""
    # Online journals have the year for a volume in one database and a number in the next.
    return _journal_words(name), "" if volume == str(record.year) else volume


@lru_cache(maxsize=2**14)
def _journal_words(name: str) -> str:
    return " ".join(words(_SMALL_WORDS.sub("", fold(_JOURNAL_REMARK.sub("", name.replace("'", ""))))))


def _first_number(text: str) -> str:
    found = _DIGITS.search(text)
    return str(int(found[0])) if found else ""


def plain_issue(record: Record) -> str:
    """A regular issue's number. Supplements are numbered too differently to compare."""
    if date := _as_date(record.issue):
        return str(min(date))
    return _first_number(record.issue) if _PLAIN_RANGE.fullmatch(record.issue) else ""


def pages(record: Record) -> tuple[int, int, int]:
    """The first page, the last, and another possible first; 0 for unknown."""
    if date := _as_date(record.pages):
        # "13-Aug" was 8-13, or MEDLINE's 13-8.
        return date[0], _last_page(*date), date[1] if date[1] < date[0] else 0
    if _LAST_PAGE_ONLY.fullmatch(record.pages):
        return 0, 0, 0
    numbers = [*map(int, _DIGITS.findall(record.pages[:60]))]
    is_range = len(numbers) > 1 and _PLAIN_RANGE.fullmatch(record.pages)
    if not numbers or (numbers[0] == record.year and not is_range):  # a date in the wrong field
        return 0, 0, 0
    return numbers[0], _last_page(*numbers[:2]) if len(numbers) > 1 else 0, 0


def has_article_number(record: Record) -> bool:
    return bool(_ARTICLE_NUMBER.fullmatch(record.pages))


def _as_date(text: str) -> tuple[int, int] | None:
    """The numbers of a range that a spreadsheet took for a date: 6-10 as "06-Oct", 11-17 as "Nov-17"."""
    first, _, second = text.lower().partition("-")
    if first in _MONTHS and _DIGITS.fullmatch(second):
        return _MONTHS[first], int(second)
    if second in _MONTHS and _DIGITS.fullmatch(first):
        return int(first), _MONTHS[second]
    return None


def _last_page(first: int, last: int) -> int:
    if 0 < last < first:  # MEDLINE writes 1715-22
        last = int(str(first)[: -len(str(last))] + str(last))
    return last if last >= first else 0
