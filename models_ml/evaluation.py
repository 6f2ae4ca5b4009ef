"""Cross-validation of a ranker on labels that are already known."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from models_ml.corpus import Corpus
from models_ml.learning import Labels, Ranker, learn
from models_ml.metrics import wss95


class TooFewLabels(ValueError):
    """The message is written for users."""


@dataclass(frozen=True)
class FoldResult:
    auc: float
    wss95: float
    average_precision: float


def cross_validate(
    corpus: Corpus, labels: Labels, ranker: Ranker, folds: int = 5, seed: int = 0
) -> list[FoldResult]:
    """Each fold is ranked by a model trained on the others."""
    return [
        measure(learn(corpus, training, ranker).scores[test.rows], test.included)
        for training, test in split(labels, folds, seed)
    ]


def split(labels: Labels, folds: int = 5, seed: int = 0) -> list[tuple[Labels, Labels]]:
    """Training and test labels for each fold, all with about the same share of included."""
    included = int(labels.included.sum())
    if min(included, len(labels) - included) < folds:
        raise TooFewLabels(
            f"Cross-validation needs at least {folds} included and {folds} excluded records; "
            f"there are {included:,} and {len(labels) - included:,}."
        )
    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    return [
        (labels[training], labels[test]) for training, test in splitter.split(labels.rows, labels.included)
    ]


def measure(scores: np.ndarray, included: np.ndarray) -> FoldResult:
    order = np.lexsort((included, -scores))  # among ties the included come last, whatever the file's order
    return FoldResult(
        float(roc_auc_score(included, scores)),
        wss95(included[order]),
        float(average_precision_score(included, scores)),
    )
