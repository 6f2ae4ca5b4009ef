"""Where terms occur. Case, accents and the punctuation between words make no difference."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

from models_ml.documents import Document
from models_ml.facets.facet import Facet
from models_ml.tokens import WORD, fold, split_words

IN_TITLE, IN_ABSTRACT, IN_KEYWORDS = 1, 2, 4

# These two limits keep a pattern's backtracking short.
MAX_WILDCARDS = 2  # in one word; the next cuts the word off, like a final *
MAX_WORD_LENGTH = 64

TERM_WORD = regex.compile(rf"[*?]*(?:{WORD.pattern})(?:[*?]+(?:{WORD.pattern})?)*", regex.VERSION1)
WILDCARDS = re.compile(r"([*?]+)")


@dataclass(frozen=True)
class _Term:
    words: tuple[re.Pattern[str], ...]
    facet: int


def facet_presence(facets: Sequence[Facet], documents: Sequence[Document]) -> np.ndarray:
    """A row for each document and a column for each facet, holding the sum of the IN_ flags that apply."""
    finder = _Finder(facets)
    presence = np.zeros((len(documents), len(facets)), dtype=np.uint8)
    for row, document in enumerate(documents):
        fields = {IN_TITLE: document.title, IN_ABSTRACT: document.abstract, IN_KEYWORDS: document.keywords}
        for flag, text in fields.items():
            for facet in {facet for _, _, facet in finder.matches(split_words(text))}:
                presence[row, facet] |= flag
    return presence


def find_terms(facets: Sequence[Facet], text: str) -> list[tuple[int, int, int]]:
    """(start, end, index of the facet) of each term. In an overlap the earlier wins, then the longer."""
    words = list(WORD.finditer(text))
    matches = _Finder(facets).matches([fold(word[0]) for word in words])
    found, reached = [], 0
    for first, past, facet in sorted(matches, key=lambda match: (match[0], -match[1], match[2])):
        if first >= reached:
            found.append((words[first].start(), words[past - 1].end(), facet))
            reached = past
    return found


class _Finder(dict[str, list[_Term]]):
    """Maps each word that it has met to the terms that can begin with it."""

    def __init__(self, facets: Sequence[Facet]) -> None:
        self._by_prefix = _index(tuple(tuple(facet.terms) for facet in facets))

    def __missing__(self, word: str) -> list[_Term]:
        prefixes = (word[:length] for length in range(min(len(word), MAX_WORD_LENGTH) + 1))
        candidates = (term for prefix in prefixes for term in self._by_prefix.get(prefix, ()))
        self[word] = terms = [term for term in candidates if _fits(term.words[0], word)]
        return terms

    def matches(self, words: list[str]) -> Iterator[tuple[int, int, int]]:
        """The first word of each occurrence, the word past its last, and its facet."""
        for first, terms in enumerate(map(self.__getitem__, words)):
            for term in terms:
                past = first + len(term.words)
                if past <= len(words) and all(map(_fits, term.words[1:], words[first + 1 : past])):
                    yield first, past, term.facet


def _fits(pattern: re.Pattern[str], word: str) -> bool:
    return pattern.fullmatch(word, 0, MAX_WORD_LENGTH) is not None


@lru_cache(maxsize=32)
def _index(term_lists: tuple[tuple[str, ...], ...]) -> dict[str, list[_Term]]:
    """The terms by the letters that they begin with, up to the first wildcard or space."""
    index = defaultdict(list)
    for facet, terms in enumerate(term_lists):
        for term in terms:
            if words := [fold(word) for word in TERM_WORD.findall(term)]:
                index[WILDCARDS.split(words[0])[0]].append(_Term(tuple(map(_pattern, words)), facet))
    return index


def _pattern(word: str) -> re.Pattern[str]:
    pieces = WILDCARDS.split(word)  # letters and wildcards in turn
    if len(pieces) > 2 * MAX_WILDCARDS + 1:
        pieces[2 * MAX_WILDCARDS + 1 :] = ["*"]
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = [".*" if "*" in run else f".{{0,{len(run)}}}" for run in pieces[1::2]]
    return re.compile("".join(pieces))
