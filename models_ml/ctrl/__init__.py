"""CTRL-Screener (Li 2023) and its baselines: base vectors, an optional autoencoder, a softmax layer."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from models_ml.catalog import RECIPES

LIBRARIES = ("torch", "gensim", "optuna", "safetensors", "sentencex")

MARGIN = 1.5  # on squared distances between vectors of length 1, which lie from 0 to 4
PRETRAINING_SAMPLE = 2000
FEWEST_ANCHORS = 20

ENCODING, WORD_TRAINING, TRAINING = "Encoding abstracts", "Training fastText", "Training the autoencoder"

Progress = Callable[[str, float], None]  # the stage, and the share of it that is done


class Unusable(ValueError):
    """The message is written for users."""


def missing_library() -> str | None:
    return next((name for name in LIBRARIES if find_spec(name) is None), None)


def require_libraries(ranker: str) -> None:
    """Call this before importing the package's modules."""
    if missing := missing_library():
        raise Unusable(
            f"The ranker {ranker} needs {missing}, which is not installed. "
            'Install the extra with: pip install "citesift[embeddings]"'
        )


def model_file(folder: Path, ranker: str) -> Path:
    return folder / f"{ranker}.safetensors"


def word_source(ranker: str) -> str | None:
    """The ranker whose word vectors this one shares, where it has no pretrained model of its own."""
    recipe = RECIPES[ranker]
    return "fasttext" if recipe.base == "words" and recipe.autoencoder else None


def pretrained_file(folder: Path, ranker: str) -> Path | None:
    paths = (model_file(folder, name) for name in (ranker, word_source(ranker)) if name)
    return next((path for path in paths if path.exists()), None)
