"""Whether the network learned its own task, on abstracts that it never saw."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import torch

from benchmarks.ctrl.kept import kept_figures
from benchmarks.ctrl.topics import all_abstracts
from benchmarks.ctrl.variants import UNTRAINED, pretrained
from benchmarks.reviews import default_encoder, load_review
from models_ml.ctrl import MARGIN, PRETRAINING_SAMPLE
from models_ml.ctrl.adaptation import REVIEW_SAMPLE, Trainer, encode_examples
from models_ml.ctrl.network import triplet_gaps
from models_ml.ctrl.views import THESIS_AUGMENTATIONS, sample_anchors

HELD_OUT = 400
NEW_TOPIC = "Sep_2021"
NEW_HELD_OUT = 80


def on_held_out() -> dict[str, np.ndarray]:
    """The shares of triplets that violate the margin and that violate 0; the mean cosine; the dimensions."""
    ways: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "base vectors": lambda vectors: vectors,
        "base vectors, centred": lambda vectors: vectors - vectors[:, 0].mean(axis=0),
        UNTRAINED: pretrained(UNTRAINED).refine,
        "margin 0": pretrained("margin 0").refine,
        "ctrl": pretrained("ctrl").refine,
    }
    return {name: _figures(refine(_held_out())) for name, refine in ways.items()}


def after_adapting() -> dict[str, np.ndarray]:
    """The share of triplets that violate the margin in the pretraining topics, and in a new one."""
    names = ("pretrained", "adapted with replay", "adapted without replay")
    return dict(zip(names, kept_figures("replay", _adapt), strict=True))


def _adapt() -> np.ndarray:
    anchors = sample_anchors(load_review(NEW_TOPIC).documents, REVIEW_SAMPLE)
    unseen = encode_examples(anchors[:NEW_HELD_OUT], THESIS_AUGMENTATIONS, default_encoder())
    trainer, start = Trainer("ctrl", default_encoder()), pretrained("ctrl")
    adapted = [trainer.adapt(anchors[NEW_HELD_OUT:], each) for each in (start, replace(start, memory=None))]
    return np.array(
        [[_figures(model.refine(part))[0] for part in (_held_out(), unseen)] for model in (start, *adapted)]
    )


@cache
def _held_out() -> np.ndarray:
    anchors = sample_anchors(all_abstracts(), PRETRAINING_SAMPLE + HELD_OUT)[PRETRAINING_SAMPLE:]
    return encode_examples(anchors, THESIS_AUGMENTATIONS, default_encoder())


def _figures(examples: np.ndarray) -> np.ndarray:
    gaps = triplet_gaps(torch.tensor(examples)).numpy()
    anchors = examples[:, 0] / np.linalg.norm(examples[:, 0], axis=1, keepdims=True)
    cosine = (anchors @ anchors.T)[np.triu_indices(len(anchors), 1)].mean()
    variances = np.linalg.svd(anchors - anchors.mean(axis=0), compute_uv=False) ** 2
    dimensions = np.searchsorted(np.cumsum(variances), 0.9 * variances.sum()) + 1
    return np.array([(gaps < MARGIN).mean(), (gaps < 0).mean(), cosine, dimensions])
