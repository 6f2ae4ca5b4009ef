"""Finding the records of the review that an import's records may match.

Among millions, about half share a key with some record of a large file by chance. Child jobs sift those
out, so that the import's own job compares only the few that are left.
"""

from collections.abc import Iterator

import numpy as np

from citations.duplicates import hashed_keys, resembling
from jobs.runner import Run
from models_ml.files import DamagedFile
from reviews.batches import batched
from reviews.models import Import
from reviews.records import fingerprints_of
from screening.library.importing.parts import Part, parts_of
from screening.library.sections import as_keys, sections_of

SIFTED_FROM = 5  # parts
HELD_PER_JOB = 25_000


def share_out(run: Run, source: Import, parts: list[Part]) -> None:
    if len(parts) >= SIFTED_FROM:
        for ids in batched(_sharing_a_key(source, parts), HELD_PER_JOB):
            with run.publishing():
                run.spawn("import_sift", import_id=source.id, parts=len(parts), held_ids=ids)


def sift(run: Run, import_id: int, parts: int, held_ids: list[int]) -> dict[str, list[int]]:
    by_id = fingerprints_of(held_ids)
    ids, held = list(by_id), list(by_id.values())
    wanted = _KeySet(as_keys(map(hashed_keys, held)))
    try:
        new = [
            record
            for part in parts_of(Import.objects.get(id=import_id), parts)
            for record in part.fingerprints(wanted.shared_by(part.ids_and_keys()[1]))
        ]
    except DamagedFile:
        return {"ids": held_ids}  # the import will find it missing, and start again
    return {"ids": [ids[place] for place in sorted(resembling(held, new))]}


def held_to_compare(run: Run, source: Import, parts: list[Part]) -> list[int]:
    """Once the child jobs have ended."""
    if len(parts) < SIFTED_FROM:
        return list(_sharing_a_key(source, parts))
    results = run.job.children.filter(kind="import_sift").values_list("result", flat=True)
    return [record_id for result in results for record_id in result["ids"]]


def _sharing_a_key(source: Import, parts: list[Part]) -> Iterator[int]:
    """In ascending order."""
    if sections := sections_of(source.review):
        wanted = _KeySet(np.concatenate([part.ids_and_keys()[1] for part in parts]))
        for section in sections:
            ids, keys = section.match_keys()
            yield from np.sort(ids[wanted.shared_by(keys)]).tolist()


class _KeySet:
    """The keys of some records, sorted once. `np.isin` would sort them for each question."""

    def __init__(self, keys: np.ndarray) -> None:
        self._columns = [np.unique(column[column > 0]) for column in keys.T]

    def shared_by(self, keys: np.ndarray) -> np.ndarray:
        """For each row, whether it has one of them."""
        shares = np.zeros(len(keys), dtype=bool)
        for column, known in zip(keys.T, self._columns, strict=True):
            if len(known):
                shares |= known.take(np.searchsorted(known, column), mode="clip") == column
        return shares
