"""What the file commands need for CTRL-Screener and its baselines."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from django.conf import settings
from django.core.management.base import CommandError
from tqdm import tqdm

from models_ml.catalog import NO_ENCODER, RANKERS
from models_ml.ctrl import ENCODING, Progress, Unusable
from models_ml.documents import Document
from models_ml.encoders import Encoder, EncoderUnavailable, load_encoder


def required_encoder(ranker: str, name: str) -> Encoder | None:
    """None for a ranker that needs none. Unlike the default ranker, these cannot do without."""
    if not RANKERS[ranker].uses_vectors:
        return None
    if name == NO_ENCODER:
        raise CommandError(f"The ranker {ranker} needs a sentence encoder. Name one with --encoder.")
    try:
        return load_encoder(name, settings.CITESIFT_VECTOR_CACHE)
    except EncoderUnavailable as error:
        raise CommandError(str(error)) from error


def adapted_vectors(ranker: str, encoder_name: str, documents: Sequence[Document]) -> np.ndarray:
    """As a live review of these citations would have them."""
    from models_ml.ctrl.adaptation import Trainer  # imports torch
    from models_ml.ctrl.representation import find_pretrained

    encoder = required_encoder(ranker, encoder_name)
    try:
        with stage_bar() as progress:
            pretrained = find_pretrained(settings.CITESIFT_PRETRAINED, ranker, encoder_name)
            adapted = Trainer(ranker, encoder, encoder_name, progress).adapt(documents, pretrained)
            return adapted.encode(documents, encoder, lambda done, total: progress(ENCODING, done / total))
    except Unusable as error:
        raise CommandError(str(error)) from error


@contextmanager
def stage_bar() -> Iterator[Progress]:
    with tqdm(total=1, bar_format="{l_bar}{bar}| {remaining}", disable=None, leave=False) as bar:

        def show(stage: str, share: float) -> None:
            if not bar.disable and (bar.desc != stage or share < bar.n):
                bar.set_description_str(stage, refresh=False)
                bar.reset()
            bar.update(share - bar.n)

        yield show
