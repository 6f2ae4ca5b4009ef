"""Searching and filtering a review's citations."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Exists, F, OuterRef, Q

from reviews.batches import among
from reviews.models import Citation, CitationQuerySet, Import, Member, Reason, Review
from reviews.search import Query, lists_identifiers, parse_query
from screening.library import sections
from screening.models import Stage
from screening.ranking.shards import outside_pool
from screening.voting.blinding import visible_taggings
from screening.voting.outcomes import having, having_status
from screening.voting.standings import standings

ORDERS: dict[str, list[Any]] = {
    "": ["id"],
    "title": ["sorting_title", "id"],
    "newest": [F("year").desc(nulls_last=True), "id"],
    "oldest": [F("year").asc(nulls_last=True), "id"],
}
LISTED_PER_LOOKUP = 10  # the database lists this many citations in the time that it takes to look up one


def find(
    member: Member,
    *,
    q: str = "",
    outcome: str = "",
    status: str = "",
    reviewer: Member | None = None,
    reason: Reason | None = None,
    abstract_reason: Reason | None = None,
    full_text_reason: Reason | None = None,
    tag: str = "",
    source: Import | None = None,
    year_from: int | None = None,
    year_to: int | None = None,
    no_abstract: bool = False,
    order: str = "",
) -> CitationQuerySet:
    found = member.review.citations.pool().filter(_matching(member.review, q))
    if outcome:
        found = found.filter(having(member.review, outcome))
    if status:
        found = found.filter(having_status(member.review, status))
    if reviewer:
        found = found.filter(id__in=reviewer.votes.values("standing__citation"))
    for chosen, stages in (
        (reason, Stage.values),
        (abstract_reason, [Stage.ABSTRACT]),
        (full_text_reason, [Stage.FULL_TEXT]),
    ):
        if chosen:
            excluded = (standings(member.review, stage).filter(reason=chosen) for stage in stages)
            found = found.filter(
                Q(*(Q(id__in=each.values("citation")) for each in excluded), _connector=Q.OR)
            )
    if tag:
        found = found.filter(id__in=visible_taggings(member).filter(name=tag).values("pool_id"))
    if source:
        found = found.filter(Q(source=source) | Exists(source.citations.filter(duplicate_of=OuterRef("pk"))))
    if year_from is not None:
        found = found.filter(year__gte=year_from)
    if year_to is not None:
        found = found.filter(year__lte=year_to)
    if no_abstract:
        found = found.filter(has_abstract=False)
    return found.order_by(*ORDERS[order])


def listing(member: Member, **filters: Any) -> "CitationQuerySet | _Hits | _WholePool":
    """As `find`, for counting and paging only. With no filter, the database need not count."""
    given = {name for name, value in filters.items() if value or (value == 0 and value is not False)}
    review, text = member.review, filters.pop("q", "")
    filtered = find(member, **filters)
    if (query := parse_query(text)) is None:
        return _WholePool(filtered, review.citation_count) if given <= {"order"} else filtered
    hits = _hits(review, query, text)
    if given == {"q"}:
        return _Hits(hits)
    if len(hits) * LISTED_PER_LOOKUP < review.citation_count:
        filtered = filtered.filter(id__in=among(hits.tolist()))
    ids = np.fromiter(filtered.values_list("id", flat=True), dtype=np.int64)
    return _Hits(ids[np.isin(ids, hits)])


@dataclass(frozen=True)
class _WholePool:
    citations: CitationQuerySet
    size: int

    def count(self) -> int:
        return self.size

    def __getitem__(self, page: slice) -> CitationQuerySet:
        return self.citations[page]


@dataclass(frozen=True)
class _Hits:
    ids: np.ndarray

    def count(self) -> int:
        return len(self.ids)

    def __getitem__(self, page: slice) -> list[Citation]:
        ids = self.ids[page].tolist()
        by_id = Citation.objects.in_bulk(ids)
        return [by_id[each] for each in ids if each in by_id]


def _matching(review: Review, text: str) -> Q:
    if (query := parse_query(text)) is None:
        return Q()
    return Q(id__in=among(_hits(review, query, text).tolist()))


def _hits(review: Review, query: Query, text: str) -> np.ndarray:
    """A DOI or PMID also finds the citation that its record is merged into, which may show another."""
    ids = sections.search(review, query)
    if lists_identifiers(text):
        merged = review.citations.imported().filter(id__in=among(ids.tolist()), duplicate_of__isnull=False)
        ids = np.union1d(ids, np.fromiter(merged.values_list("duplicate_of", flat=True), dtype=np.int64))
    version = Review.objects.values_list("created", "citations_revision").get(id=review.id)
    return ids[~np.isin(ids, _outside_pool(review, version), assume_unique=True)]


@lru_cache(maxsize=16)
def _outside_pool(review: Review, _version: object) -> np.ndarray:
    """Each id once, or else every search would spend most of its time on making them so."""
    return np.unique(outside_pool(review))
