"""Simulated screening with `ctrl` as a live review has it, and with its vectors inside `hybrid`."""

from functools import partial

import numpy as np

from benchmarks.ctrl.kept import kept_figures, kept_model
from benchmarks.ranking import reading_order
from benchmarks.reviews import default_encoder, load_review, review_names
from models_ml.catalog import DEFAULT_ENCODER
from models_ml.corpus import Corpus
from models_ml.ctrl.adaptation import Trainer
from models_ml.metrics import loss, wss95
from models_ml.rankers import make_ranker

REVIEWS = 4  # the smallest, since each needs views of its own
HYBRID_WITH_CTRL = "hybrid with ctrl vectors"


def simulated(name: str) -> np.ndarray:
    """By review: the loss and WSS@95, as means over its three runs."""
    return np.array(
        [
            kept_figures(f"simulated {name}/{review}", partial(_simulate, name, review)).mean(axis=0)
            for review in review_names()[:REVIEWS]
        ]
    )


def _simulate(name: str, review_name: str) -> np.ndarray:
    review = load_review(review_name)
    vectors = review.vectors
    if name in ("ctrl", HYBRID_WITH_CTRL):
        trainer = Trainer("ctrl", default_encoder(), DEFAULT_ENCODER)
        vectors = kept_model(review_name, partial(trainer.adapt, review.documents, None)).refine(vectors)
    corpus = Corpus.from_documents(review.documents, vectors)
    ranker = make_ranker("hybrid" if name == HYBRID_WITH_CTRL else name)
    orders = [review.included[reading_order(review, corpus, ranker, run.priors)] for run in review.runs]
    return np.array([(loss(order), wss95(order)) for order in orders])
