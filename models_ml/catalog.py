"""The rankers and encoders by name, without importing any of them."""

from dataclasses import dataclass
from typing import Literal

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_ENCODER = "none"

DEFAULT_RANKER = "hybrid"
DEFAULT_RECALL_BIAS = 10.0


@dataclass(frozen=True)
class RankerInfo:
    name: str
    title: str
    summary: str
    uses_vectors: bool


@dataclass(frozen=True)
class Recipe:
    """CTRL-Screener and its baselines: base vectors, perhaps an autoencoder, then a softmax layer."""

    title: str
    base: Literal["sentences", "words"]
    autoencoder: Literal["contrastive", "reconstruction"] | None = None

    @property
    def needs_training(self) -> bool:
        """On text without labels, before the softmax layer can read a citation."""
        return self.base == "words" or self.autoencoder is not None

    @property
    def summary(self) -> str:
        base = "sentence vectors" if self.base == "sentences" else "averaged fastText word vectors"
        network = {
            "contrastive": ", through a network trained to recognise an abstract from some of its sentences",
            "reconstruction": ", through a network trained to reconstruct them",
            None: " alone",
        }
        return f"For research. Learns from {base}{network[self.autoencoder]}."


RECIPES = {
    "ctrl": Recipe("CTRL-Screener", "sentences", "contrastive"),
    "ctrl-fasttext": Recipe("CTRL-Screener on fastText", "words", "contrastive"),
    "sbert": Recipe("Sentence-BERT", "sentences"),
    "sbert-ae": Recipe("Sentence-BERT with an autoencoder", "sentences", "reconstruction"),
    "fasttext": Recipe("fastText", "words"),
    "fasttext-ae": Recipe("fastText with an autoencoder", "words", "reconstruction"),
}

RANKERS = {
    info.name: info
    for info in (
        RankerInfo(
            "hybrid",
            "Words and meaning",
            "Learns from words, subtopics, authors and years, and from sentence vectors once they are ready.",
            uses_vectors=True,
        ),
        RankerInfo(
            "words",
            "Words only",
            "The default without sentence vectors. It needs no download and less computing.",
            uses_vectors=False,
        ),
        RankerInfo(
            "mcnamee",
            "McNamee et al. 2017",
            "Words, facets and their combinations, with a separate model for citations without an abstract.",
            uses_vectors=False,
        ),
        *(
            RankerInfo(name, recipe.title, recipe.summary, uses_vectors=recipe.base == "sentences")
            for name, recipe in RECIPES.items()
        ),
    )
}


def title_of(ranker: str) -> str:
    """An archive may name a ranker that this version lacks."""
    return RANKERS[ranker].title if ranker in RANKERS else ranker
