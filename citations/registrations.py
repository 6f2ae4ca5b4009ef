"""The numbers under which trials and reviews are registered: ClinicalTrials.gov, WHO's network, PROSPERO."""

import re
from string import ascii_uppercase, digits

from citations.record import Record

# Registers whose numbers are their prefix and then digits, perhaps in groups.
_PREFIXES = (
    "NCT ISRCTN ACTRN ChiCTR ITMCTR AMCTR DRKS CTRI UMIN KCT PACTR RPCEC SLCTR TCTR LBCTR JapicCTI JMA-IIA "
    "NL-OMON CRD"
)
_SHAPES = (
    *(rf"{prefix}[ :=#/-]{{0,2}}[0-9]{{4,16}}(?:/[0-9]{{2,6}}){{0,2}}" for prefix in _PREFIXES.split()),
    r"ChiCTR-[A-Z]{2,5}-[0-9]{8}",
    r"IRCT ?[0-9]{8,16}N[0-9]{1,4}",
    r"jRCT ?[a-z]?[0-9]{9,10}",
    r"RBR-[0-9a-z]{6,8}",
    r"NTR ?[0-9]{2,4}",
    r"NL[0-9]{3,5}",
    r"PER-[0-9]{3}-[0-9]{2}",
    r"20[0-9]{2}-[0-9]{6}-[0-9]{2}",  # EudraCT and CTIS, without the country or the application
)
_NUMBER = re.compile(f"(?:{'|'.join(_SHAPES)})(?![0-9])")
_IN_CAPITALS = re.compile(_NUMBER.pattern.upper())  # far quicker to search with than re.I
_CELL = re.compile(rf"(?:JPRN-|EUCTR|CTIS)?{_NUMBER.pattern}(?:-\w{{2,14}})?", re.I)
# Capitals as A and digits as 0. Looking for a number's outline in that is far quicker than the search itself.
_OUTLINE = bytes.maketrans(f"{ascii_uppercase}{digits}".encode(), b"A" * 26 + b"0" * 10)
_PREFIX_OUTLINE = re.compile(rb"AA(?:.{0,2}00|A-[0a-z]{6})")
_EUDRACT_OUTLINE = b"0000-000000-00"
_DIGITS = re.compile("[0-9]{2}")
_SHORTEST, _LONGEST = 5, 70
_FIELD_CHARS = 200
_TEXT_CHARS = 20_000
_MOST_NUMBERS = 20


def is_registration(text: str) -> bool:
    return _SHORTEST <= len(text) <= _LONGEST and bool(_CELL.fullmatch(text))


def registrations(record: Record) -> tuple[str, ...]:
    """The number that the record is filed under, or else all that it mentions, in one spelling.

    A register's entry often mentions its sister trials, so its text counts only where nothing else does.
    """
    filed = [record.url, *record.extra.get("AN", ())[:1], record.journal, *record.authors[:1]]
    filed += [record.volume, record.issue, record.pages]
    for field in filed:
        if (
            len(field) > 5
            and _DIGITS.search(field)
            and (found := _IN_CAPITALS.search(field[:_FIELD_CHARS].upper()))
        ):
            return (_spelled(found[0]),)
    others = (value for values in record.extra.values() for value in values)
    text = "\n".join([record.title, record.abstract, *record.notes, *record.keywords, *others])
    outline = text[:_TEXT_CHARS].encode(errors="replace").translate(_OUTLINE)
    if not (_EUDRACT_OUTLINE in outline or _PREFIX_OUTLINE.search(outline)):
        return ()
    return tuple(
        sorted({_spelled(number) for number in _NUMBER.findall(text, 0, _TEXT_CHARS)})[:_MOST_NUMBERS]
    )


def _spelled(number: str) -> str:
    return "".join(filter(str.isalnum, number)).upper()
