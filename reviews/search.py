"""Searching citations. Text and queries are folded here, and then compared as plain strings."""

import re
from collections import deque
from typing import NamedTuple
from urllib.parse import unquote

from common.errors import Refused
from models_ml.tokens import split_words

MAX_QUERY_CHARS = 2000
MAX_TERMS = 200
MAX_NESTING = 10

_PUNCTUATION = str.maketrans("“”„，、；", '"""   ')
_STROKED_LETTERS = str.maketrans("øłđħı", "oldhi")  # Unicode does not count these strokes as accents
_OTHER_DIALECT = re.compile(
    r"""^-[^\W\d]  # a minus for NOT
      | [^\W\d]{3}\*[ ]  # a star within a phrase
      | ^(adj|near/|next/)\d+$
      | ^[^"]*(\w[?$\#*][^\W\d] | [^\W\d]{3}\$\d?$)  # other wildcards
      | ^[^"]*(\[[a-z:/]+\] | \.(ti|ab|tw|mp|kw|kf|af)(,\w\w)*\.?)$  # field tags
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TOKEN = re.compile(r'"[^"]*"\*?|[()]|[^\s()"]+')
_IDENTIFIER = re.compile(
    r"""(?<![^\s(])[<\["']?(?:
        (?:doi[:\s]*)?(?:(?:https?://)?[\w.-]+\.[a-z]+/(?:\S{0,60}?(?:/|=|%2F))?)?
        (?P<doi>10\.\d{4,9}(?:/|%2F)(?:[^\s()"]|\([^\s()"]*\))+)
      | (?:(?:pmid|pubmed(?:\ id)?)[:\s=]*
          |\S{0,30}(?:pubmed\.\S{1,80}?|/pubmed|/MED)/|(?=\d+\ ?\[(?:pm|u)id\]))
        (?P<pmid>\d{1,9})(?:\ ?\[(?:pm|u)id\]|[/?\#][^\s()"]*)?[.,;]?
    )[>\]"']?(?![^\s)])""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_A_DOI = re.compile(r"[?#].*|/(?:full|abstract|e?pdf|meta|html)$|\.(?:full|pdf)$", re.IGNORECASE)


class Term(NamedTuple):
    words: str  # folded, with spaces between them
    is_prefix: bool


class Not(NamedTuple):
    part: "Query"


class AllOf(NamedTuple):
    parts: list["Query"]


class AnyOf(NamedTuple):
    parts: list["Query"]


Query = Term | Not | AllOf | AnyOf
NOTHING = Term("", is_prefix=False)


def searchable(*fields: str) -> str:
    """The words with a space on each side, and a bar between fields so that no phrase spans two."""
    return f" {' | '.join(map(_spaced, filter(None, fields)))} "


def _spaced(text: str) -> str:
    words = " ".join(split_words(text))
    return words if words.isascii() else words.translate(_STROKED_LETTERS)


def parse_query(query: str) -> Query | None:
    """Words, "phrases" and prefix* terms, joined by AND (or nothing), OR, NOT and brackets. None if blank."""
    if len(query) > MAX_QUERY_CHARS:
        raise Refused(f"A search may be {MAX_QUERY_CHARS:,} characters long at most.")
    query = _IDENTIFIER.sub(_as_phrase, query.translate(_PUNCTUATION))
    if query.count('"') % 2:
        raise Refused("The search opens a quotation mark that it does not close.")
    tokens = deque(token for token in _TOKEN.findall(query) if token in ("(", ")") or split_words(token))
    if len(tokens) > MAX_TERMS:
        raise Refused(f"A search may have {MAX_TERMS} words and operators at most.")
    if not tokens:
        return NOTHING if query.strip() else None
    condition = _any_of(tokens, 0)
    if tokens:
        raise Refused("The search closes a bracket that it did not open.")
    return condition


def matches(query: Query, text: str) -> bool:
    """`text` is what `searchable` makes. `word_index` gives the same from an index."""
    match query:
        case Term(words, is_prefix):
            return bool(words) and f" {words}{'' if is_prefix else ' '}" in text
        case Not(part):
            return not matches(part, text)
        case AllOf(parts):
            return all(matches(part, text) for part in parts)
        case AnyOf(parts):
            return any(matches(part, text) for part in parts)


def lists_identifiers(query: str) -> bool:
    """Whether it is one DOI or PMID, or several joined by OR."""
    parts = (part.strip().strip('"') for part in re.split(r"\sOR\s", query))
    return all(_IDENTIFIER.fullmatch(part) or re.fullmatch(r"\d{5,9}", part) for part in parts)


def _as_phrase(identifier: re.Match[str]) -> str:
    """A DOI or PMID without the label or the link that it was pasted with."""
    if identifier[0].count('"') % 2 or identifier.string.count('"', 0, identifier.start()) % 2:
        return identifier[0]  # a part of a longer phrase
    if identifier["pmid"]:
        return identifier["pmid"]
    doi = re.sub(r"\[(?:doi|aid|lid)\]$", "", identifier["doi"], flags=re.IGNORECASE)
    doi = _AFTER_A_DOI.sub("", doi) if "://" in identifier[0] else doi
    return f'"{" ".join(split_words(unquote(doi)))}"' + "*" * doi.endswith("*")


def _any_of(tokens: deque[str], depth: int) -> Query:
    parts = [_all_of(tokens, depth)]
    while _take(tokens, "OR"):
        parts.append(_all_of(tokens, depth))
    return AnyOf(parts) if len(parts) > 1 else parts[0]


def _all_of(tokens: deque[str], depth: int) -> Query:
    parts = [_operand(tokens, depth)]
    while tokens and tokens[0] not in ("OR", ")"):
        _take(tokens, "AND")
        parts.append(_operand(tokens, depth))
    return AllOf(parts) if len(parts) > 1 else parts[0]


def _operand(tokens: deque[str], depth: int) -> Query:
    if depth > MAX_NESTING:
        raise Refused(f"A search may nest brackets and NOT {MAX_NESTING} deep at most.")
    if _take(tokens, "NOT"):
        return Not(_operand(tokens, depth + 1))
    if _take(tokens, "("):
        condition = _any_of(tokens, depth + 1)
        if not _take(tokens, ")"):
            raise Refused("The search opens a bracket that it does not close.")
        return condition
    if not tokens or tokens[0] in ("AND", "OR", ")"):
        raise Refused(
            "AND, OR, NOT and brackets each need a word to work on. Put one in quotes to search for it."
        )
    term = tokens.popleft()
    if _OTHER_DIALECT.search(term):
        raise Refused(
            f"“{term}” is in another search language. Use NOT for a minus, * only at the end of a word or "
            "phrase, and no field tags, $ or adj."
        )
    return Term(_spaced(term), is_prefix=term.rstrip('"').endswith("*"))


def _take(tokens: deque[str], expected: str) -> bool:
    return bool(tokens and tokens[0] == expected and tokens.popleft())
