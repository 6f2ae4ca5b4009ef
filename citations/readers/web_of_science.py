"""Web of Science's tagged text. Its tab-delimited files are tables."""

import re
from collections.abc import Iterator
from typing import TextIO

from citations.fields import parse_kind
from citations.readers.entry import Entry, build, translate
from citations.readers.tagged import Draft, Syntax, read_tags

_TAG = re.compile(r"([A-Z][A-Z0-9])(?: (.*))?")
_FILE_TAGS = {"FN", "VR", "EF"}
_NAME_TAGS = {"AU", "AF", "BA", "BF", "CA", "GP"}
_RIS_TAGS = {
    "TI": "TI FT Z1",
    "AB": "AB Z4",
    "AU": "AF AU BF BA CA GP",
    "PY": "PY EA PD",
    "JF": "SO",
    "J2": "JI J9",
    "VL": "VL",
    "IS": "IS",
    "SP": "BP PS AR",
    "EP": "EP",
    "DO": "DI D2",
    "PMID": "PM",
    "SN": "SN EI BN",
    "LA": "LA",
    "PB": "PU",
    "M3": "DT",
    "AN": "UT",
}


def read_web_of_science(text: TextIO) -> Iterator[Entry]:
    syntax = Syntax(_parse, "PT", "ER", titles=("TI",), is_next_value=lambda tag, line: tag in _NAME_TAGS)
    for tags, place in read_tags(text, syntax):
        ris = translate(tags, _RIS_TAGS)
        ris["KW"] = tags.get("DE", []) + tags.get("ID", [])
        ris["TY"] = [parse_kind(" ".join(tags.get("DT", [])))]
        yield build(ris, place)


def _parse(line: str, draft: Draft) -> tuple[str, str] | None:
    found = _TAG.fullmatch(line)
    if not found or found[1] in _FILE_TAGS or (found[1] == "ER" and found[2]):
        return None
    return found[1], found[2] or ""
