from jobs import queue
from jobs.runner import Later, Run
from reviews import staging
from reviews.batches import batched
from reviews.changes import locked, log, mark_citations_changed
from reviews.clusters import show_fullest_abstracts
from reviews.models import Import
from screening import shards


def run_import(run: Run, import_id: int) -> Later | dict[str, int]:
    """Done only once the new citations are ranked, so that the first one served is a good one."""
    source = Import.objects.select_related("review", "member").get(id=import_id)
    if source.state != Import.State.PENDING:
        return {"import": source.id}
    if not source.staged:
        staging.stage(run, source)
    kept = source.citations.exclude(duplicate_of=None).values_list("duplicate_of", flat=True).distinct()
    for ids in batched(list(kept.filter(duplicate_of__source=source))):
        with run.publishing():
            show_fullest_abstracts(ids)
    with run.publishing(), locked(source.review) as review:
        source.state = Import.State.DONE
        source.save(update_fields=["state"])
        shards.mark_stale(review, show_fullest_abstracts(kept.exclude(duplicate_of__source=source)))
        shards.add_shards(source)
        mark_citations_changed(review, source.new if source.purpose == Import.Purpose.SCREEN else 0)
        log(source.member, "import.done", _summary(source), source=source.id)
        run.renew(progress=0.8, message="Ranking")
        run.spawn("retrain", key=queue.key_of("retrain", review.scope), review_id=review.id)
    return Later()


def _summary(source: Import) -> str:
    if source.purpose == Import.Purpose.TRAIN:
        return f"Imported {source.labelled:,} labels of an earlier phase from {source.file_name}."
    counts = f"{source.new:,} new, {source.duplicates:,} duplicates, {source.skipped:,} skipped"
    return f"Imported {source.file_name}: {counts}."
