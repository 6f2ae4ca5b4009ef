"""Storing the duplicates that an import has found. Workers share them, a batch of clusters each."""

from typing import Any, NamedTuple

from jobs.runner import Run
from reviews import lending
from reviews.batches import batched, insert, update
from reviews.models import Citation, Import, Merge

CLUSTERS_PER_JOB = 500
JOBS_AT_ONCE = 20


class Cluster(NamedTuple):
    kept_id: int  # of the citation that stands for it
    duplicate_ids: list[int]  # the import's records that join it
    links: list[tuple[int, int]]  # the pairs of records that matched


def store_clusters(run: Run, source: Import, clusters: list[Cluster]) -> None:
    """A single batch is stored here, so a small import waits for no other job."""
    batches = list(batched(clusters, CLUSTERS_PER_JOB))
    if len(batches) == 1:
        store_merges(run, source.id, batches[0])
        return
    for some in batched(batches, JOBS_AT_ONCE):
        with run.publishing():
            for batch in some:
                run.spawn("import_merges", import_id=source.id, clusters=batch)


def store_merges(run: Run, import_id: int, clusters: list[Any]) -> None:
    source = Import.objects.get(id=import_id)
    batch = [Cluster(*each) for each in clusters]
    pointers = [
        {"id": record_id, "duplicate_of_id": each.kept_id}
        for each in batch
        for record_id in each.duplicate_ids
    ]
    merges = [
        {"review_id": source.review_id, "first_id": first, "second_id": second}
        for each in batch
        for first, second in each.links
    ]
    # An earlier try has stored all of these, or none.
    if Citation.objects.filter(id=pointers[0]["id"], duplicate_of=None).exists():
        with run.publishing():
            update(Citation, pointers)
            insert(Merge, merges)
    # The import's own citations are hidden, so they can take their duplicates' better text already.
    kept = Citation.objects.filter(id__in=[each.kept_id for each in batch]).values_list("id", "source")
    own = [kept_id for kept_id, source_id in kept if source_id == source.id]
    rows = lending.rows_to_change(lending.offered_more(Citation.objects.filter(duplicate_of__in=own)), source)
    with run.publishing():
        update(Citation, rows)
