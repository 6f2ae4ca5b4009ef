"""Writing a review's feature files, and loading them as a corpus."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from jobs.runner import Run
from models_ml.corpus import Corpus, ShardFeatures
from models_ml.documents import Document
from models_ml.facets import Facet, facet_presence
from models_ml.features import FEATURE_VERSION, WordCounts, count_words
from models_ml.files import DamagedFile, load_arrays, map_arrays, remove_others, save_arrays
from models_ml.statistics import statistics_of
from reviews.models import Review
from reviews.records import to_documents
from screening.models import Shard
from screening.ranking.shards import SHARD_SIZE, citations_of, encoder_of, shard_file, shards_of

KEPT_OPEN = 4  # reviews, in each worker


T = TypeVar("T")

Version = tuple[tuple[str, int, int], ...]  # the name, size and time of each file of a shard


@dataclass(frozen=True)
class Files:
    rows: Path
    words: Path
    facets: Path | None
    vectors: Path | None


@dataclass(frozen=True, eq=False)
class Features:
    corpus: Corpus
    ids: np.ndarray  # of the citation in each row, ascending
    has_abstract: np.ndarray
    # What others work out from these rows. It goes when they do, and so keeps no files mapped.
    _memo: dict[str, tuple[object, Any]] = field(default_factory=dict, init=False)

    def remembered(self, name: str, version: object, compute: Callable[[], T]) -> T:
        if name not in self._memo or self._memo[name][0] != version:
            self._memo[name] = version, compute()
        return self._memo[name][1]

    def rows_of(self, citation_ids: list[int] | np.ndarray) -> np.ndarray:
        return np.searchsorted(self.ids, np.array(citation_ids, dtype=np.int64))


class _OpenShard(NamedTuple):
    features: ShardFeatures
    rows: dict[str, np.ndarray]


_opened: OrderedDict[str, tuple[dict[Version, _OpenShard], Features]] = OrderedDict()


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
            return open_features(review.scope, files, with_vectors)
        except DamagedFile:
            _remove_damaged(files)
    raise DamagedFile(f"The feature files in {review.derived_folder} cannot be read back.")


def featurise(run: Run, shard_id: int) -> None:
    if shard := Shard.objects.filter(id=shard_id).select_related("source__review").first():
        _write(shard.source.review, shard)


def remove_unused(review: Review, *also_used: Path) -> None:
    used = {path for shard in shards_of(review) for path in vars(files_of(review, shard)).values()}
    remove_others(review.derived_folder / "shards", used | set(also_used))


def write_words(files: Files, by_id: dict[int, Document]) -> None:
    documents = list(by_id.values())
    if not files.words.exists():
        count_words(documents).save(files.words)
    has_abstract = np.array([document.has_abstract for document in documents])
    save_arrays(files.rows, {"ids": np.array(list(by_id), dtype=np.int64), "has_abstract": has_abstract})


def open_features(name: str, files: list[Files], with_vectors: bool) -> Features:
    """Kept under the name until a file changes, since a corpus holds statistics that are slow to compute."""
    if not with_vectors:
        files = [replace(names, vectors=None) for names in files]
    versions = [tuple(_version(path) for path in vars(names).values() if path) for names in files]
    if name not in _opened or list(_opened[name][0]) != versions:
        unchanged = _unchanged(name, set(versions))
        shards = {
            each: unchanged.get(each) or _open(names) for each, names in zip(versions, files, strict=True)
        }
        _opened[name] = shards, _join(files, list(shards.values()))
    _opened.move_to_end(name)
    if len(_opened) > KEPT_OPEN:
        _opened.popitem(last=False)
    return _opened[name][1]


def _unchanged(name: str, versions: set[Version]) -> dict[Version, _OpenShard]:
    """Closes the rest. Opening a shard reads all of it, to check it."""
    shards = _opened.pop(name)[0] if name in _opened else {}
    return {version: shard for version, shard in shards.items() if version in versions}


def _version(path: Path) -> tuple[str, int, int]:
    try:
        stat = path.stat()
    except FileNotFoundError as error:
        raise DamagedFile(f"{path} has been deleted.") from error
    return str(path), stat.st_size, stat.st_mtime_ns


def _is_written(files: Files) -> bool:
    return all(path.exists() for path in (files.rows, files.words, files.facets) if path)


def _write(review: Review, shard: Shard) -> None:
    files, by_id = files_of(review, shard), to_documents(citations_of(shard))
    if files.facets and not files.facets.exists():
        facets = [Facet(facet["name"], tuple(facet["terms"])) for facet in review.facets]
        save_arrays(files.facets, {"facets": facet_presence(facets, list(by_id.values()))})
    write_words(files, by_id)


def _open(files: Files) -> _OpenShard:
    features = ShardFeatures(
        WordCounts.load(files.words),
        map_arrays(files.vectors)["vectors"] if files.vectors else None,
        map_arrays(files.facets)["facets"] if files.facets else None,
    )
    return _OpenShard(features, load_arrays(files.rows))


def _join(files: list[Files], shards: list[_OpenShard]) -> Features:
    words = {shard.features.words: names.words for names, shard in zip(files, shards, strict=True)}
    statistics = statistics_of(files[0].words.parent.with_name("statistics"), words)
    ids, has_abstract = (
        np.concatenate([each.rows[name] for each in shards]) for name in ("ids", "has_abstract")
    )
    return Features(Corpus([shard.features for shard in shards], statistics), ids, has_abstract)


def _remove_damaged(files: list[Files]) -> None:
    for names in files:
        for path in filter(None, vars(names).values()):
            load: Callable[[Path], object] = WordCounts.load if path == names.words else load_arrays
            try:
                load(path)
            except DamagedFile:
                path.unlink(missing_ok=True)
