from django.db.models.functions import Length

from jobs import queue
from jobs.runner import Later, Run
from reviews import staging
from reviews.batches import batched, update
from reviews.changes import locked, log, mark_citations_changed
from reviews.clusters import show_fullest_abstracts, with_fullest_abstracts
from reviews.models import Citation, Import, Review
from screening import shards
from screening.models import Shard


def run_import(run: Run, import_id: int) -> Later | dict[str, int]:
    """Done once the queue can serve the new citations in the best order that is to be had."""
    source = Import.objects.select_related("review", "member").get(id=import_id)
    if source.state != Import.State.PENDING:
        return {"import": source.id}
    if not source.staged:
        staging.stage(run, source)
    # Found before the review is locked, since its reviewers wait for as long as that lasts.
    own, earlier = _offered_a_fuller_abstract(source)
    for rows in map(with_fullest_abstracts, batched(own)):
        with run.publishing():
            update(Citation, rows)
    new_shards = shards.plan_shards(source)
    with run.publishing(), locked(source.review) as review:
        source.state = Import.State.DONE
        source.save(update_fields=["state"])
        shards.mark_stale(review, show_fullest_abstracts(earlier))
        Shard.objects.bulk_create(new_shards)
        added = source.new if source.purpose == Import.Purpose.SCREEN else 0
        mark_citations_changed(review, added)
        grew_to = review.pool_version if added else None
        log(source.member, "import.done", _summary(source), source=source.id, pool_version=grew_to)
        if _would_rank_at_random(review):
            return {"import": source.id}
        run.renew(progress=0.8, message="Ranking")
        run.spawn("retrain", key=queue.key_of("retrain", review.scope), review_id=review.id)
    return Later()


def _would_rank_at_random(review: Review) -> bool:
    """Then the queue, which draws at random until there is a ranking, is as good without one."""
    has_labels = review.decisions.exists() or review.imports.filter(purpose=Import.Purpose.TRAIN).exists()
    return not (review.rankings.exists() or has_labels or shards.question_text(review))


def _offered_a_fuller_abstract(source: Import) -> tuple[list[int], list[int]]:
    """The ids of such citations in this import, and in those before it."""
    duplicates = source.citations.filter(duplicate_of__isnull=False).alias(length=Length("abstract"))
    fuller = duplicates.filter(length__gt=Length("duplicate_of__abstract"))
    sources = dict(fuller.values_list("duplicate_of", "duplicate_of__source"))
    own = {citation_id for citation_id, source_id in sources.items() if source_id == source.id}
    return sorted(own), sorted(sources.keys() - own)


def _summary(source: Import) -> str:
    if source.purpose == Import.Purpose.TRAIN:
        return f"Imported {source.labelled:,} labels of an earlier phase from {source.file_name}."
    counts = f"{source.new:,} new, {source.duplicates:,} duplicates, {source.skipped:,} skipped"
    return f"Imported {source.file_name}: {counts}."
