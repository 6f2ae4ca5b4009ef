from dataclasses import dataclass

import numpy as np

from models_ml.blocks import Block, VectorBlock, WordBlock
from models_ml.corpus import Corpus
from models_ml.learning import Labels, Question
from models_ml.rankers.linear import LinearModel


@dataclass(frozen=True)
class Hybrid:
    uses_vectors: bool

    def fit(self, corpus: Corpus, labels: Labels, question: Question | None) -> LinearModel:
        blocks: dict[Block, float] = {
            corpus.derived(WordBlock, "text"): 0.85,
            corpus.derived(WordBlock, "title"): 0.15,
        }
        if self.uses_vectors and corpus.has_vectors:
            blocks[corpus.derived(VectorBlock)] = 0.05
        included = labels.included
        weights = np.where(included, 9.8 / included.sum(), 1 / (~included).sum())
        return LinearModel(corpus, labels, blocks, 0.11 * weights / weights.mean())
