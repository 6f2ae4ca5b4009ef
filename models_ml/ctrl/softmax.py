"""The softmax layer that each review trains on its own labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from models_ml.blocks import VectorBlock, gather
from models_ml.corpus import Corpus, Shard
from models_ml.learning import Labels, Question

FOLDS = 4
RATES = (0.003, 0.01, 0.03)
MAX_EPOCHS = 200
MIN_EPOCHS = 10
PATIENCE = 20


@dataclass(frozen=True)
class Softmax:
    """The thesis validates on one fold of the labels. With more turns, each does, and the layers are averaged."""

    turns: int = FOLDS
    uses_vectors: bool = True

    def fit(self, corpus: Corpus, labels: Labels, question: Question | None) -> "SoftmaxModel":
        return SoftmaxModel(corpus, labels, self.turns)


class SoftmaxModel:
    """A softmax over two classes is the logistic function of the difference of their logits, which is learned."""

    def __init__(self, corpus: Corpus, labels: Labels, turns: int) -> None:
        self._block = corpus.derived(VectorBlock)
        rows = gather(self._block, corpus, labels.rows).toarray()
        rows = np.column_stack([rows, np.ones(len(rows))]).astype(np.float32)
        fold = _deal_folds(labels.included)
        layers, self.rate, self.epochs = _train(rows, labels.included, fold[:, None] == np.arange(turns))
        self._layer = layers.mean(axis=1)
        scores = rows @ layers
        self._held_out = np.where(
            fold < turns, scores[np.arange(len(rows)), fold % turns], scores.mean(axis=1)
        )

    def score(self, shard: Shard) -> np.ndarray:
        return self._block.score(shard, self._layer[:-1]) + self._layer[-1]

    def held_out(self) -> np.ndarray:
        return self._held_out


def _deal_folds(included: np.ndarray) -> np.ndarray:
    """Each kind is dealt round the folds. The only label of its kind gets none (-1), and always trains."""
    fold = np.full(len(included), -1)
    for kind in (included, ~included):
        if kind.sum() > 1:
            fold[kind] = np.random.default_rng(0).permutation(kind.sum()) % FOLDS
    return fold


def _train(rows: np.ndarray, included: np.ndarray, validates: np.ndarray) -> tuple[np.ndarray, float, int]:
    """A layer for each turn, at the rate and epoch that validate best. All turns and rates train at once."""
    inputs, targets = torch.from_numpy(rows), torch.tensor(included, dtype=torch.float32)[:, None, None]
    training, validation = _balanced(included, ~validates), _balanced(included, validates)
    layers = [torch.zeros(rows.shape[1], validates.shape[1]) for _ in RATES]
    optimiser = torch.optim.Adam(
        [{"params": [each], "lr": rate} for each, rate in zip(layers, RATES, strict=True)], fused=True
    )
    least, best = np.inf, (layers[0].numpy().copy(), RATES[0], 0)
    for epoch in range(MAX_EPOCHS + 1):
        logits = (inputs @ torch.cat(layers, dim=1)).unflatten(1, (len(RATES), -1))
        if epoch >= MIN_EPOCHS:
            losses = binary_cross_entropy_with_logits(
                logits, targets.expand_as(logits), validation, reduction="none"
            ).sum(dim=(0, 2))
            place = int(losses.argmin())
            if losses[place] < least:
                least, best = losses[place], (layers[place].numpy().copy(), RATES[place], epoch)
            elif epoch - best[2] >= PATIENCE:
                break
        gradient = inputs.T @ ((logits.sigmoid() - targets) * training).flatten(1)
        for layer, part in zip(layers, gradient.chunk(len(RATES), dim=1), strict=True):
            layer.grad = part.contiguous()
        optimiser.step()
    return best


def _balanced(included: np.ndarray, chosen: np.ndarray) -> Any:
    """Weights by row, rate and turn, under which the chosen of each kind weigh 1 together."""
    kinds = (chosen & included[:, None], chosen & ~included[:, None])
    weights = sum(kind / np.maximum(kind.sum(axis=0), 1) for kind in kinds)
    return torch.tensor(weights, dtype=torch.float32)[:, None, :]
