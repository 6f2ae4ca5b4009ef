"""Reduces the search syntax of PubMed, Ovid and their like to terms, quotes, brackets and operators."""

import re

from models_ml.facets.facet import FacetError

MAX_LINES = 500
NO_TERM = "\0"  # follows a term that names a date, a language or an author, none of which is in the text

OPERATOR = r"(?:and|or|not)"
REFERENCE = r"(?:#\s?|S)?\d{1,3}"
NUMBERED_LINE = re.compile(rf"\s*(?:#\s?|S)?(\d{{1,3}})[.):]?\s+(?!{OPERATOR}\s)(\S.*)", re.IGNORECASE)
COMBINING_LINE = re.compile(
    rf"[\s(]*(?:{REFERENCE}[\s)]+{OPERATOR}[\s(]+[#S]?\s?\d|(?:and|or)/\d|limit \d+ to )", re.IGNORECASE
)
HIT_COUNT = re.compile(r"(?: \(\d[\d,]*\)|\t\d[\d,]*)$")

QUOTES = str.maketrans("“”„«»‘’–（）", '"""""\'\'-()')
REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        # Subject headings, without their subheadings
        (r"MeSH descriptor: ?\[([^][]*)\](?: explode all trees| this term only)?", r'"\1"'),
        (r'\[mh \^?"?([^]["]*)"?\]', r'"\1"'),
        (r'/[a-z &]{1,40}("? ?\[(?:mesh|mh|majr))', r"\1"),
        (r"(?<![\w'])'([^']{1,200})'(?!\w)", r'"\1"'),
        (r'\bexp \*?(?=[\w"])|(?<![^ (])\*(?=[\w"][^/()]{0,80}/)', ""),
        (rf"/(?:exp|de|mj|(?!or\b)[a-z]{{2}}(?:, ?[a-z]{{2}})*)?(?= {OPERATOR}\b| ?[)[]|$)", ""),
        # Fields
        (r"\[(?:dp|pdat|edat|crdt|la|lang|language|au|author|ta|journal|sb|filter|date[^][]*)\]", NO_TERM),
        (r"\.(?:yr|dp|ed|dt|em|lg|la|au|jn)\.?(?=[ )]|$)", NO_TERM),
        (r"\[[^][]*\]", " "),
        (r"(?<=[\w\"')*$?#]) ?[.:][a-z]{2}(?:, ?[a-z]{2})*\.?(?=[ )]|$)", " "),
        (
            r"\b(?:TITLE-ABS-KEY|TITLE-ABS) ?(?=\()|\b(?:TS|TI|AB|AK) ?=|(?-i:\b(?:TI|AB|MH|MM) (?=[(\"]))",
            " ",
        ),
        # Wildcards
        (r"(?<=\w)\$(\d)\b", lambda match: "?" * int(match[1])),
        (r"(?<=\w)\$", "*"),
        (r"(?<=[^\W\d])#", "?"),
    )
]


def numbered_lines(text: str) -> dict[int, str]:
    """The lines of a strategy by their numbers. A search that is no strategy is one line."""
    lines = [
        line.strip() for line in text.translate(QUOTES).replace(NO_TERM, " ").splitlines() if line.strip()
    ]
    if {1, 2} <= {int(match[1]) for match in map(NUMBERED_LINE.fullmatch, lines) if match}:
        numbered = _by_own_numbers(lines)
    elif len(lines) > 1 and COMBINING_LINE.match(lines[-1]):
        numbered = dict(enumerate(lines, 1))
    elif re.search(rf'\b{OPERATOR}\b|[()"]', text, re.IGNORECASE):
        numbered = {1: " ".join(lines)}
    else:
        numbered = {1: " OR ".join(re.findall(r"[^,;\s][^,;]*", ";".join(lines)))}
    if len(numbered) > MAX_LINES:
        raise FacetError(f"The search has more than {MAX_LINES} lines.")
    return {number: _plain(line) for number, line in sorted(numbered.items())}


def _by_own_numbers(lines: list[str]) -> dict[int, str]:
    """A line without a number goes on from the one before; those above the first are a heading."""
    numbered: dict[int, str] = {}
    number = None
    for line in lines:
        if match := NUMBERED_LINE.fullmatch(line):
            number = int(match[1])
            numbered[number] = match[2]
        elif number is not None:
            numbered[number] += f" {line}"
    return {number: HIT_COUNT.sub("", line) for number, line in numbered.items()}


def _plain(line: str) -> str:
    line = " ".join(line.split())
    if match := re.match(r"(?:limit|remove duplicates from) (\d+)(?: to |$)", line, re.IGNORECASE):
        return match[1]
    line = re.sub(r"\b(and|or)/(\d[\d,-]{0,200})", _spell_out, line, flags=re.IGNORECASE)
    for pattern, replacement in REWRITES:
        line = pattern.sub(replacement, line)
    return line


def _spell_out(match: re.Match[str]) -> str:
    """Ovid's or/1-3,5 is (1 or 2 or 3 or 5)."""
    spans = re.findall(r"(\d{1,3})(?:-(\d{1,3}))?", match[2])
    numbers = {number for first, last in spans for number in range(int(first), int(last or first) + 1)}
    return "(" + f" {match[1]} ".join(f"#{number}" for number in sorted(numbers)) + ")"
