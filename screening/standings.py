"""Keeping `Standing` and `Vote` equal to what the decision rows say. Call these under the review's lock."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from citesift.prepared import prepared
from reviews.batches import batched
from reviews.models import Citation, CitationQuerySet, Review, Role
from screening.consensus import Consensus, derive
from screening.models import Decision, Route, SampleItem, Stage, Standing, Status, Vote


def votes_needed(review: Review, lot: int) -> int:
    return max(review.reviewers_per_citation, 2 if lot % 100 < review.second_vote_percent else 1)


def refresh(review: Review, citation_ids: Iterable[int], stages: Iterable[str] = Stage.values) -> None:
    """Derive these citations afresh. One that is no longer in the pool loses its standing."""
    stages = list(map(str, stages))
    for ids in batched(citation_ids):
        if earlier := _standing_ids(ids, stages):
            Standing.objects.filter(id__in=earlier).delete()
        lots, piloted = dict(_lots(ids)), set(_piloted(review.id, ids))
        screeners = _expected_in_pilot(review) if piloted else set()
        results = []
        for (citation_id, stage), rows in _rows_by_citation(list(lots), stages).items():
            required = screeners if citation_id in piloted and stage == Stage.ABSTRACT else set()
            if consensus := derive(rows, votes_needed(review, lots[citation_id]), required):
                results.append((_standing(review, citation_id, stage, consensus), consensus))
        Standing.objects.bulk_create(standing for standing, _ in results)
        Vote.objects.bulk_create(
            Vote(
                standing=standing, decision=row, member_id=row.member_id, verdict=row.verdict, final=row.final
            )
            for standing, consensus in results
            for row in consensus.votes
        )


def refresh_all(review: Review) -> None:
    decided = review.decisions.values_list("citation", "citation__duplicate_of").distinct()
    review.standings.all().delete()
    refresh(review, sorted({merged_into or citation_id for citation_id, merged_into in decided}))


def record_ids(citation_ids: list[int]) -> list[int]:
    """Those of the citations, and of the records that are merged into them."""
    return citation_ids + _merged(citation_ids)


@prepared
def _merged(ids: list[int]) -> QuerySet[Citation, int]:
    return Citation.objects.filter(duplicate_of__in=ids).values_list("id", flat=True)


@prepared
def _standing_ids(ids: list[int], stages: list[str]) -> QuerySet[Standing, int]:
    return Standing.objects.filter(citation__in=ids, stage__in=stages).values_list("id", flat=True)


@prepared
def _lots(ids: list[int]) -> QuerySet[Citation, tuple[int, int]]:
    return Citation.objects.pool().filter(id__in=ids).values_list("id", "lot")


@prepared
def _piloted(review_id: int, ids: list[int]) -> QuerySet[SampleItem, int]:
    return (
        open_sample_items(review_id, Route.PILOT).filter(citation__in=ids).values_list("citation", flat=True)
    )


def _expected_in_pilot(review: Review) -> set[int]:
    # Names from an archive count too, or moving a review would end its pilot.
    return set(review.members.filter(removed=None).exclude(role=Role.VIEWER).values_list("id", flat=True))


def _rows_by_citation(ids: list[int], stages: list[str]) -> dict[tuple[int, str], list[Decision]]:
    grouped = defaultdict(list)
    for row in _rows(record_ids(ids), stages):
        grouped[row.citation.pool_id, row.stage].append(row)
    return grouped


@prepared
def _rows(ids: list[int], stages: list[str]) -> QuerySet[Decision]:
    rows = Decision.objects.filter(citation__in=ids, stage__in=stages).select_related("citation", "serving")
    own_fields = [field.name for field in Decision._meta.concrete_fields]
    of_merges = "citation__duplicate_of", "citation__merged_at", "citation__moved_at"
    return rows.only(*own_fields, *of_merges).order_by("id")


def _standing(review: Review, citation_id: int, stage: str, consensus: Consensus) -> Standing:
    return Standing(
        review=review,
        citation_id=citation_id,
        stage=stage,
        status=consensus.status,
        reason_id=consensus.reason_id,
        label=consensus.label,
        votes_missing=consensus.votes_missing,
        first_decided=consensus.first.created,
        first_serving_id=consensus.first_serving_id,
    )


def open_sample_items(review: Review | int, *routes: Route) -> QuerySet[SampleItem]:
    return SampleItem.objects.filter(sample__review=review, sample__route__in=routes, sample__closed=None)


def standings(review: Review, stage: str = Stage.ABSTRACT) -> QuerySet[Standing]:
    found = Standing.objects.filter(review=review, stage=stage)
    # Full-text decisions are kept, but count only while the citation is included and its report is to be had.
    return found.filter(citation__in=assessable(review)) if stage == Stage.FULL_TEXT else found


def standing_of(citation: str = "pk", stage: str = Stage.ABSTRACT) -> QuerySet[Standing]:
    """A subquery for the standing of the outer row's citation."""
    return Standing.objects.filter(citation=OuterRef(citation), stage=stage)


def unread(review: Review) -> CitationQuerySet:
    """What nobody has read, which includes what was excluded in bulk."""
    return review.citations.pool().filter(~Exists(standing_of().exclude(status=Status.BULK_EXCLUDED)))


def included(review: Review) -> CitationQuerySet:
    """The citations that passed abstract screening."""
    return Citation.objects.filter(id__in=standings(review).filter(status=Status.INCLUDED).values("citation"))


def assessable(review: Review) -> CitationQuerySet:
    return included(review).exclude(full_text__retrieval="not_retrieved")
