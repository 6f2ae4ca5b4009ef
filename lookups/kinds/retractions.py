"""Asking whether any report has been retracted."""

from django.db.models import Q

from citations.services.service import Service
from common.errors import Refused
from lookups.kinds.task import Store, Task, identified
from lookups.models import Finding
from screening.voting.standings import included


class Retractions(Task):
    uses = ("crossref", "pubmed", "openalex", "europepmc")
    sends = "The DOIs and PMIDs of the citations that passed on their abstract"

    def plan(self) -> None:
        reports = included(self.review)
        if not self.plan_for(reports.exclude(Q(doi="", pmid="")), self.allowed()):
            raise Refused("No citation with a DOI or a PMID has passed on its abstract yet.")
        self.lookup.count("Reports", reports.count())

    def ask(self, service: Service, ids: list[int]) -> Store:  # type: ignore[override]
        found = identified(service, self.review.citations.filter(id__in=ids))

        def store() -> None:
            known = (Finding(lookup=self.lookup, key=str(citation.id), content={}) for citation, _ in found)
            Finding.objects.bulk_create(known, ignore_conflicts=True)
            for citation, work in found:
                if work.notice:
                    self.review.retractions.get_or_create(
                        citation=citation,
                        kind=work.notice,
                        lookup_id=self.lookup.id,
                        defaults={"service": service.title},
                    )

        return store

    def finish(self) -> None:
        lookup = self.lookup
        flagged = self.review.retractions.filter(lookup_id=lookup.id).values("citation").distinct().count()
        lookup.count("With a retraction or an expression of concern", flagged)
        lookup.count(
            "Not checked, since no service knows them", lookup.counts["Reports"] - lookup.findings.count()
        )
        if not flagged and lookup.findings.exists():
            lookup.notes.append("None of those that were checked is known to be retracted.")
        lookup.findings.all().delete()

    def undo(self) -> None:
        self.review.retractions.filter(lookup_id=self.lookup.id).delete()
