"""The indexes of a large review, for searching it and for matching a further import against it.

A section is a run of records with files of its own, which are written once. Their names change when a
record's text does. A section without its files is read from the database, so no answer waits for an index.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from citations.duplicates.blocking import KEY_COUNT
from jobs import queue
from jobs.runner import Later, Run
from models_ml.files import DamagedFile, load_arrays, remove_others, save_arrays
from reviews import word_index
from reviews.models import Citation, CitationQuerySet, Review
from reviews.records import search_texts
from reviews.search import Query, matches
from screening.ranking.shards import digest, shards_of

SECTION_SIZE = 25_000  # records
INDEXED_FROM = 300  # fewer are read in a few milliseconds
INDEX_VERSION = 2


@dataclass(frozen=True)
class Section:
    review: Review
    first_id: int
    last_id: int
    size: int
    version: str

    @property
    def records(self) -> CitationQuerySet:
        return Citation.objects.filter(review=self.review, id__range=(self.first_id, self.last_id))

    @property
    def files(self) -> tuple[Path, Path]:
        """Of its words, and of its match keys."""
        name = f"{self.first_id}-{self.version}"
        return _folder(self.review) / f"{name}.words", _folder(self.review) / f"{name}.keys"

    @property
    def lacks_index(self) -> bool:
        return self.size >= INDEXED_FROM and not all(path.exists() for path in self.files)

    def search_index(self, query: Query) -> list[int] | None:
        """None if it has no sound index."""
        try:
            return word_index.search(self.files[0], query)
        except DamagedFile:
            self.files[0].unlink(missing_ok=True)
            return None

    def search_records(self, query: Query) -> list[int]:
        return [record_id for record_id, text in search_texts(self.records) if matches(query, text)]

    def match_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """Each record's id, and a row of its keys."""
        with suppress(DamagedFile):
            arrays = load_arrays(self.files[1])
            return arrays["ids"], arrays["keys"]
        rows = list(self.records.values_list("id", "match_keys"))
        return np.array([each for each, _ in rows], dtype=np.int64), as_keys(keys for _, keys in rows)

    def write_index(self) -> None:
        word_index.write(self.files[0], search_texts(self.records))
        ids, keys = self.match_keys()
        save_arrays(self.files[1], {"ids": ids, "keys": keys})


def as_keys(of_records: Iterable[bytes | memoryview]) -> np.ndarray:
    return np.frombuffer(b"".join(of_records), np.uint32).reshape(-1, KEY_COUNT)


def sections_of(review: Review) -> list[Section]:
    """A further import changes only the last."""
    runs: list[list[tuple[int, int, int, int]]] = []
    room = 0
    for shard in shards_of(review).values_list("first_id", "last_id", "size", "revision"):
        if room <= 0:
            runs.append([])
            room = SECTION_SIZE
        runs[-1].append(shard)
        room -= shard[2]
    return [
        Section(review, run[0][0], run[-1][1], sum(shard[2] for shard in run), digest([INDEX_VERSION, run]))
        for run in runs
    ]


def search(review: Review, query: Query) -> np.ndarray:
    """The ids of the records that match, duplicates too, in order."""
    found: list[int] = []
    for section in sections_of(review):
        ids = section.search_index(query)
        if ids is None and section.lacks_index and not _is_indexing(review):
            request_index(review)
        found += section.search_records(query) if ids is None else ids
    return np.sort(np.array(found, dtype=np.int64))


def request_index(review: Review) -> None:
    if any(section.lacks_index for section in sections_of(review)):
        queue.request("index", review.scope, review_id=review.id)


def index(run: Run, review_id: int) -> Later | None:
    review = Review.objects.filter(id=review_id, deleted=None).first()
    if review is None:
        return None
    sections = sections_of(review)
    remove_others(_folder(review), {path for section in sections for path in section.files})
    if run.job.children.exists():
        return None
    with run.publishing():
        for section in sections:
            if section.lacks_index:
                run.spawn("index_section", review_id=review.id, first_id=section.first_id)
    return Later()


def index_section(run: Run, review_id: int, first_id: int) -> None:
    review = Review.objects.filter(id=review_id, deleted=None).first()
    for section in sections_of(review) if review else ():
        if section.first_id == first_id and section.lacks_index:
            section.write_index()


def _is_indexing(review: Review) -> bool:
    job = queue.latest("index", review.scope)
    return job is not None and job.unfinished


def _folder(review: Review) -> Path:
    return review.derived_folder / "index"
