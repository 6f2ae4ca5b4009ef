"""Writing a review's feature files, and loading them as a corpus."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from jobs.runner import Run
from models_ml import corpus
from models_ml.facets import Facet, facet_presence
from models_ml.features import FEATURE_VERSION, WordCounts, count_words
from models_ml.files import DamagedFile, load_arrays, save_arrays
from reviews.models import Review
from reviews.records import to_documents
from screening.models import Shard
from screening.shards import SHARD_SIZE, citations_of, encoder_of, shard_file, shards_of


@dataclass(frozen=True)
class Files:
    rows: Path
    words: Path
    facets: Path | None
    vectors: Path | None


@dataclass(frozen=True, eq=False)
class Features:
    corpus: corpus.Corpus
    ids: np.ndarray  # of the citation in each row, ascending
    has_abstract: np.ndarray

    def rows_of(self, citation_ids: list[int]) -> np.ndarray:
        return np.searchsorted(self.ids, np.array(citation_ids, dtype=np.int64))


def files_of(review: Review, shard: Shard) -> Files:
    encoder = encoder_of(review)
    return Files(
        rows=shard_file(review, shard, "rows"),
        words=shard_file(review, shard, "words", FEATURE_VERSION),
        facets=shard_file(review, shard, "facets", [FEATURE_VERSION, review.facets])
        if review.facets
        else None,
        vectors=shard_file(review, shard, "vectors", encoder) if encoder else None,
    )


def load_features(run: Run, review: Review, shards: list[Shard]) -> Features | None:
    """None if child jobs must first write the files. Vectors join once every shard has them."""
    for _ in range(2):  # the second time, damaged files have been removed
        files = [files_of(review, shard) for shard in shards]
        missing = [shard for shard, names in zip(shards, files, strict=True) if not _is_written(names)]
        if sum(shard.size for shard in missing) > SHARD_SIZE:
            with run.publishing():
                for shard in missing:
                    run.spawn("featurise", shard_id=shard.id)
            return None
        for shard in missing:
            _write(review, shard)
        with_vectors = all(names.vectors and names.vectors.exists() for names in files)
        try:
            return _open(tuple(files), with_vectors)
        except DamagedFile:
            _remove_damaged(files)
    raise DamagedFile(f"The feature files in {review.derived_folder} cannot be read back.")


def featurise(run: Run, shard_id: int) -> None:
    if shard := Shard.objects.filter(id=shard_id).select_related("source__review").first():
        _write(shard.source.review, shard)


def remove_unused(review: Review, *also_used: Path) -> None:
    used = {path for shard in shards_of(review) for path in vars(files_of(review, shard)).values()} | {
        *also_used
    }
    for path in (review.derived_folder / "shards").glob("[!.]*"):
        if path not in used:
            with suppress(OSError):  # Windows keeps a file that another process has mapped
                path.unlink()


def _is_written(files: Files) -> bool:
    return all(path.exists() for path in (files.rows, files.words, files.facets) if path)


def _write(review: Review, shard: Shard) -> None:
    files = files_of(review, shard)
    by_id = to_documents(citations_of(shard))
    documents = list(by_id.values())
    if not files.words.exists():
        count_words(documents).save(files.words)
    if files.facets and not files.facets.exists():
        facets = [Facet(facet["name"], tuple(facet["terms"])) for facet in review.facets]
        save_arrays(files.facets, {"facets": facet_presence(facets, documents)})
    has_abstract = np.array([document.has_abstract for document in documents])
    save_arrays(files.rows, {"ids": np.array(list(by_id), dtype=np.int64), "has_abstract": has_abstract})


@lru_cache(maxsize=4)
def _open(files: tuple[Files, ...], with_vectors: bool) -> Features:
    shards = [
        corpus.Shard(
            WordCounts.load(names.words),
            load_arrays(names.vectors)["vectors"] if with_vectors and names.vectors else None,
            load_arrays(names.facets)["facets"] if names.facets else None,
        )
        for names in files
    ]
    rows = [load_arrays(names.rows) for names in files]
    ids, has_abstract = (np.concatenate([part[name] for part in rows]) for name in ("ids", "has_abstract"))
    return Features(corpus.Corpus(shards), ids, has_abstract)


def _remove_damaged(files: list[Files]) -> None:
    for names in files:
        for path in filter(None, vars(names).values()):
            load: Callable[[Path], object] = WordCounts.load if path == names.words else load_arrays
            try:
                load(path)
            except DamagedFile:
                path.unlink(missing_ok=True)
