from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack, vstack
from sklearn.svm import LinearSVC

from models_ml.blocks import Block, WordBlock
from models_ml.corpus import Corpus, Shard
from models_ml.learning import Labels

GROUP_SIZE = 500


class LinearModel:
    def __init__(
        self, corpus: Corpus, labels: Labels, blocks: Mapping[Block, float], costs: np.ndarray
    ) -> None:
        order = np.argsort(labels.rows, kind="stable")
        located = list(corpus.locate(labels.rows[order]))
        parts = [
            vstack([block.rows(shard, places) for shard, places in located]) * share**0.5
            for block, share in blocks.items()
        ]
        wide = hstack(parts, format="csr")[np.argsort(order)]
        used, columns = np.unique(wide.indices, return_inverse=True)
        self._rows = csr_array(
            (wide.data.astype(float), columns.astype(np.int32), wide.indptr.astype(np.int32))
        )
        self._signs, self._costs = np.where(labels.included, 1.0, -1.0), costs
        self._svm = LinearSVC(dual=True, tol=1e-3, random_state=0).fit(self._rows, self._signs, costs)
        weights = np.zeros(wide.shape[1], dtype=np.float32)
        weights[used] = self._svm.coef_[0]
        split = np.split(weights, np.cumsum([block.width for block in blocks])[:-1])
        self.weights = {block: part * blocks[block] ** 0.5 for block, part in zip(blocks, split, strict=True)}

    def score(self, shard: Shard) -> np.ndarray:
        return sum(block.score(shard, part) for block, part in self.weights.items()) + self._svm.intercept_[0]

    def word_weights(self, has_abstract: bool) -> dict[WordBlock, np.ndarray]:
        return {block: part for block, part in self.weights.items() if isinstance(block, WordBlock)}

    def held_out(self) -> np.ndarray:
        scores = self._svm.decision_function(self._rows)
        support = np.flatnonzero(self._signs * scores < 1)
        support = support[np.argsort(-self._costs[support], kind="stable")]
        for start in range(0, len(support), GROUP_SIZE):
            group = support[start : start + GROUP_SIZE]
            rows, ridge = self._rows[group], 0.5 / self._costs[group]
            inverse = np.linalg.inv((rows @ rows.T).toarray() + 1 + np.diag(ridge))
            signs = self._signs[group]
            scores[group] = signs - (signs - scores[group]) / (ridge * inverse.diagonal())
        return scores
