"""Matching a hidden import's records with each other, and with those that the review holds."""

from collections import defaultdict

import numpy as np

from citations.duplicates import find_duplicates, hashed_keys
from jobs.runner import Run
from reviews.batches import among, batched, insert
from reviews.models import Citation, DoubtfulPair, Import
from reviews.records import fingerprints_of
from screening.library.importing.merges import Cluster, store_clusters
from screening.library.importing.parts import Part
from screening.library.importing.sifting import held_to_compare
from screening.library.sections import as_keys


def match(run: Run, source: Import, parts: list[Part]) -> int:
    """Returns the number of duplicates. Child jobs may still be storing their merges."""
    of_parts, keys_of_parts = zip(*(part.ids_and_keys() for part in parts), strict=True)
    keys = np.concatenate(keys_of_parts)
    pool_id_of = _with_their_clusters(source, held_to_compare(run, source, parts))
    ids, pool_ids = list(pool_id_of), list(pool_id_of.values())
    held = list(fingerprints_of(ids).values())
    held_keys = as_keys(map(hashed_keys, held))
    chosen = _share_a_key(np.concatenate([keys, held_keys]))[: len(keys)]
    flags = np.split(chosen, np.cumsum([len(each) for each in of_parts])[:-1])
    new = [each for part, wanted in zip(parts, flags, strict=True) for each in part.fingerprints(wanted)]
    first_of: dict[int, int] = {}
    clusters = [first_of.setdefault(pool_id, index) for index, pool_id in enumerate(pool_ids)]
    matches = find_duplicates(held + new, clusters)
    new_ids = np.concatenate(of_parts)[chosen].tolist()
    ids += new_ids
    pool_ids += new_ids
    links = defaultdict(list)
    for first, second in sorted(matches.links):
        links[pool_ids[matches.clusters[second]]].append((ids[first], ids[second]))
    duplicates = defaultdict(list)
    for index, first in enumerate(matches.clusters[len(held) :], len(held)):
        if first != index:
            duplicates[pool_ids[first]].append(ids[index])
    store_clusters(
        run, source, [Cluster(kept, merged, links[kept]) for kept, merged in sorted(duplicates.items())]
    )
    doubtful = (
        {"review_id": source.review_id, "first_id": ids[first], "second_id": ids[second], "reason": reason}
        for first, second, reason in matches.doubtful
    )
    for pairs in batched(doubtful):
        with run.publishing():
            insert(DoubtfulPair, pairs)
    return sum(map(len, duplicates.values()))


def _share_a_key(keys: np.ndarray) -> np.ndarray:
    """For each row, whether another has one of its keys. No other records are ever compared."""
    shares = np.zeros(len(keys), dtype=bool)
    for column in keys.T:
        _, inverse, counts = np.unique(column, return_inverse=True, return_counts=True)
        shares |= (counts[inverse] > 1) & (column > 0)
    return shares


def _with_their_clusters(source: Import, ids: list[int]) -> dict[int, int]:
    """Those of these records that the review holds and all that are merged with them, with pool ids."""
    held = Citation.objects.imported().exclude(source=source.replaces_id or 0)
    rows = held.filter(id__in=among(ids)).values_list("id", "duplicate_of")
    pool_ids = among({merged_into or record_id for record_id, merged_into in rows})
    sides = (held.filter(**{f"{side}__in": pool_ids}) for side in ("id", "duplicate_of"))
    found = sorted(row for side in sides for row in side.values_list("id", "duplicate_of"))
    return {record_id: merged_into or record_id for record_id, merged_into in found}
