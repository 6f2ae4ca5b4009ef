"""Storing and matching a file's records while they are still hidden from the review."""

from collections.abc import Sequence
from itertools import chain

from django.db import connection
from django.utils import timezone

from citations.duplicates import Fingerprint, find_duplicates, fingerprint
from citations.errors import ReadError, UnclearColumns
from citations.readers import read
from citations.record import Record, Skipped
from jobs.runner import JobError, Run
from reviews.batches import batched, insert, pages
from reviews.models import Citation, DoubtfulPair, Import, SkippedEntry
from reviews.records import to_citation, to_record

READING_SHARE = 0.6  # of the progress bar
ANALYSE_FROM = 2000  # records


def stage(run: Run, source: Import) -> None:
    """Leaves `source.staged` set, or nothing of the file behind."""
    discard(source)
    try:
        fingerprints = _store(run, source)
    except ReadError as error:
        discard(source)
        if isinstance(error, UnclearColumns):
            source.preview = {"header": error.header, "rows": error.rows, "guess": error.guess}
            source.save(update_fields=["preview"])
        raise JobError(str(error)) from error
    _update_statistics(source)
    if source.purpose == Import.Purpose.SCREEN:
        run.renew(progress=READING_SHARE, message="Looking for duplicates")
        _match(run, source, fingerprints)
        _update_statistics(source)
    elif not source.labelled:
        discard(source)
        raise JobError(
            f"{source.file_name} holds no labels, so it cannot train the model. Add a “label” column."
        )
    with run.publishing():
        source.staged = True
        source.save(
            update_fields=["staged", "records", "duplicates", "without_abstract", "skipped", "labelled"]
        )


def discard(source: Import) -> None:
    """Remove what an unfinished try has stored."""
    source.skipped_entries.all().delete()
    # Newest first, since a duplicate points to an earlier record.
    for ids in batched(list(source.citations.order_by("-id").values_list("id", flat=True))):
        Citation.objects.filter(id__in=ids).only("id").delete()
    source.records = source.duplicates = source.without_abstract = source.skipped = source.labelled = 0


def _store(run: Run, source: Import) -> list[Fingerprint]:
    def report(share: float) -> None:
        run.report(share * READING_SHARE, f"Reading: {source.records:,} records so far")

    fingerprints: list[Fingerprint] = []
    for entries in batched(read(source.path, name=source.file_name, columns=source.columns, progress=report)):
        records = [entry for entry in entries if isinstance(entry, Record)]
        citations = [to_citation(record, source) for record in records]
        skipped = [
            SkippedEntry(source=source, place=e.place, reason=e.reason)
            for e in entries
            if isinstance(e, Skipped)
        ]
        with run.publishing():
            insert(citations)
            insert(skipped)
        fingerprints += map(fingerprint, records)
        source.records += len(records)
        source.skipped += len(skipped)
        source.without_abstract += sum(not record.abstract for record in records)
        source.labelled += sum(bool(record.labels) for record in records)
    return fingerprints


def _update_statistics(source: Import) -> None:
    """Until autovacuum came by, PostgreSQL would plan as if the new rows were not there."""
    if connection.vendor == "postgresql" and source.records >= ANALYSE_FROM:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE reviews_citation (id, review_id, source_id, duplicate_of_id, lot)")


def _match(run: Run, source: Import, new: list[Fingerprint]) -> None:
    ids: list[int] = []
    held: list[Fingerprint] = []
    clusters: list[int] = []
    first_of: dict[int, int] = {}
    pool_ids: list[int] = []
    for citation in chain.from_iterable(pages(source.review.citations.imported().defer("search_text"))):
        clusters.append(first_of.setdefault(citation.pool_id, len(ids)))
        ids.append(citation.id)
        pool_ids.append(citation.pool_id)
        held.append(fingerprint(to_record(citation)))
    matches = find_duplicates(held + new, clusters)
    new_ids = list(source.citations.order_by("id").values_list("id", flat=True))
    ids += new_ids
    pool_ids += new_ids
    merges = [
        (pool_ids[first], ids[index])
        for index, first in enumerate(matches.clusters)
        if index >= len(held) and first != index
    ]
    for batch in batched(merges):
        with run.publishing():
            _point_to_firsts(batch)
    doubtful = (
        DoubtfulPair(review=source.review, first_id=ids[first], second_id=ids[second], reason=reason)
        for first, second, reason in matches.doubtful
    )
    for pairs in batched(doubtful):
        with run.publishing():
            insert(pairs)
    source.duplicates = len(merges)


def _point_to_firsts(merges: Sequence[tuple[int, int]]) -> None:
    # bulk_update would hold SQLite's write lock twenty times as long.
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE reviews_citation SET duplicate_of_id = %s, merged_at = %s WHERE id = %s",
            [(first, now, duplicate) for first, duplicate in merges],
        )
