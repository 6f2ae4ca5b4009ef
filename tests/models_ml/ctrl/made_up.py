"""Made-up abstracts of several sentences, and a quick encoder for them."""

import random

from sklearn.feature_extraction.text import HashingVectorizer

from models_ml.ctrl import softmax, training
from models_ml.documents import Document
from models_ml.encoders import Encoder
from models_ml.vector_cache import VectorCache
from tests.cast import OTHER, RELEVANT

SYLLABLES = ["ba", "do", "fi", "gu", "ke", "lo", "mi", "nu", "pa", "ro", "si", "tu"]


def abstracts(count, first=0, common=None):
    """Each has words of its own among those of its topic, which for every fifth is sleep."""
    made = []
    for number in range(first, first + count):
        choose = random.Random(number)
        own = ["".join(choose.choices(SYLLABLES, k=2)) for _ in range(3)]
        words = [*own, *(common or (OTHER if number % 5 else RELEVANT))]
        sentences = [f"{' '.join(choose.choices(words, k=8)).capitalize()}." for _ in range(6)]
        made.append(Document(f"Study {number}", " ".join(sentences)))
    return made


def records(count, first=0):
    """As the rows of a file; `tests.cast.truth` knows their verdicts."""
    return [
        {"title": each.title, "abstract": each.abstract, "doi": f"10.1000/test.{number}"}
        for number, each in enumerate(abstracts(count, first), first)
    ]


def train_briefly(monkeypatch):
    """For tests of what surrounds the training."""
    monkeypatch.setattr(training, "TRIALS", 1)
    monkeypatch.setattr(training, "MAX_EPOCHS", 3)
    monkeypatch.setattr(softmax, "MAX_EPOCHS", 20)


def word_count_encoder(folder):
    counter = HashingVectorizer(n_features=64)
    return Encoder(lambda texts: counter.transform(texts).toarray(), VectorCache(folder / "vectors.sqlite3"))
