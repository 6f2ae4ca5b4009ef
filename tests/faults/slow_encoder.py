"""Settings whose encoder takes its time and needs no model, which would take a minute to load twice."""

import time

import numpy as np

from citesift.settings import *  # noqa: F403
from models_ml import encoders
from models_ml.vector_cache import VectorCache


def count_letters(texts):
    time.sleep(0.5)
    return np.array([[text.count(letter) for letter in "aeilnost"] for text in texts], dtype=np.float32)


encoders.load_encoder = lambda name, folder: encoders.Encoder(count_letters, VectorCache(folder / "vectors"))
