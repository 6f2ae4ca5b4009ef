import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from models_ml.corpus import Corpus
from models_ml.evaluation import TooFewLabels, cross_validate, measure, split
from models_ml.learning import Labels
from models_ml.metrics import loss, read_to_reach, wss95
from models_ml.rankers import make_ranker
from tests.models_ml.synthetic import EVERY_LABEL, INCLUDED, SIZE, documents_with


@given(st.lists(st.booleans(), max_size=50).filter(lambda order: len(set(order)) == 2))
def test_loss_is_one_less_the_area_under_the_curve(order):
    assert loss(np.array(order)) == pytest.approx(1 - roc_auc_score(order, -np.arange(len(order))))


def test_work_saved_counts_up_to_the_record_that_reaches_the_recall():
    order = np.isin(np.arange(100), [*range(18), 39, 99])
    assert wss95(order) == pytest.approx(0.95 - 0.40)
    assert read_to_reach(np.ones(100), 0.55) == 55


def test_ties_earn_nothing_from_the_order_of_the_file():
    assert measure(np.zeros(20), np.arange(20) < 5).wss95 == pytest.approx(-0.05)


def test_each_label_is_tested_once_by_a_model_that_did_not_see_it():
    folds = split(EVERY_LABEL)
    assert sorted(row for _, test in folds for row in test.rows) == list(range(SIZE))
    for training, test in folds:
        assert set(training.rows) == set(range(SIZE)) - set(test.rows)
        assert test.included.sum() == INCLUDED.sum() / 5


def test_labels_that_the_text_does_not_explain_score_about_chance():
    folds = cross_validate(Corpus.from_documents(documents_with()), EVERY_LABEL, make_ranker("words"))
    assert 0.3 < np.mean([fold.auc for fold in folds]) < 0.7


def test_too_few_labels_of_a_kind_are_refused_with_their_counts():
    with pytest.raises(TooFewLabels, match="there are 4 and 12"):
        split(Labels(np.arange(16), INCLUDED[:16]))
