"""A record reduced to what identifies a publication, spelled alike whichever database it came from."""

import re
import zlib
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

from citations.duplicates.places import has_article_number, journal_and_volume, pages, plain_issue
from citations.duplicates.spelling import fold, squeeze, without_accents, words
from citations.record import Record
from citations.registrations import registrations


class Fingerprint(NamedTuple):
    """An empty string or 0 means unknown. Sorting brings likely duplicates together."""

    title: str  # letters and digits only
    authors: str  # the first few family names
    year: int
    volume: str
    first_page: int
    last_page: int
    other_first_page: int  # where a spreadsheet left two readings of the pages
    has_article_number: bool  # in place of pages
    issue: str
    journal: str  # its significant words
    doi: str
    pmid: str
    abstract: str  # its opening, as letters and digits
    numbers: str  # and lone letters in the title, which tell part 1 from part 2 and hepatitis B from C
    is_notice: bool  # an erratum, comment or reply, which borrows the title of its paper
    is_meeting_abstract: bool
    registrations: tuple[str, ...]  # numbers in trial registers
    byline: str  # the first authors as the file gives them, for when the family names disagree
    digest: int  # of its whole text
    file: int  # tells its file, sheet or member of an archive from others
    exported_as: str  # its id in the Citesift review that wrote the file

    @property
    def description(self) -> tuple[object, ...]:
        """What it says of the publication, however it was written down."""
        return self[: self._fields.index("registrations")]

    @property
    def page_count(self) -> int:
        return self.last_page - self.first_page + 1 if self.last_page else 0


_COMMON = [*map(Fingerprint._fields.index, ("volume", "issue", "journal", "numbers"))]
_TITLE_CHARS = 300
_ABSTRACT_CHARS = 120
_MOST_NAMES = 6
_BYLINE_CHARS = 160

_POSITION = re.compile(r"(?:record \d+, )?(?:line|row|record) \d+$")
# What indexers append: [Review] [45 refs] [German] [Erratum appears in ...]
_TITLE_REMARK = re.compile(
    r"\[(?<!^\[)(?:(?:\d+ refs|references|review|abstract|letter)\]"
    r"|(?:article )?(?:in )?[a-z]+(?:ese|ish|an|ch|ic|ew)\]"
    r"|(?:erratum|retraction|republished) (?:appears )?in .*)"
)
_NO_TITLE = re.compile(r"#name\?|\W*(?:not available|no title(?: available)?|untitled|unknown)\W*")
_NOTICE_START = re.compile(
    r"\W*(?:author |publisher |editorial )?(?:errat|corrigend|addendum|re:|reply|in reply"
    r"|correction(?::| to| for)|retraction(?::| note| notice)|comment(?:s|ary)?(?::| on| to)"
    r"|response to (?:letter|comment|the letter|[\"'“‘])|letter (?:by|to|regarding))"
)
_NOTICE_END = re.compile(
    r"(?:reply|authors?\W*s?\W*response|[-:.] (?:response|comment(?:ary)?|correction|erratum))\W*$"
)
_CORRECTED_PAGE = re.compile(r"\(vol\.? \d+,? p")  # how Web of Science titles an erratum
_NUMBER = re.compile(r"\d+|\b(?:[ivx]{1,4}|(?<=\w )[a-z])\b")
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii"
_ROMAN = {numeral: str(value) for value, numeral in enumerate(_NUMERALS.split(), 1)}
# Names may run together: "Adeli K.Lewis G. F.", "MartinS.J.MorrisR.G.M."
_NAME = re.compile(r"[A-Z]?[^\W\d_A-Z]{2,}|[A-Z][a-z]|[A-Z]{4,}")
_NOT_NAMES = re.compile(
    "anon(?:ymous)?|unknown|no|authors(?:hip)?|indicated|listed|et|al|and|jr|null|v[ao]n|de[nr]?"
)
_MEETING = re.compile(r"\. ?conference|(?:conference|meeting|congress) abstract")
_HEADING = re.compile(
    r"^(?:abstract|background|objectives?|purpose|aims?|introduction|rationale|context|and|unlabelled)+"
)


def fingerprint(record: Record, file: str = "") -> Fingerprint:
    title = _title(record)
    journal, volume = journal_and_volume(record)
    first_page, last_page, other_first_page = pages(record)
    kinds = " ".join([record.journal, *record.extra.get("M3", ()), *record.extra.get("PT", ())]).lower()
    return Fingerprint(
        title=squeeze(title)[:_TITLE_CHARS],
        authors=_family_names(record.authors),
        year=record.year or 0,
        volume=intern(volume),
        first_page=first_page,
        last_page=last_page,
        other_first_page=other_first_page,
        has_article_number=has_article_number(record),
        issue=intern(plain_issue(record)),
        journal=intern(journal),
        doi=record.doi or "",
        pmid=record.pmid or "",
        abstract=_HEADING.sub("", squeeze(fold(record.abstract[: 2 * _ABSTRACT_CHARS])))[:_ABSTRACT_CHARS],
        numbers=intern("".join(f" {_ROMAN.get(number, number)} " for number in _NUMBER.findall(title))),
        is_notice=bool(
            _NOTICE_START.match(title) or _NOTICE_END.search(title[-30:]) or _CORRECTED_PAGE.search(title)
        ),
        is_meeting_abstract=record.kind == "ABST" or bool(_MEETING.search(kinds)),
        registrations=registrations(record),
        byline=";".join(record.authors[:_MOST_NAMES])[:_BYLINE_CHARS],
        digest=_digest(record.title, record.abstract, record.url, *record.authors),
        file=_file_key(file, _POSITION.sub("", record.place)),
        exported_as=record.marks.get("exported_as", ""),
    )


@lru_cache(maxsize=64)  # so that a file's records share one number in memory
def _file_key(name: str, part: str) -> int:
    return _digest(name, part)


def _digest(*texts: str) -> int:
    """The same in every process, unlike `hash`."""
    return zlib.crc32("\0".join(texts).encode(errors="replace"))


def restored(values: tuple[Any, ...]) -> Fingerprint:
    """From its plain values. Texts that many records have in common are held once."""
    shared = list(values)
    for index in _COMMON:
        shared[index] = intern(values[index])
    return Fingerprint(*shared)


def _title(record: Record) -> str:
    title = _TITLE_REMARK.sub("", fold(record.title[: 2 * _TITLE_CHARS]))
    return "" if _NO_TITLE.fullmatch(title) else title


def name_words(byline: str) -> list[str]:
    """Family and given names alike, without initials."""
    found = words(fold(" ".join(_NAME.findall(without_accents(byline)))))
    return [name for name in found if not _NOT_NAMES.fullmatch(name)]


def _family_names(authors: list[str]) -> str:
    names: list[str] = []
    for author in authors[:_MOST_NAMES]:
        family = without_accents(author[:120].partition(",")[0])
        found = words(fold(" ".join(_NAME.findall(family)))) or words(fold(family))[:1]
        names += (name for name in found if not _NOT_NAMES.fullmatch(name))
    return " ".join(names[:_MOST_NAMES])
