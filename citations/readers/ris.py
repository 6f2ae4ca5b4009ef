import re

from citations.readers.tagged import Draft, Syntax

_TAG = re.compile(r"\s*([A-Z][A-Z0-9]|DOI|PMID|PMCID|ISSN|ISBN)  -(?:\s+|$)(.*)")
# As word processors and hand edits leave it: other spacing, or in lower case.
_LOOSE_TAG = re.compile(r"\s*([A-Za-z][A-Za-z0-9])\s+[-–]\s*(.*)")
_CORE_TAGS = {"TI", "T1", "AB", "N2", "AU", "PY", "DO"}
_NEXT_RECORD = re.compile(r"ER  - *TY  - (.*)")
_LIST_TAGS = {"AU", "A1", "A2", "AD", "KW", "SN", "UR", "L1", "L2", "L4"}


def _parse(line: str, draft: Draft) -> tuple[str, str] | None:
    """Takes "CI - 1.2 to 3.4" for a tag only in a record that spaces its tags so."""
    exact = _TAG.fullmatch(line)
    found = exact or _LOOSE_TAG.fullmatch(line)
    if not found:
        return None
    tag, value = found[1].upper(), found[2]
    if tag == "ER":
        if joined := _NEXT_RECORD.fullmatch(line):  # two files joined without a line end
            return "TY", joined[1]
        # With words after it, this is an abstract about oestrogen receptors.
        return None if any(map(str.isalpha, value)) else (tag, value)
    if tag == "TY" or not draft.fields:
        draft.is_loose = not exact
    if exact or draft.is_loose or (found[1] in _CORE_TAGS and tag not in draft.first_at):
        return tag, value
    return None


RIS = Syntax(
    _parse,
    to_ris=lambda tags: tags,
    opening=re.compile(r"TY  - [A-Za-z]"),
    start="TY",
    end="ER",
    titles=("TI", "T1"),
    is_next_value=lambda tag, line: tag in _LIST_TAGS and not line[0].isspace(),
)
