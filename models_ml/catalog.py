"""The rankers and encoders by name, without importing any of them."""

from dataclasses import dataclass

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


RANKERS = {
    info.name: info
    for info in (
        RankerInfo(
            "hybrid",
            "Words and meaning",
            "Learns from the words of each citation and, once they are computed, from sentence vectors.",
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
    )
}
