"""Filling in abstracts, DOIs and PMIDs that no file gave."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from citations.services import identity
from citations.services.service import Service, Work
from common.errors import Refused
from lookups.kinds.task import Store, Task, identified
from reviews import lending
from reviews.batches import batched
from reviews.changes import locked, log
from reviews.clusters import through_merges
from reviews.models import Citation, FilledValue, Member, Review
from reviews.records import to_record
from screening.library.editing import follow_text
from screening.models import Revote, Status, Vote
from screening.voting.standings import standings

SHORTEST_ABSTRACT = 60  # characters; anything less says that there is none
TITLES_AT_ONCE = 5
FIELDS = {"abstract": "Abstracts filled in", "doi": "DOIs filled in", "pmid": "PMIDs filled in"}
UNIDENTIFIED = Q(doi="", pmid="")


class Filling(Task):
    uses = ("pubmed", "europepmc", "openalex", "crossref")
    sends = "DOIs and PMIDs, and the titles of citations that have neither"

    def wanting(self) -> QuerySet:
        gaps = (
            Q(has_abstract=False) | Q(doi="") | Q(pmid="")
            if self.options.get("everything")
            else Q(has_abstract=False)
        )
        return self.review.citations.pool().filter(gaps)

    def plan(self) -> None:
        by_title: list[str] = [name for name in self.allowed() if name in ("europepmc", "crossref")]
        self.plan_for(
            self.wanting().filter(UNIDENTIFIED).exclude(title=""), by_title, TITLES_AT_ONCE, by_title=True
        )
        if not (count := self.plan_for(self.wanting(), self.allowed())):
            raise Refused("No citation lacks anything that this would fill in.")
        self.lookup.count("Citations looked up", count)

    def ask(self, service: Service, ids: list[int], by_title: bool = False) -> Store:  # type: ignore[override]
        # An earlier step may have filled them in.
        citations = self.wanting().filter(id__in=ids)
        if by_title:
            records = {each: to_record(each) for each in citations.filter(UNIDENTIFIED)}
            matches = (
                (each, identity.by_sure_rule(record, service.by_title(record)))
                for each, record in records.items()
            )
            found = [(each, work) for each, work in matches if work]
        else:
            found = identified(service, citations)
        return lambda: self._fill(service.title, {citation.id: work for citation, work in found})

    def _fill(self, service: str, works: dict[int, Work]) -> None:
        rows = []
        for citation in self.review.citations.pool().filter(id__in=list(works)):
            for field, words in FIELDS.items():
                value = getattr(works[citation.id].record, field) or ""
                is_abstract_to_skip = field == "abstract" and (
                    citation.edited or len(value) < SHORTEST_ABSTRACT
                )
                if value and not (getattr(citation, field) or is_abstract_to_skip):
                    rows.append(
                        FilledValue(
                            review=self.review,
                            citation=citation,
                            field=field,
                            value=value,
                            service=service,
                            lookup_id=self.lookup.id,
                        )
                    )
                    self.lookup.count(words)
        FilledValue.objects.bulk_create(rows)
        _show(
            self.review,
            {row.citation_id for row in rows},
            [row.citation_id for row in rows if row.field == "abstract"],
        )

    def finish(self) -> None:
        bare = self.review.citations.pool().filter(has_abstract=False)
        self.lookup.count("Still without an abstract", bare.count())

    def undo(self) -> None:
        own = self.review.filled_values.filter(lookup_id=self.lookup.id)
        rows = list(through_merges(own).values_list("pool_id", "field"))
        own.delete()
        _show(self.review, {each for each, _ in rows}, [each for each, field in rows if field == "abstract"])
        self.review.revotes.filter(citation__has_abstract=False).delete()


def _show(review: Review, citation_ids: set[int], moved: list[int]) -> None:
    if changed := lending.lend(sorted(citation_ids)):
        follow_text(review, changed, moved)


def excluded_on_title(review: Review) -> QuerySet[Citation]:
    """Those that nobody has voted on, or sent out again, since their abstract came."""
    later = Vote.objects.filter(
        standing__citation=OuterRef("pool_id"), decision__created__gt=OuterRef("created")
    )
    unseen = through_merges(review.filled_values.filter(field="abstract")).filter(~Exists(later))
    excluded = standings(review).filter(status=Status.EXCLUDED, citation__in=unseen.values("pool_id"))
    return review.citations.filter(id__in=excluded.values("citation")).exclude(
        id__in=review.revotes.values("citation")
    )


def awaiting_another_vote(review: Review) -> int:
    """Some that were sent have since been merged, included or taken out of the review."""
    excluded = standings(review).filter(status=Status.EXCLUDED)
    return review.revotes.filter(citation__in=excluded.values("citation")).count()


def send_for_another_vote(owner: Member) -> int:
    with locked(owner.review) as review:
        ids = list(excluded_on_title(review).values_list("id", flat=True))
        for some in batched(ids):
            Revote.objects.bulk_create(Revote(review=review, citation_id=each) for each in some)
        if ids:
            log(
                owner,
                "lookup.revote",
                f"Sent citations that now have an abstract for another vote: {len(ids):,}.",
            )
    return len(ids)
