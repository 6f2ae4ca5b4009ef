import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from models_ml.corpus import Corpus
from models_ml.ctrl.softmax import Softmax
from models_ml.documents import Document
from models_ml.learning import Labels, learn

pytestmark = pytest.mark.standalone

INCLUDED = np.arange(200) % 5 == 0


def vectors_with(signal):
    vectors = np.random.default_rng(0).normal(size=(200, 100)).astype(np.float32)
    vectors[INCLUDED, :10] += signal
    return vectors


def ranked(signal, rows, ranker=None):
    corpus = Corpus.from_documents([Document("")] * 200, vectors_with(signal))
    return learn(corpus, Labels(rows, INCLUDED[rows]), ranker or Softmax())


@pytest.mark.parametrize("turns", [1, 4])
def test_it_ranks_unlabelled_rows_about_as_well_as_logistic_regression(turns):
    scores = ranked(1.5, np.arange(100), Softmax(turns)).scores
    vectors = vectors_with(1.5)
    peer = LogisticRegression(class_weight="balanced").fit(vectors[:100], INCLUDED[:100])
    theirs = roc_auc_score(INCLUDED[100:], peer.decision_function(vectors[100:]))
    assert roc_auc_score(INCLUDED[100:], scores[100:]) > theirs - 0.02


def test_one_label_of_each_kind_is_enough():
    assert roc_auc_score(INCLUDED[2:], ranked(3, np.array([0, 1])).scores[2:]) > 0.9


def test_held_out_scores_know_nothing_of_labels_that_the_layer_only_memorised():
    ranking = ranked(0, np.arange(200))
    assert roc_auc_score(INCLUDED, ranking.scores) > 0.8
    assert roc_auc_score(INCLUDED, ranking.held_out) < 0.65


def test_validation_stops_sooner_on_noise_than_on_a_signal():
    noise, signal = (ranked(strength, np.arange(200)).model.layers for strength in (0, 3))
    assert noise.epochs * noise.rate < signal.epochs * signal.rate / 10
