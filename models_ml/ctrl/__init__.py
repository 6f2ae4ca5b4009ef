"""CTRL-Screener (Li 2023) and its baselines: base vectors, an optional autoencoder, a softmax layer."""

from importlib.util import find_spec
from pathlib import Path

LIBRARIES = ("torch", "gensim", "optuna", "safetensors", "sentencex")


class Unusable(ValueError):
    """The message is written for users."""


def require_libraries(ranker: str) -> None:
    """Call this before importing the package's modules."""
    if missing := [name for name in LIBRARIES if find_spec(name) is None]:
        raise Unusable(
            f"The ranker {ranker} needs {missing[0]}, which is not installed. "
            'Install the extra with: pip install "citesift[embeddings]"'
        )


def pretrained_file(folder: Path, ranker: str) -> Path:
    return folder / f"{ranker}.safetensors"
