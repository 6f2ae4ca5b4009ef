"""Small synthetic reviews in which one cue at a time marks the included."""

import numpy as np
from sklearn.metrics import roc_auc_score

from models_ml.documents import Document
from models_ml.learning import Labels, learn

SIZE = 120
INCLUDED = np.arange(SIZE) % 4 == 0
FIRST_HALF = Labels(np.arange(SIZE // 2), INCLUDED[: SIZE // 2])
EVERY_LABEL = Labels(np.arange(SIZE), INCLUDED)


def filler(rng, count):
    return " ".join(f"term{number}" for number in rng.integers(80, size=count))


def documents_with(cue=lambda row, included: {}):
    """Random words, but for the fields that `cue` gives."""
    rng = np.random.default_rng(0)
    return [
        Document(**{"title": filler(rng, 4), "abstract": filler(rng, 20)} | cue(row, included))
        for row, included in enumerate(INCLUDED)
    ]


def asthma_review():
    rng = np.random.default_rng(1)
    topics = {True: "inhaled steroids for asthma", False: "soil erosion on farms"}
    return documents_with(
        lambda row, included: {
            "title": f"{topics[included]} {filler(rng, 2)}",
            "abstract": f"{filler(rng, 20)} {topics[included]}",
            "authors": "Okafor, Ngozi" if included else "Lindqvist, Per",
            "year": 1990 + row % 25,
        }
    )


def unread_auc(corpus, ranker):
    """How well the first half's labels rank the second half."""
    return roc_auc_score(INCLUDED[SIZE // 2 :], learn(corpus, FIRST_HALF, ranker).scores[SIZE // 2 :])
