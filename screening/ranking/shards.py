"""Which feature files a review has, and their names. The workers write and read them."""

import hashlib
import json
from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db.models import F, Max, QuerySet

from models_ml.catalog import NO_ENCODER, RANKERS
from reviews.batches import batched
from reviews.models import Citation, Import, Review
from screening.models import Shard

SHARD_SIZE = 5000


def plan_shards(source: Import) -> list[Shard]:
    """Not yet saved."""
    ids = source.citations.order_by("id").values_list("id", flat=True)
    return [
        Shard(source=source, first_id=run[0], last_id=run[-1], size=len(run))
        for run in batched(ids, SHARD_SIZE)
    ]


def add_shards(source: Import) -> None:
    Shard.objects.bulk_create(plan_shards(source))


def shards_of(review: Review) -> QuerySet[Shard]:
    return Shard.objects.filter(source__review=review).order_by("first_id")


def outside_pool(review: Review) -> np.ndarray:
    """The ids of the records that are no citations to screen. They are far fewer to list than the pool."""
    sources = review.imports.filter(state=Import.State.DONE, purpose=Import.Purpose.SCREEN)
    last_id = shards_of(review).aggregate(last=Max("last_id"))["last"] or 0
    # Asked apart, each has an index. Asked together, PostgreSQL would read every record.
    duplicates = review.citations.filter(duplicate_of__isnull=False)
    of_other_imports = Citation.objects.filter(source__in=list(review.imports.exclude(id__in=sources)))
    listed = (each.values_list("id", flat=True) for each in (duplicates, of_other_imports))
    ids = np.fromiter(chain(*listed), dtype=np.int64)
    return ids[ids <= last_id]


def citations_of(shard: Shard) -> QuerySet[Citation]:
    return Citation.objects.filter(
        source=shard.source_id, id__range=(shard.first_id, shard.last_id)
    ).order_by("id")


def mark_stale(review: Review, citation_ids: Iterable[int]) -> None:
    """The text of these citations has changed, so their shards need new files."""
    ids = sorted(citation_ids)
    stale = [
        shard.id
        for shard in shards_of(review)
        if bisect_left(ids, shard.first_id) < bisect_left(ids, shard.last_id + 1)
    ]
    Shard.objects.filter(id__in=stale).update(revision=F("revision") + 1)


def shard_file(review: Review, shard: Shard, kind: str, made_with: object = None) -> Path:
    """The name changes with all that the content depends on, so a file is never stale."""
    return review.derived_folder / "shards" / f"{shard.first_id}.{shard.revision}.{kind}-{digest(made_with)}"


def question_file(review: Review, encoder: str) -> Path:
    return review.derived_folder / "shards" / f"question-{digest([encoder, question_text(review)])}"


def scores_file(review: Review) -> Path:
    return review.derived_folder / "scores-1"


def question_text(review: Review) -> str:
    """Exclusion criteria are left out: they name what is not wanted."""
    return f"{review.question}\n{review.current_criteria.inclusion}".strip()


def encoder_of(review: Review, ranker: str | None = None) -> str | None:
    """None where the ranker, by default the review's own, runs on words alone."""
    if settings.CITESIFT_ENCODER == NO_ENCODER or not RANKERS[ranker or review.ranker].uses_vectors:
        return None
    return review.encoder or settings.CITESIFT_ENCODER


def digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()
