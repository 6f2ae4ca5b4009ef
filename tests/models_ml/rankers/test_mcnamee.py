from dataclasses import replace

import numpy as np
import pytest

from models_ml.corpus import Corpus
from models_ml.facets import Facet
from models_ml.learning import learn
from models_ml.rankers import make_ranker
from tests.models_ml.synthetic import (
    EVERY_LABEL,
    FIRST_HALF,
    INCLUDED,
    asthma_review,
    documents_with,
    unread_auc,
)

PAPER = make_ranker("mcnamee")


def test_cross_products_learn_what_no_sum_of_facets_can():
    def exactly_one_facet(row, included):
        nurse = row // 4 % 2 == 0
        training = nurse != included
        return {"title": f"{'nurse' if nurse else 'a'}{row} {'training' if training else 'b'}{row}"}

    documents = documents_with(exactly_one_facet)
    facets = [Facet("Workers", ("nurse*",)), Facet("Intervention", ("training*",))]
    assert unread_auc(Corpus.from_documents(documents, None, facets), PAPER) > 0.95
    assert unread_auc(Corpus.from_documents(documents), PAPER) < 0.7


def test_a_higher_recall_bias_moves_the_hyperplane_toward_the_excluded():
    corpus = Corpus.from_documents(documents_with())
    low, high = (learn(corpus, FIRST_HALF, make_ranker("mcnamee", recall_bias=j)).scores for j in (1, 10))
    assert high.mean() > low.mean() + 0.1


@pytest.mark.parametrize("bias", [0, -1, float("nan"), float("inf")])
def test_an_impossible_recall_bias_is_refused(bias):
    with pytest.raises(ValueError, match="above 0"):
        make_ranker("mcnamee", recall_bias=bias)


def test_records_without_an_abstract_are_scored_as_if_no_record_had_one():
    documents = asthma_review()
    bare = [replace(document, abstract="") for document in documents]
    mixed, stripped = (
        learn(Corpus.from_documents(each), FIRST_HALF, PAPER) for each in (documents[:100] + bare[100:], bare)
    )
    assert np.allclose(mixed.scores[100:], stripped.scores[100:])
    assert not np.allclose(mixed.scores[:100], stripped.scores[:100], atol=0.01)
    assert mixed.scores[100:][INCLUDED[100:]].min() > mixed.scores[~INCLUDED].max()


def test_held_out_scores_come_from_the_model_that_scores_the_record():
    documents = documents_with(lambda row, included: {} if row % 3 else {"abstract": ""})
    bare = [replace(document, abstract="") for document in documents]
    mixed, stripped = (learn(Corpus.from_documents(each), EVERY_LABEL, PAPER) for each in (documents, bare))
    assert list(np.flatnonzero(np.isclose(mixed.held_out, stripped.held_out))) == list(range(0, 120, 3))
