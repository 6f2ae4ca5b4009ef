"""Views of an abstract: altered copies that should still be recognised as it."""

import hashlib
import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from sentencex import segment

from models_ml.documents import Document
from models_ml.encoders import MAX_CHARACTERS


class Augmentation(Protocol):
    def __call__(self, abstract: str, chance: random.Random) -> str: ...


@dataclass(frozen=True)
class SentenceSample:
    share: float
    shuffled: bool = False

    def __call__(self, abstract: str, chance: random.Random) -> str:
        sentences = split_sentences(abstract)
        # A view that kept every sentence would be the abstract itself, and teach nothing.
        count = max(1, min(round(self.share * len(sentences)), len(sentences) - 1))
        places = chance.sample(range(len(sentences)), min(count, len(sentences)))
        return " ".join(sentences[place] for place in (places if self.shuffled else sorted(places)))


THESIS_AUGMENTATIONS = (*map(SentenceSample, (0.5, 0.6, 0.7, 0.8)), SentenceSample(0.7, shuffled=True))


def split_sentences(abstract: str) -> list[str]:
    """English rules know the abbreviations of most abstracts, and the full stops of other scripts too."""
    text = " ".join(abstract[:MAX_CHARACTERS].split())
    return [sentence.strip() for sentence in segment("en", text) if sentence.strip()]


def view_of(document: Document, augmentation: Augmentation) -> Document:
    """The title stays. The text seeds the draw, so a view is encoded once and then found in the cache."""
    chance = random.Random(f"{augmentation} {document.abstract}")
    return Document(document.title, augmentation(document.abstract, chance))


def draw(documents: Iterable[Document], size: int | None = None) -> list[Document]:
    """Distinct documents, drawn by a hash of their text, so that the input's order does not matter."""
    distinct = {_hash(document.abstract.strip() or document.title): document for document in documents}
    return [distinct[key] for key in sorted(distinct)[:size]]


def sample_anchors(documents: Iterable[Document], size: int) -> list[Document]:
    """An abstract of one sentence or none has no views to learn from."""
    return list(islice((each for each in draw(documents) if len(split_sentences(each.abstract)) > 1), size))


def _hash(text: str) -> bytes:
    return hashlib.blake2b(" ".join(text.split()).encode(), digest_size=8).digest()
