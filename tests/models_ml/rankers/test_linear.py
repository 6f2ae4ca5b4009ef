import numpy as np
import pytest

from models_ml.blocks import WordBlock, one_row
from models_ml.corpus import Corpus
from models_ml.learning import Labels
from models_ml.rankers import linear
from models_ml.rankers.linear import LinearModel
from tests.models_ml.synthetic import INCLUDED, documents_with


@pytest.mark.parametrize("group_size", [500, 15])
def test_held_out_scores_equal_those_of_refitting_without_each_label(group_size, monkeypatch):
    monkeypatch.setattr(linear, "GROUP_SIZE", group_size)
    corpus = Corpus.from_documents(documents_with())
    block, rows = WordBlock(corpus, "text"), np.random.default_rng(0).permutation(30)
    labels, costs = Labels(rows, INCLUDED[rows]), np.where(INCLUDED[rows], 3, 0.1)
    leaning = {block: one_row(block, corpus.shards[0], 3)}

    def fit(kept):
        return LinearModel(corpus, labels[kept], {block: 1.0}, costs[kept], leaning)

    refitted = [corpus.per_row(fit(rows != row).score)[row] for row in rows]
    model = fit(rows >= 0)
    assert np.abs(corpus.per_row(model.score)[rows] - refitted).max() > 0.5
    assert np.allclose(model.held_out(), refitted, atol=0.03 if group_size > len(rows) else 0.15)
