"""A record reduced to what identifies a publication, spelled alike whichever database it came from."""

import html
import re
import string
import sys
import unicodedata
from typing import NamedTuple

from citations.record import Record


class Fingerprint(NamedTuple):
    """An empty string or 0 means unknown."""

    title: str  # letters and digits only
    authors: str  # the first few family names
    year: int
    journal: str  # its significant words
    volume: str
    issue: str
    first_page: int
    last_page: int
    doi: str
    pmid: str
    abstract: str  # its opening, as letters and digits
    numbers: str  # in the title, where they tell part 1 from part 2
    is_notice: bool  # an erratum, comment or reply, which borrows the title of its paper
    is_meeting_abstract: bool


_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega"
_SPELLED = {ord("α") + index: name for index, name in enumerate(_GREEK.split())} | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = (string.punctuation + string.whitespace).encode()
_WORD = re.compile(r"[^\W_]+")
_MARKUP = re.compile(r"</?[a-zA-Z]{1,10}>")
# What indexers append: [Review] [45 refs] [German] (Structured abstract)
_TITLE_REMARK = re.compile(
    r"(?<=\S)[ .]*(?:\[(?:\d+ refs|references|review|abstract|letter|(?:article )?(?:in )?[a-z]+(?:ese|ish|an|ch|ic|ew))\]\.?)"
)
_NOTICE = re.compile(
    r"^\W*(?:author |publisher )?(?:errat|corrigend|correction(?::| to| for)|retract(?:ion|ed)(?::| of| note| notice)|addendum"
    r"|comment(?:s|ary)?(?::| on| to)|re:|reply|in reply|response to (?:letter|comment|the letter|[\"'“‘])|letter (?:by|to|regarding)|editorial comment)"
    r"|\(vol\.? \d+,? p|\b(?:reply|authors?'?s?'? (?:reply|response)|[-:] (?:response|comment|commentary|correction|erratum))\W*$"
)
_NUMBER = re.compile(r"\d+|\b[ivx]{1,4}\b")
_ROMAN = {
    numeral: str(value) for value, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)
}
_RUN_TOGETHER = re.compile(r"(?<=[a-z])(?=[A-Z])")
_INITIALS = re.compile(r"\b[A-Z]{1,3}\b")
_NOT_NAMES = {
    "anonymous",
    "anon",
    "unknown",
    "no",
    "authors",
    "authorship",
    "indicated",
    "listed",
    "et",
    "al",
    "and",
    "jr",
    "null",
    "van",
    "von",
    "der",
    "den",
    "de",
}
_MOST_NAMES = 6
# Ovid puts the whole citation where the journal belongs: "Synapse.68 (8) ()(pp 363-368) 2014."
_OVID_CITATION = re.compile(r"\. ?(\d+)[^.(]{0,12} ?\(.*\(pp|\. ?\(|\. ?Conference")
_JOURNAL_REMARK = re.compile(r"\s[:=/]\s.*|:\s.*|\(.*?\)|\[.*?\]")
_SMALL_WORDS = {
    "the",
    "of",
    "and",
    "for",
    "in",
    "on",
    "de",
    "la",
    "et",
    "und",
    "fur",
    "der",
    "amp",
    "di",
    "y",
}
_MEETING = re.compile(r"conference[: ]|conference$|meeting abstract|congress abstract", re.I)
_DIGITS = re.compile(r"[0-9]{1,9}")
# Spreadsheets turn the pages 6-10 into "06-Oct", and 11-17 into "Nov-17".
_MONTHS = {
    name: str(number)
    for number, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)
}
_MONTH = re.compile("|".join(_MONTHS))
_HEADING = re.compile(
    r"^(?:abstract|background|objectives?|purpose|aims?|introduction|rationale|context|and|unlabelled)+"
)
_TITLE_CHARS = 300
_ABSTRACT_CHARS = 120


def fingerprint(record: Record) -> Fingerprint:
    title = _TITLE_REMARK.sub("", _fold(record.title[: 2 * _TITLE_CHARS]))
    journal, volume = _journal_and_volume(record)
    first_page, last_page = _pages(record)
    kinds = " ".join([record.journal, *record.extra.get("M3", ())])
    return Fingerprint(
        title=_squeeze(title)[:_TITLE_CHARS],
        authors=_family_names(record.authors),
        year=record.year or 0,
        journal=sys.intern(journal),
        volume=sys.intern(volume),
        issue=sys.intern(_first_number(record.issue)),
        first_page=first_page,
        last_page=last_page,
        doi=record.doi or "",
        pmid=record.pmid or "",
        abstract=_HEADING.sub("", _squeeze(_fold(record.abstract[: 2 * _ABSTRACT_CHARS])))[:_ABSTRACT_CHARS],
        numbers=sys.intern(" ".join(_ROMAN.get(number, number) for number in _NUMBER.findall(title))),
        is_notice=bool(_NOTICE.search(title)),
        is_meeting_abstract=record.kind == "ABST" or bool(_MEETING.search(kinds)),
    )


def _without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def _fold(text: str) -> str:
    if "&" in text:
        text = html.unescape(text).replace("&", " and ")
    if "<" in text:
        text = _MARKUP.sub("", text)
    return text.lower() if text.isascii() else _without_accents(text).casefold().translate(_SPELLED)


def _squeeze(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _PUNCTUATION).decode()
    return "".join(_WORD.findall(text))


def _family_names(authors: list[str]) -> str:
    names: list[str] = []
    for author in authors[:_MOST_NAMES]:
        family = _RUN_TOGETHER.sub(" ", _without_accents(author[:120].partition(",")[0]))
        words = _WORD.findall(_fold(_INITIALS.sub("", family))) or _WORD.findall(_fold(family))[:1]
        names += (word for word in words if len(word) > 1 and word not in _NOT_NAMES)
    return " ".join(names[:_MOST_NAMES])


def _journal_and_volume(record: Record) -> tuple[str, str]:
    name, volume = record.journal[:300], _first_number(record.volume)
    if citation := _OVID_CITATION.search(name):
        name, volume = name[: citation.start()], volume or citation[1] or ""
    words = _WORD.findall(_fold(_JOURNAL_REMARK.sub("", name)))
    return " ".join(word for word in words if word not in _SMALL_WORDS), volume


def _first_number(text: str) -> str:
    numbers = _numbers(text)
    return str(numbers[0]) if numbers else ""


def _numbers(text: str) -> list[int]:
    text = text[:60].lower()
    if len(text) == len("06-oct") and _MONTH.search(text):
        return sorted(map(int, _DIGITS.findall(_MONTH.sub(lambda month: _MONTHS[month[0]], text))))
    return [*map(int, _DIGITS.findall(text))]


def _pages(record: Record) -> tuple[int, int]:
    numbers = _numbers(record.pages)
    if not numbers or numbers == [record.year]:
        return 0, 0
    first, last = numbers[0], numbers[1] if len(numbers) > 1 else 0
    if 0 < last < first:  # MEDLINE writes 1715-22
        last = int(str(first)[: -len(str(last))] + str(last))
    return first, last if last >= first else 0
