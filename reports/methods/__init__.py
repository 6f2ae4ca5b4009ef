"""Text for a manuscript's methods section, written from the record and never from today's settings."""

from dataclasses import dataclass

from reports import prisma
from reports.methods import ranking, recall, reviewers, sources
from reports.methods.prose import Notes
from reviews.models import Review


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[str]  # the paragraph cites them by number, from 1
    gaps: list[str]  # what to settle before the text is used

    @property
    def text(self) -> str:
        numbered = (f"{number}. {reference}" for number, reference in enumerate(self.references, 1))
        return "\n".join([self.paragraph, "", *numbered]).strip() + "\n"


def write_methods(review: Review) -> Methods:
    flow, notes = prisma.count_flow(review), Notes()
    if not flow.both.identified:
        return Methods("", [], ["Import the search results first."])
    sentences = [
        *(["This is a demonstration on synthetic records."] if review.synthetic else []),
        *sources.describe(review, flow, notes),
        *ranking.describe(review, notes),
        *reviewers.describe_abstracts(review, notes),
        *recall.describe(review, flow, notes),
        *reviewers.describe_full_texts(review, flow, notes),
        f"The flow of records is reported according to PRISMA 2020 {notes.cite('prisma')}.",
    ]
    if flow.both.pending:
        notes.gaps.append(f"Records and reports that are still pending: {flow.both.pending:,}.")
    return Methods(" ".join(sentences), notes.references, notes.gaps + prisma.cautions(review))
