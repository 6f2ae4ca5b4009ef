"""Base vectors from fastText: the mean of the vectors of a citation's words."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from gensim.models import FastText, KeyedVectors
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.fasttext import FastTextKeyedVectors, load_facebook_vectors

from models_ml.ctrl import Unusable
from models_ml.documents import Document
from models_ml.encoders import text_of
from models_ml.tokens import split_words

WIDTH = 100
BUCKETS = 50_000  # for the pieces of words; fastText's own 2 million would make a model of 800 MB
WORDS_TO_READ = 6_000_000  # over all epochs, so that a small corpus is read more often
EPOCHS = (3, 20)


class WordVectors:
    def __init__(self, vectors: KeyedVectors) -> None:
        self._vectors = vectors

    def encode(
        self, documents: Sequence[Document], progress: Callable[[int, int], None] | None = None
    ) -> np.ndarray:
        """A word that training never saw is made from its pieces. A text without words is all zeros."""
        vector_of = cache(self._vectors.get_vector)
        rows = np.zeros((len(documents), self._vectors.vector_size), dtype=np.float32)
        for row, document in enumerate(documents):
            if known := [vector_of(word) for word in _words(document) if word in self._vectors]:
                rows[row] = np.mean(known, axis=0)
            if progress:
                progress(row + 1, len(documents))
        return rows

    def to_arrays(self) -> dict[str, np.ndarray]:
        kept = self._vectors
        arrays = {
            "vocabulary": np.frombuffer("\n".join(kept.index_to_key).encode(), dtype=np.uint8),
            "vectors": kept.vectors,
        }
        if isinstance(kept, FastTextKeyedVectors) and kept.bucket:
            arrays |= {"pieces": kept.vectors_ngrams, "piece_lengths": np.array([kept.min_n, kept.max_n])}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "WordVectors":
        width = arrays["vectors"].shape[1]
        vectors = KeyedVectors(width)
        if "pieces" in arrays:
            vectors = FastTextKeyedVectors(width, *arrays["piece_lengths"].tolist(), len(arrays["pieces"]))
            vectors.vectors_ngrams = arrays["pieces"]
        vectors.add_vectors(arrays["vocabulary"].tobytes().decode().split("\n"), arrays["vectors"])
        return cls(vectors)


def train_word_vectors(
    documents: Sequence[Document], progress: Callable[[float], None] = lambda share: None
) -> WordVectors:
    """Skip-gram, on one thread: with more, two runs differ."""
    texts = [words for words in map(_words, documents) if words]
    if not texts:
        raise Unusable("The citations hold no words that fastText could learn from.")
    count = sum(map(len, texts))
    epochs = int(np.clip(WORDS_TO_READ // count, *EPOCHS))
    model = FastText(
        texts,
        vector_size=WIDTH,
        sg=1,
        alpha=0.05,
        sample=1e-4,
        min_count=1 if count < 10_000 else 3,
        bucket=BUCKETS,
        epochs=epochs,
        workers=1,
        callbacks=[_EachEpoch(epochs, progress)],
    )
    return WordVectors(model.wv)


def read_word_vectors(path: Path) -> WordVectors:
    """One of fastText's own files: a model (.bin) or its vectors as text (.vec), either may be gzipped."""
    path.stat()
    binary = path.name.lower().endswith((".bin", ".bin.gz"))
    try:
        # A whole path, since gensim would take some names for addresses.
        load = load_facebook_vectors if binary else KeyedVectors.load_word2vec_format
        return WordVectors(load(str(path.resolve())))
    except Exception as error:  # gensim raises whatever its parser runs into
        raise Unusable(f"{path.name} is neither a fastText model (.bin) nor word vectors (.vec).") from error


class _EachEpoch(CallbackAny2Vec):
    def __init__(self, epochs: int, progress: Callable[[float], None]) -> None:
        self._shares, self._progress = iter(np.arange(epochs) / epochs), progress

    def on_epoch_begin(self, model: FastText) -> None:
        self._progress(float(next(self._shares)))


def _words(document: Document) -> list[str]:
    return split_words(text_of(document))
