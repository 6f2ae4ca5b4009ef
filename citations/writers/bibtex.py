import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from citations.fields import clean, split_keywords
from citations.record import Record
from citations.writers.annotated import Annotated, join_items

_ENTRY_TYPES = {
    "": "article",
    "JOUR": "article",
    "ABST": "article",
    "BOOK": "book",
    "CHAP": "incollection",
    "CONF": "inproceedings",
    "CPAPER": "inproceedings",
    "THES": "phdthesis",
    "RPRT": "techreport",
    "UNPB": "unpublished",
}
# BibTeX counts even escaped braces, so those become commands.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)


def write_bibtex(rows: Iterable[Annotated], columns: Sequence[str]) -> Iterator[bytes]:
    for number, row in enumerate(rows, 1):
        entry_type = _ENTRY_TYPES.get(row.record.kind, "misc")
        fields = _fields(row, columns, entry_type)
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        yield f"@{entry_type}{{{_key(row.record, number)},\n{body}}}\n\n".encode()


def _fields(row: Annotated, columns: Sequence[str], entry_type: str) -> dict[str, str]:
    record = row.record
    return {
        "title": _latex(record.title),
        "author": " and ".join(map(_name, record.authors)),
        "year": str(record.year or ""),
        "booktitle" if entry_type.startswith("in") else "journal": _latex(record.journal),
        "volume": _latex(record.volume),
        "number": _latex(record.issue),
        "pages": _latex(record.pages).replace("-", "--"),
        "doi": _link(record.doi or ""),
        "pmid": _latex(record.pmid or ""),
        "url": _link(record.url),
        "abstract": _latex(record.abstract),
        "keywords": _latex(join_items(record.keywords, split_keywords)),
        "annote": "\n\n".join(map(_latex, row.notes(columns))),
    }


def _latex(text: str) -> str:
    return clean(text).translate(_ESCAPES)


def _name(author: str) -> str:
    return f"{{{_latex(author)}}}" if "and" in author.lower().split() else _latex(author)


def _link(text: str) -> str:
    return re.sub(r"[{}\\]", lambda found: quote(found[0]), clean(text))


def _key(record: Record, number: int) -> str:
    family = unicodedata.normalize("NFKD", record.authors[0].partition(",")[0] if record.authors else "")
    return f"{re.sub('[^A-Za-z]', '', family)[:30] or 'ref'}{record.year or ''}_{number}"
