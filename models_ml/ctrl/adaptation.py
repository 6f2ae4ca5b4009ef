"""Learning a representation without labels: first from many topics, then from one review."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from models_ml.catalog import RECIPES
from models_ml.ctrl.network import Autoencoder, TripletLoss, reconstruction_loss
from models_ml.ctrl.representation import Description, Representation
from models_ml.ctrl.training import train
from models_ml.ctrl.views import THESIS_AUGMENTATIONS, Augmentation, draw, sample_anchors, view_of
from models_ml.ctrl.word_vectors import WordVectors, train_word_vectors
from models_ml.documents import Document
from models_ml.encoders import Encoder

MARGIN = 1.5  # on squared distances between vectors of length 1, which lie from 0 to 4
PRETRAINING_SAMPLE = 2000
REVIEW_SAMPLE = 600
FEWEST_ANCHORS = 20
MEMORY_SIZE = 1000
WORD_VECTOR_SAMPLE = 20_000

ENCODING, WORD_TRAINING, TRAINING = "Encoding abstracts", "Training fastText", "Training the autoencoder"

Progress = Callable[[str, float], None]  # the stage, and the share of it that is done


@dataclass(frozen=True, eq=False)
class Trainer:
    ranker: str
    encoder: Encoder | None = None
    encoder_name: str | None = None
    progress: Progress = lambda stage, share: None

    def start(self, documents: Sequence[Document], corpus: Sequence[str]) -> Representation:
        """Base vectors alone."""
        if RECIPES[self.ranker].base == "sentences":
            return Representation(Description(self.ranker, self.encoder_name or "", [*corpus], len(documents)))
        sample = draw(documents, WORD_VECTOR_SAMPLE)
        words = train_word_vectors(sample, partial(self.progress, WORD_TRAINING))
        name = f"fastText, trained on {len(sample):,} citations"
        return Representation(Description(self.ranker, name, [*corpus], len(documents)), words)

    def adapt(self, documents: Sequence[Document], pretrained: Representation | None) -> Representation:
        """For one review. Where nothing is pretrained, from scratch."""
        start = pretrained or self.start(documents, [])
        margin = MARGIN if start.description.margin is None else start.description.margin
        adapted = self.train(start, documents, REVIEW_SAMPLE, margin)
        return replace(adapted, memory=None)

    def train(
        self, start: Representation, documents: Sequence[Document], sample: int, margin: float
    ) -> Representation:
        """`start` itself where the ranker has no autoencoder, or too few abstracts have two sentences."""
        kind = RECIPES[self.ranker].autoencoder
        anchors = sample_anchors(documents, sample) if kind else []
        if len(anchors) < FEWEST_ANCHORS:
            return start
        contrastive = kind == "contrastive"
        augmentations = THESIS_AUGMENTATIONS if contrastive else ()
        examples = encode_examples(anchors, augmentations, start.base(self.encoder), self.progress)
        trained = train(
            start.network or Autoencoder(examples[:, 0].mean(axis=0)),
            TripletLoss(margin) if contrastive else reconstruction_loss,
            examples,
            start.memory,
            progress=partial(self.progress, TRAINING),
        )
        description = replace(
            start.description,
            abstracts_sampled=len(anchors),
            margin=margin if contrastive else None,
            learning_rate=trained.rate,
            epochs=trained.epochs,
            held_out_loss=trained.held_out_loss,
        )
        return Representation(description, start.words, trained.network, examples[:MEMORY_SIZE])


def encode_examples(
    anchors: Sequence[Document],
    augmentations: Sequence[Augmentation],
    base: Encoder | WordVectors,
    progress: Progress = lambda stage, share: None,
) -> np.ndarray:
    """By abstract: its own base vector, then that of each view."""
    texts = [each for anchor in anchors for each in (anchor, *(view_of(anchor, way) for way in augmentations))]
    vectors = base.encode(texts, lambda done, total: progress(ENCODING, done / total))
    return vectors.reshape(len(anchors), 1 + len(augmentations), -1)
