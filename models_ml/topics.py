"""A review's subtopics, found without labels. They let a linear model favour several separate clusters."""

import zlib
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from models_ml.blocks import Block, Scorer, VectorBlock, WordBlock, gather
from models_ml.corpus import Corpus, ShardFeatures
from models_ml.statistics import Arrays, Statistics

SAMPLE = 5000  # rows
AXES = 30
LANDMARKS = 256
SHARPNESS = 3  # two rows at cosine c are alike by exp(SHARPNESS * (c - 1))
VECTOR_SHARE = 0.4


class Axes:
    """The main axes along which a block's rows differ. For words, this is latent semantic analysis."""

    def __init__(self, corpus: Corpus, block: WordBlock | VectorBlock) -> None:
        # Vectors are few numbers a row, so nothing about them is worth a file.
        self._statistics = corpus.statistics if isinstance(block, WordBlock) else Statistics([])
        topics = self._statistics.topics(partial(_main_axes, corpus, block))
        self._centre, self._project = topics["centre"], block.projector(topics["columns"], topics["axes"])
        self._name = f"coordinates-{zlib.crc32(self._centre.tobytes())}"  # which hold only on these axes
        self._coordinates: WeakKeyDictionary[ShardFeatures, np.ndarray] = WeakKeyDictionary()

    def coordinates(self, shard: ShardFeatures) -> np.ndarray:
        """Each row of length 1."""
        if shard not in self._coordinates:
            self._coordinates[shard] = self._statistics.of_rows(
                self._name, shard.words, lambda: normalize(self._project(shard) - self._centre)
            )
        return self._coordinates[shard]


def _main_axes(corpus: Corpus, block: Block) -> Arrays:
    rows = gather(block, corpus, corpus.spread(SAMPLE))
    columns = np.flatnonzero(np.bincount(rows.indices) > 1)  # one use links no two rows
    rows = rows[:, columns]
    axes = np.zeros((len(columns), 1), dtype=np.float32)
    if rows.nnz:
        axes = np.ascontiguousarray(randomized_svd(rows, AXES, n_iter=4, random_state=0)[2].T)
    return {"columns": columns, "axes": axes, "centre": (rows @ axes).mean(axis=0)}


class TopicBlock:
    """An RBF kernel on those axes, as a row's likeness to fixed landmarks (the Nyström method)."""

    def __init__(self, corpus: Corpus, with_vectors: bool) -> None:
        sources: dict[Block, float] = {corpus.derived(WordBlock, "text", False): 1.0}
        if with_vectors:
            sources = dict.fromkeys(sources, 1 - VECTOR_SHARE) | {corpus.derived(VectorBlock): VECTOR_SHARE}
        self._spaces = {corpus.derived(Axes, block): share for block, share in sources.items()}
        sample = [self._points(shard, places) for shard, places in corpus.locate(corpus.spread(SAMPLE))]
        self._landmarks = _cluster_centres(np.vstack(sample))
        self.width = len(self._landmarks)
        sizes, directions = np.linalg.eigh(self._likeness(self._landmarks).astype(float))
        self._whitening = (directions / np.sqrt(sizes.clip(0) + 1e-3)).astype(np.float32)

    def rows(self, shard: ShardFeatures, places: np.ndarray) -> csr_array:
        return csr_array(self._likeness(self._points(shard, places)) @ self._whitening)

    def scorer(self, weights: np.ndarray) -> Scorer:
        per_landmark = self._whitening @ weights
        return lambda shard: self._likeness(self._points(shard, slice(None))) @ per_landmark

    def _points(self, shard: ShardFeatures, places: np.ndarray | slice) -> np.ndarray:
        return np.hstack(
            [axes.coordinates(shard)[places] * share**0.5 for axes, share in self._spaces.items()]
        )

    def _likeness(self, points: np.ndarray) -> np.ndarray:
        exponents = points @ (SHARPNESS * self._landmarks.T)
        exponents -= SHARPNESS
        return np.exp(exponents, out=exponents)


def _cluster_centres(points: np.ndarray) -> np.ndarray:
    """A few steps of k-means by cosine. A centre that no point is nearest to is dropped."""
    centres = np.random.default_rng(0).permutation(points)[:LANDMARKS]
    for _ in range(5):
        nearest = (points @ centres.T).argmax(axis=1)
        centres = normalize((np.unique(nearest)[:, None] == nearest) @ points)
    return centres
