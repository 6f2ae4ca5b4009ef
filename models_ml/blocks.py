"""Blocks of features. Each gives a few rows to train on, and scores a whole shard without copying it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from models_ml.corpus import Corpus, ShardFeatures
from models_ml.features import COLUMNS, WORD_COLUMNS

Scorer = Callable[[ShardFeatures], np.ndarray]


class Block(Hashable, Protocol):
    width: int

    def rows(self, shard: ShardFeatures, places: np.ndarray) -> csr_array: ...

    def scorer(self, weights: np.ndarray) -> Scorer:
        """A function equal to `rows(shard, all places) @ weights`."""


def gather(block: Block, corpus: Corpus, rows: np.ndarray) -> csr_array:
    """These rows of a block, in their order."""
    order = np.argsort(rows, kind="stable")
    last, parts = corpus.derived(_last_gathered, block), []
    for shard, places in corpus.locate(rows[order]):
        if shard not in last or not np.array_equal(last[shard][0], places):
            last[shard] = places, block.rows(shard, places)
        parts.append(last[shard][1])
    return vstack(parts, format="csr")[np.argsort(order)]


def _last_gathered(corpus: Corpus, block: Block) -> dict[ShardFeatures, tuple[np.ndarray, csr_array]]:
    """From one retrain to the next, most shards of a large review gain no label."""
    return {}


def one_row(block: Block, shard: ShardFeatures, place: int) -> np.ndarray:
    return block.rows(shard, np.array([place])).toarray()[0]


class WordBlock:
    """TF-IDF of one field, each row of length 1."""

    width = COLUMNS

    def __init__(self, corpus: Corpus, field: str, with_pairs: bool = True) -> None:
        self.field = field
        self._statistics, self._name = corpus.statistics, f"scales-{field}{'-pairs' * with_pairs}"
        holders = corpus.statistics.holders(field)
        self.idf = (1 + np.log((1 + len(corpus)) / (1 + holders))).astype(np.float32)
        if not with_pairs:
            self.idf[WORD_COLUMNS:] = 0
        self._idf_squared = self.idf**2
        self._scales: WeakKeyDictionary[ShardFeatures, np.ndarray] = WeakKeyDictionary()

    def rows(self, shard: ShardFeatures, places: np.ndarray) -> csr_array:
        rows = shard.words.fields[self.field].rows(places)
        rows.data *= self.idf[rows.indices] * np.repeat(self._scale(shard)[places], np.diff(rows.indptr))
        rows.eliminate_zeros()
        return rows

    def scorer(self, weights: np.ndarray) -> Scorer:
        per_use = weights * self.idf
        return lambda shard: shard.words.fields[self.field] @ per_use * self._scale(shard)

    def projector(self, columns: np.ndarray, axes: np.ndarray) -> Scorer:
        """A function equal to `rows(shard, all places)[:, columns] @ axes`."""
        # All other columns share one row of zeros, which keeps the table small enough for the CPU's cache.
        places = np.full(COLUMNS, len(columns), dtype=np.int32)
        places[columns] = np.arange(len(columns))
        table = np.pad(axes * self.idf[columns, None], ((0, 1), (0, 0)))

        def project(shard: ShardFeatures) -> np.ndarray:
            return (
                shard.words.fields[self.field].merged(places, len(table))
                @ table
                * self._scale(shard)[:, None]
            )

        return project

    def _scale(self, shard: ShardFeatures) -> np.ndarray:
        if shard not in self._scales:
            counts = shard.words.fields[self.field]
            self._scales[shard] = self._statistics.of_rows(
                self._name, shard.words, lambda: _inverse(np.sqrt(counts.squared() @ self._idf_squared))
            )
        return self._scales[shard]


class VectorBlock:
    """Sentence vectors less the review's mean, which all its citations share, each row of length 1."""

    def __init__(self, corpus: Corpus) -> None:
        total = sum(_vectors(shard).sum(axis=0, dtype=np.float64) for shard in corpus.shards)
        self._mean = np.asarray(total / len(corpus), dtype=np.float32)
        self.width = len(self._mean)
        self._scales: WeakKeyDictionary[ShardFeatures, np.ndarray] = WeakKeyDictionary()

    def rows(self, shard: ShardFeatures, places: np.ndarray) -> csr_array:
        return csr_array((_vectors(shard)[places] - self._mean) * self._scale(shard)[places, None])

    def scorer(self, weights: np.ndarray) -> Scorer:
        return partial(self.score, weights=weights)

    def projector(self, columns: np.ndarray, axes: np.ndarray) -> Scorer:
        table = np.zeros((self.width, axes.shape[1]), dtype=np.float32)
        table[columns] = axes
        return lambda shard: (_vectors(shard) @ table - self._mean @ table) * self._scale(shard)[:, None]

    def score(self, shard: ShardFeatures, weights: np.ndarray) -> np.ndarray:
        return (_vectors(shard) @ weights - self._mean @ weights) * self._scale(shard)

    def _scale(self, shard: ShardFeatures) -> np.ndarray:
        if shard not in self._scales:
            self._scales[shard] = _inverse(np.linalg.norm(_vectors(shard) - self._mean, axis=1))
        return self._scales[shard]


class FacetBlock:
    """A column for each facet: 1 where one of its terms occurs in the given fields (a sum of IN_ flags)."""

    def __init__(self, corpus: Corpus, fields: int) -> None:
        self._fields = fields
        self.width = corpus.facet_count

    def rows(self, shard: ShardFeatures, places: np.ndarray) -> csr_array:
        return csr_array(_present(shard, self._fields)[places], dtype=np.float32)

    def scorer(self, weights: np.ndarray) -> Scorer:
        return lambda shard: _present(shard, self._fields) @ weights


class CombinationBlock:
    """A column for each combination of present and absent facets, which a linear model cannot form itself."""

    def __init__(self, corpus: Corpus, fields: int) -> None:
        self._fields = fields
        self._bits = 2 ** np.arange(corpus.facet_count)
        self.width = 2**corpus.facet_count

    def rows(self, shard: ShardFeatures, places: np.ndarray) -> csr_array:
        return eye_array(self.width, dtype=np.float32, format="csr")[self._columns(shard)[places]]

    def scorer(self, weights: np.ndarray) -> Scorer:
        return lambda shard: weights[self._columns(shard)]

    def _columns(self, shard: ShardFeatures) -> np.ndarray:
        return _present(shard, self._fields) @ self._bits


def _present(shard: ShardFeatures, fields: int) -> np.ndarray:
    if shard.facets is None:
        raise ValueError("This model needs a shard with facets.")
    return shard.facets & fields > 0


def _vectors(shard: ShardFeatures) -> np.ndarray:
    if shard.vectors is None:
        raise ValueError("This model needs a shard with sentence vectors.")
    return shard.vectors


def _inverse(lengths: np.ndarray) -> np.ndarray:
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-6)
