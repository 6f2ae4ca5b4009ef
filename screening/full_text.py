"""The reports of included citations: retrieving them, their PDFs, and which of them are one study."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.uploadedfile import UploadedFile
from django.db import models, transaction
from django.db.models import Case, Q, QuerySet, Subquery, Value, When

from citations.fields import clean
from reviews import uploads
from reviews.changes import locked, log
from reviews.errors import Refused
from reviews.models import Citation, Member, Review
from screening import standings
from screening.models import FullText, Stage, Status

MAX_PDF_BYTES = 50 * 10**6
MAX_STUDY_CHARS = 200
PDF_HEADER_WITHIN = 1024  # readers accept a few bytes before it

Retrieval = FullText.Retrieval


class State(models.TextChoices):
    """Where a report stands. Each included citation is in exactly one of these."""

    SOUGHT = "sought"
    NOT_RETRIEVED = "not_retrieved", "Not retrieved"
    RETRIEVED = "retrieved", "Retrieved, unread"
    AWAITING = "awaiting", "Awaiting a vote"
    MAYBE = "maybe"
    CONFLICT = "conflict"
    EXCLUDED = "excluded"
    INCLUDED = "included"


def reports(review: Review) -> QuerySet:
    """The included citations, each with its `state`. A report that has a vote has been retrieved."""
    standing = standings.standing_of(stage=Stage.FULL_TEXT)
    state = Case(
        When(full_text__retrieval=Retrieval.NOT_RETRIEVED, then=Value(State.NOT_RETRIEVED.value)),
        When(Q(voted__isnull=False), then="voted"),
        When(full_text__retrieval=Retrieval.RETRIEVED, then=Value(State.RETRIEVED.value)),
        default=Value(State.SOUGHT.value),
        output_field=models.CharField(),
    )
    return (
        standings.included(review)
        .alias(voted=Subquery(standing.values("status")))
        .annotate(state=state, reason=Subquery(standing.values("reason__name")))
    )


def report_of(citation: Citation) -> FullText:
    """Unsaved where nothing has been recorded yet."""
    stored = FullText.objects.filter(citation=citation).first()
    return stored or FullText(review_id=citation.review_id, citation=citation)


def study_names(review: Review) -> list[str]:
    named = review.full_texts.filter(citation__in=standings.included(review)).exclude(study="")
    return sorted(set(named.values_list("study", flat=True)), key=str.casefold)


def set_retrieval(member: Member, citation: Citation, retrieval: str) -> None:
    with _changing(member, citation) as report:
        if retrieval == report.retrieval:
            return
        if report.pdf_sha256:
            raise Refused("This report has a PDF, so it is retrieved. Remove the PDF first.")
        assessed = citation.standings.filter(
            stage=Stage.FULL_TEXT, status__in=[Status.INCLUDED, Status.EXCLUDED]
        )
        if retrieval == Retrieval.NOT_RETRIEVED and assessed.exists() and not member.is_owner:
            raise Refused("This report has been assessed, so only an owner can mark it as not retrieved.")
        report.retrieval = retrieval
        _log(member, report, "retrieval", f"marked as {Retrieval(retrieval).label.lower()}")


def attach_pdf(member: Member, citation: Citation, file: UploadedFile) -> None:
    """In place of any earlier PDF."""
    name = clean(file.name or "")[:255] or "report.pdf"
    if (file.size or 0) > MAX_PDF_BYTES:
        raise Refused(f"{name} is larger than {MAX_PDF_BYTES // 10**6} MB. Save a smaller copy of it.")
    if b"%PDF-" not in file.read(PDF_HEADER_WITHIN):
        raise Refused(f"{name} is not a PDF. It may be a publisher's sign-in page: open it to check.")
    # Stored under the lock, so that nobody removes the same file as unused before its row is there.
    with _changing(member, citation) as report:
        report.pdf_sha256, report.pdf_name = uploads.store(member.review, file.chunks()), name
        report.retrieval = Retrieval.RETRIEVED
        _log(member, report, "attached", f"attached {name}")


def remove_pdf(member: Member, citation: Citation) -> None:
    with _changing(member, citation) as report:
        if report.pdf_sha256:
            _log(member, report, "detached", f"removed {report.pdf_name}")
            report.pdf_sha256 = report.pdf_name = ""


def set_study(member: Member, citation: Citation, name: str) -> None:
    """Reports with one name, in any letter case, are one study. A report with no name is a study alone."""
    with _changing(member, citation) as report:
        others = member.review.full_texts.exclude(citation=citation).values_list("study", flat=True)
        name = clean(name)
        name = next((other for other in others if other.casefold() == name.casefold()), name)
        if name != report.study:
            report.study = name
            _log(member, report, "study", f"linked to the study “{name}”" if name else "unlinked")


@contextmanager
def _changing(member: Member, citation: Citation) -> Iterator[FullText]:
    with locked(member.review) as review:
        if not standings.included(review).filter(id=citation.id).exists():
            raise Refused("Only a citation that was included on its title and abstract has a full text.")
        report = report_of(citation)
        earlier_pdf = report.pdf_sha256
        yield report
        report.save()
        if earlier_pdf and earlier_pdf != report.pdf_sha256:
            transaction.on_commit(lambda: _remove_if_unused(review, earlier_pdf))


def _remove_if_unused(review: Review, sha256: str) -> None:
    with locked(review):
        uses = review.full_texts.filter(pdf_sha256=sha256), review.imports.filter(sha256=sha256)
        if not any(rows.exists() for rows in uses):
            (review.upload_folder / sha256).unlink(missing_ok=True)


def _log(member: Member, report: FullText, action: str, deed: str) -> None:
    summary = f"Full text of citation {report.citation_id}: {deed}."
    log(member, f"full_text.{action}", summary, citation=report.citation_id)
