from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from models_ml.documents import Document
from models_ml.facets import Facet, facet_presence
from models_ml.features import WordCounts, count_words
from models_ml.statistics import Statistics

SHARD_SIZE = 5000

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ShardFeatures:
    words: WordCounts
    vectors: np.ndarray | None = None
    facets: np.ndarray | None = None

    def __post_init__(self) -> None:
        if any(part is not None and len(part) != len(self) for part in (self.vectors, self.facets)):
            raise ValueError("A shard's vectors and facets need a row for each of its documents.")

    def __len__(self) -> int:
        return len(self.words)


class Corpus:
    """A review's features, with rows numbered through the shards. Keep it between retrains: it caches."""

    def __init__(self, shards: Sequence[ShardFeatures], statistics: Statistics | None = None) -> None:
        self.shards = tuple(shards)
        self.statistics = statistics or Statistics(shard.words for shard in shards)
        self._starts = np.cumsum([0, *map(len, self.shards)])
        self._derived: dict[Hashable, Any] = {}

    @classmethod
    def from_documents(
        cls, documents: Sequence[Document], vectors: np.ndarray | None = None, facets: Sequence[Facet] = ()
    ) -> "Corpus":
        parts = [slice(start, start + SHARD_SIZE) for start in range(0, len(documents), SHARD_SIZE)]
        return cls(
            [
                ShardFeatures(
                    count_words(documents[part]),
                    None if vectors is None else vectors[part],
                    facet_presence(facets, documents[part]) if facets else None,
                )
                for part in parts
            ]
        )

    def with_vectors(self, vectors: np.ndarray) -> "Corpus":
        """The same words and facets with other vectors."""
        parts = zip(self.shards, np.split(vectors, self._starts[1:-1]), strict=True)
        return Corpus([replace(shard, vectors=part) for shard, part in parts], self.statistics)

    def __len__(self) -> int:
        return int(self._starts[-1])

    @property
    def has_vectors(self) -> bool:
        return len(self) > 0 and all(shard.vectors is not None for shard in self.shards)

    @property
    def facet_count(self) -> int:
        """Zero unless every shard has the same number of facets."""
        counts = {0 if shard.facets is None else shard.facets.shape[1] for shard in self.shards}
        return counts.pop() if len(counts) == 1 else 0

    def per_row(self, of_shard: Callable[[ShardFeatures], np.ndarray]) -> np.ndarray:
        """Join what a function gives for each shard."""
        return np.concatenate([of_shard(shard) for shard in self.shards] or [np.zeros(0)])

    def spread(self, count: int) -> np.ndarray:
        """At most this many rows, evenly spaced."""
        return np.arange(0, len(self), -(-len(self) // count))

    def locate(self, rows: np.ndarray) -> Iterator[tuple[ShardFeatures, np.ndarray]]:
        """Each shard that holds some of the ascending rows, with their places in it."""
        for shard, start, part in zip(
            self.shards, self._starts, np.split(rows, np.searchsorted(rows, self._starts[1:])), strict=False
        ):
            if len(part):
                yield shard, part - start

    def derived(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(corpus, *arguments)`, computed once."""
        key = (make, arguments)
        if key not in self._derived:
            self._derived[key] = make(self, *arguments)
        return self._derived[key]
