"""Facets: named lists of terms, such as a review's population or setting, and where they occur."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np

from models_ml.documents import Document
from models_ml.tokens import WORD, fold, split_words

MAX_FACETS = 8
IN_TITLE, IN_ABSTRACT, IN_KEYWORDS = 1, 2, 4


class FacetError(ValueError):
    """The message is written for users."""


@dataclass(frozen=True)
class Facet:
    name: str
    terms: tuple[str, ...]


READY_FACETS: list[Facet] = []
READY_NOTES: dict[str, str] = {}


def parse_boolean(text: str) -> list[Facet]:
    groups = re.split(r"\bAND\b", text)
    return [
        Facet(f"Facet {n}", tuple(t.strip(' ()"') for t in re.split(r"\bOR\b", g)))
        for n, g in enumerate(groups, 1)
    ]


def facet_presence(facets: Sequence[Facet], documents: Sequence[Document]) -> np.ndarray:
    """A row for each document and a column for each facet, holding the sum of the IN_ flags that apply."""
    patterns = [_pattern(tuple(facet.terms)) for facet in facets]
    presence = np.zeros((len(documents), len(facets)), dtype=np.uint8)
    for row, document in enumerate(documents):
        for flag, text in (
            (IN_TITLE, document.title),
            (IN_ABSTRACT, document.abstract),
            (IN_KEYWORDS, document.keywords),
        ):
            line = f" {' '.join(split_words(text))} "
            for column, pattern in enumerate(patterns):
                if pattern.search(line):
                    presence[row, column] |= flag
    return presence


def find_terms(facets: Sequence[Facet], text: str) -> list[tuple[int, int, int]]:
    """(start, end, index of the facet) of each term in the text. Of two that overlap, the first wins."""
    words = list(WORD.finditer(text))
    folded = [fold(word[0]) for word in words]
    line = f" {' '.join(folded)} "
    spaces = list(accumulate((len(word) + 1 for word in folded), initial=0))
    matches = sorted(
        (match.start(), -match.end(), index)
        for index, facet in enumerate(facets)
        for match in _pattern(tuple(facet.terms)).finditer(line)
    )
    found, reached = [], 0
    for start, negated_end, index in matches:
        if start >= reached:
            reached = -negated_end
            found.append(
                (
                    words[bisect_left(spaces, start)].start(),
                    words[bisect_left(spaces, reached) - 1].end(),
                    index,
                )
            )
    return found


@lru_cache(maxsize=256)
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    parts = [
        re.escape(" ".join(split_words(t))) + ("[^ ]*" if t.endswith("*") else "")
        for t in terms
        if split_words(t)
    ]
    return re.compile(f" (?:{'|'.join(sorted(parts, key=len, reverse=True)) or '(?!)'})(?= )")
