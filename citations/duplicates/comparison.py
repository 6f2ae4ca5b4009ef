"""Whether two records are one publication."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from citations.duplicates.fingerprints import Fingerprint

Agreement = bool | None  # None where a record does not say


class Likeness(IntEnum):
    OTHER = 0
    RELATED = 1
    CLOSE = 2
    SAME = 3


class Judgement(NamedTuple):
    is_sure: bool
    strength: int
    reason: str


_DISTINCTIVE_TITLE = 30


def judge(a: Fingerprint, b: Fingerprint) -> Judgement | None:
    title = _titles(a.title, b.title)
    identifier = _equal(a.pmid, b.pmid) or _equal(a.doi, b.doi)
    page = _pages(a, b)
    if not (title or identifier or page or _equal(a.abstract, b.abstract)):
        return None
    authors = _authors(a.authors, b.authors)
    journal = _journals(a.journal, b.journal)
    volume = _equal(a.volume, b.volume)
    year = _equal(a.year, b.year)
    abstract = _abstracts(a.abstract, b.abstract)
    against = objections(a, b)
    distinctive = min(len(a.title), len(b.title)) >= _DISTINCTIVE_TITLE
    located = page and (volume or (journal and year))
    whole_range = located and a.last_page == b.last_page > a.first_page + 1
    strength = title + sum(map(bool, (identifier, page, authors, journal, volume, year, abstract)))
    if not against:
        if title == Likeness.SAME:
            sure = (
                (located and (authors or distinctive or journal))
                or (identifier and (authors or distinctive))
                or (distinctive and authors and year and (journal or (abstract and page)))
                or (distinctive and authors and journal and abstract)
                or (distinctive and a == b)
            )
        elif title == Likeness.CLOSE:
            sure = authors and (located or (identifier and abstract))
        else:
            sure = authors and (
                (whole_range and (journal or abstract or identifier))
                or (located and abstract and title)
                or (_equal(a.pmid, b.pmid))
            )
        if sure:
            return Judgement(True, strength, "")
    if a.year and b.year and abs(a.year - b.year) > 1 and not (identifier or located):
        return None
    if (
        title >= Likeness.CLOSE
        and (
            identifier or located or (authors is not False and (distinctive or authors) and len(against) < 2)
        )
    ) or (authors and (identifier or located) and (title or whole_range)):
        return Judgement(False, strength, ", ".join(against))
    return None


def objections(a: Fingerprint, b: Fingerprint) -> list[str]:
    page, volume = _pages(a, b), _equal(a.volume, b.volume)
    identifier = _equal(a.pmid, b.pmid) or _equal(a.doi, b.doi)
    located = page and volume
    found = {
        "PubMed IDs": _equal(a.pmid, b.pmid) is False,
        "DOIs": _equal(a.doi, b.doi) is False and not located,
        "authors": _authors(a.authors, b.authors) is False,
        "years": a.year and b.year and abs(a.year - b.year) > 1,
        "journals": _journals(a.journal, b.journal) is False and not (located or identifier),
        "volumes": volume is False and not (identifier and page),
        "pages": page is False and not identifier,
        "numbers": a.numbers and b.numbers and a.numbers != b.numbers and a.title != b.title and not located,
        "notice": a.is_notice != b.is_notice,
        "meeting": a.is_meeting_abstract != b.is_meeting_abstract and not (page or volume or identifier),
    }
    return [name for name, differs in found.items() if differs]


def _equal(a: object, b: object) -> Agreement:
    return a == b if a and b else None


def _titles(a: str, b: str) -> Likeness:
    if not a or not b:
        return Likeness.OTHER
    similarity = fuzz.ratio(a, b)
    if similarity >= 97:
        return Likeness.SAME
    shorter, longer = sorted((a, b), key=len)
    if similarity >= 90 or (len(shorter) >= 20 and (longer.startswith(shorter) or longer.endswith(shorter))):
        return Likeness.CLOSE
    return Likeness.RELATED if similarity >= 65 else Likeness.OTHER


def _abstracts(a: str, b: str) -> Agreement:
    if min(len(a), len(b)) < 80:
        return None
    return fuzz.ratio(a, b) >= 85


def _pages(a: Fingerprint, b: Fingerprint) -> Agreement:
    return _equal(a.first_page, b.first_page)


def _authors(a: str, b: str) -> Agreement:
    if not a or not b:
        return None
    if a == b:
        return True
    fewer, more = sorted((a.split(), b.split()), key=len)
    shared = sum(any(fuzz.ratio(name, other) >= 80 for other in more) for name in fewer)
    return 2 * shared > len(fewer) or fuzz.ratio(a, b) >= 80


@lru_cache(maxsize=2**16)
def _journals(a: str, b: str) -> Agreement:
    if not a or not b:
        return None
    return a == b or _abbreviates(a.split(), b.split()) or _abbreviates(b.split(), a.split())


def _abbreviates(short: list[str], long: list[str]) -> bool:
    if short[0] == "".join(word[0] for word in long):
        return True
    return len(short) <= len(long) and (len(short) > 1 or len(long) == 1) and all(map(_shortens, short, long))


def _shortens(short: str, long: str) -> bool:
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)
