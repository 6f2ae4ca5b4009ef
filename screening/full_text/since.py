"""What a review has gained and lost since a frozen version."""

from dataclasses import dataclass

from reviews.clusters import through_merges
from reviews.models import Citation, Import, Review
from screening.full_text.studies import Study, studies_in
from screening.models import Version
from screening.voting.outcomes import State


@dataclass(frozen=True)
class Changes:
    version: Version
    files: list[Import]
    new_studies: list[Study]
    further_reports: list[Study]  # the version's studies, each with only its new reports
    withdrawn: list[Citation]

    @property
    def records(self) -> int:
        return sum(file.records for file in self.files)

    @property
    def new_citations(self) -> int:
        return sum(file.new for file in self.files)


def since_latest_version(review: Review) -> Changes | None:
    version = review.versions.order_by("id").last()
    return changes_since(version) if version else None


def changes_since(version: Version) -> Changes:
    review, then = (
        version.review,
        set(through_merges(version.reports.all()).values_list("pool_id", flat=True)),
    )
    old = review.citations.filter(id__in=through_merges(version.reports.all()).values("pool_id"))
    old_names = set(old.values_list("full_text__study", flat=True))
    new_studies, further, still = [], [], set()
    for study in studies_in(review, State.INCLUDED):
        still |= {each.id for each in study.reports}
        added = [each for each in study.reports if each.id not in then]
        if len(added) == len(study.reports) and study.name not in old_names:
            new_studies.append(study)
        elif added:
            further.append(Study(study.name, added))
    later = review.imports.filter(
        state=Import.State.DONE, purpose=Import.Purpose.SCREEN, finished__gt=version.created
    )
    withdrawn = [each for each in old.order_by("id") if each.id not in still]
    files = [file for file in later.order_by("id") if file.arrived and file.arrived > version.created]
    return Changes(version, files, new_studies, further, withdrawn)
