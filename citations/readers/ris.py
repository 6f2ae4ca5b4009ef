import re
from collections.abc import Iterator
from typing import TextIO

from citations.readers.entry import Entry, build
from citations.readers.tagged import Draft, Syntax, read_tags

_TAG = re.compile(r"([A-Z][A-Z0-9]|DOI|PMID|PMCID|ISSN|ISBN)  -(?:\s+|$)(.*)")
# As word processors and hand edits leave it: other spacing, indented, in lower case.
_LOOSE_TAG = re.compile(r"\s*([A-Za-z][A-Za-z0-9])\s+[-–]\s*(.*)")
_CORE_TAGS = {"TI", "T1", "AB", "N2", "AU", "PY", "DO"}
_NEXT_RECORD = re.compile(r"ER  - *(TY  - .*)")
_LIST_TAGS = {"AU", "A1", "A2", "AD", "KW", "SN", "UR", "L1", "L2", "L4"}


def read_ris(text: TextIO) -> Iterator[Entry]:
    syntax = Syntax(_Parser(), start="TY", end="ER", titles=("TI", "T1"), is_next_value=_is_next_value)
    for tags, place in read_tags(text, syntax):
        yield build(tags, place)


class _Parser:
    """Takes "CI - 1.2 to 3.4" for a tag only in a record that spaces its tags so."""

    def __init__(self) -> None:
        self.loose = False

    def __call__(self, line: str, draft: Draft) -> tuple[str, str] | None:
        if joined := _NEXT_RECORD.fullmatch(line):  # two files joined without a line end
            line = joined[1]
        exact = _TAG.fullmatch(line)
        found = exact or _LOOSE_TAG.fullmatch(line)
        if not found:
            return None
        tag, value = found[1].upper(), found[2]
        if tag == "ER":
            # With words after it, this is an abstract about oestrogen receptors.
            return None if any(map(str.isalpha, value)) else (tag, value)
        if tag == "TY" or not draft.fields:
            self.loose = not exact
        is_missing_core = found[1] in _CORE_TAGS and tag not in draft.first_at
        return (tag, value) if exact or self.loose or is_missing_core else None


def _is_next_value(tag: str, line: str) -> bool:
    return tag in _LIST_TAGS and not line[0].isspace()
