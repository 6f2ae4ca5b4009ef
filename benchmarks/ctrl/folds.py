"""The thesis's protocol: of five folds, one tests, one validates and three train."""

from functools import cache, partial

import numpy as np

from benchmarks.ctrl.kept import kept_figures
from benchmarks.ctrl.topics import Topic, load_topics
from benchmarks.ctrl.variants import MARGINS, pretrained
from benchmarks.reviews import default_encoder
from models_ml.corpus import Corpus
from models_ml.ctrl.softmax import Softmax, SoftmaxModel
from models_ml.evaluation import measure, split
from models_ml.learning import Ranker, learn
from models_ml.rankers import make_ranker

SPLITS = 3  # of each topic into five folds; the thesis makes one
TUNED_MARGIN = "margin chosen on the validation fold"
HYBRID_ON_ABSTRACTS = "hybrid on abstracts alone"


def five_fold(name: str, topics: list[Topic] | None = None) -> np.ndarray:
    """By topic: the mean AUC and WSS@95 of the test folds."""
    return np.array([_by_fold(name, topic)[:, :2].mean(axis=0) for topic in topics or load_topics()])


def _by_fold(name: str, topic: Topic) -> np.ndarray:
    """AUC, WSS@95 and the softmax layer's validation loss."""
    if name != TUNED_MARGIN:
        return kept_figures(f"{name}/{topic.name}", partial(_measure, name, topic))
    by_margin = np.array([_by_fold(each, topic) for each in MARGINS])
    return by_margin[by_margin[:, :, 2].argmin(axis=0), np.arange(by_margin.shape[1])]


def _measure(name: str, topic: Topic) -> np.ndarray:
    corpus, ranker = _prepare(name, topic)
    figures = []
    for seed in range(SPLITS):
        for training, test in split(topic.labels, seed=seed):
            ranking = learn(corpus, training, ranker)
            result = measure(ranking.scores[test.rows], test.included)
            validated = ranking.model.layers.validation_loss if isinstance(ranking.model, SoftmaxModel) else 0
            figures.append((result.auc, result.wss95, validated))
    return np.array(figures)


def _prepare(name: str, topic: Topic) -> tuple[Corpus, Ranker]:
    if name == "hybrid":
        vectors = default_encoder().encode(topic.documents)
        return Corpus.from_documents(topic.documents, vectors), make_ranker("hybrid")
    corpus = _abstracts(topic)
    if name == HYBRID_ON_ABSTRACTS:
        return corpus, make_ranker("hybrid")
    model = pretrained(name)
    vectors = model.encode(topic.abstracts, None) if model.words else model.refine(_vectors(corpus))
    return corpus.with_vectors(vectors), Softmax(turns=1)


@cache
def _abstracts(topic: Topic) -> Corpus:
    return Corpus.from_documents(topic.abstracts, default_encoder().encode(topic.abstracts))


def _vectors(corpus: Corpus) -> np.ndarray:
    return corpus.per_row(lambda shard: np.asarray(shard.vectors))
