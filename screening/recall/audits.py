"""Audits: a random sample of the unread, which bounds what has been missed."""

from dataclasses import dataclass

from common.errors import Refused
from models_ml.recall.audit import AuditBound, AuditPlan, audit_bound, error_share, plan_audit
from reviews.changes import locked, log
from reviews.clusters import through_merges
from reviews.models import Member, Review
from reviews.pool import whole_since
from screening.models import Origin, Route, Sample, Stage, Status, Verdict
from screening.recall.reading import found
from screening.voting import progress, standings
from screening.voting.samples import draw_uniformly, sample_statuses, sampled_ids


def next_audit_alpha(review: Review) -> float:
    """An audit that was ended early has spent its share too."""
    return error_share(review.samples.filter(route=Route.AUDIT).count() + 1)


def plan_next_audit(review: Review, target: float) -> AuditPlan:
    report = review.recall_reports.filter(pool_version=review.pool_version).order_by("id").last()
    remaining = report.forecast["remaining"] if report and report.forecast else None
    counts = progress.count(review)
    unread = counts.unread + counts.bulk_excluded
    return plan_audit(found(review).count(), unread, target, next_audit_alpha(review), remaining)


def start_audit(owner: Member, size: int | None, target: float) -> Sample:
    """Without a size, it has the one that `plan_next_audit` proposes."""
    with locked(owner.review) as review:
        if (
            standings.standings(review)
            .filter(status__in=[Status.AWAITING, Status.MAYBE, Status.CONFLICT])
            .exists()
        ):
            raise Refused(
                "An audit starts from settled counts. First finish the second votes, conflicts and maybes."
            )
        unread = list(standings.unread(review).values_list("id", flat=True))
        if size is None:
            size = plan_next_audit(review, target).size
        if unread and not size:
            raise Refused(
                "An audit needs a sample of at least 1. None is proposed if recall would reach the target "
                "even with every unread citation included."
            )
        terms = {
            "found_before": found(review).count(),
            "alpha": next_audit_alpha(review),
            "target": target,
        }
        audit = draw_uniformly(review, Route.AUDIT, unread, size, **terms)
        log(
            owner, "audit.started", f"Drew an audit sample of {size:,} from {len(unread):,} unread citations."
        )
    return audit


@dataclass(frozen=True)
class AuditResult:
    sample: Sample
    included: int
    pending: int  # unread or open
    bound: AuditBound | None  # once the whole sample is settled
    outdated: str  # why the bound no longer describes the review

    @property
    def passed(self) -> bool:
        return self.bound is not None and self.bound.recall_at_least >= (self.sample.target or 1)


def audit_result(audit: Sample) -> AuditResult:
    review, statuses = audit.review, sample_statuses(audit)
    included = found(review).filter(citation__in=sampled_ids(audit)).count()
    pending = statuses.total() - statuses[Status.INCLUDED] - statuses[Status.EXCLUDED]
    outdated = _why_outdated(audit)
    if pending or outdated:
        return AuditResult(audit, included, pending, None, outdated)
    # Earlier includes may since have been changed or merged, and must not go on counting.
    earlier = min(audit.found_before, found(review).filter(first_decided__lt=audit.created).count())
    # Nobody read a sampled citation that was included in bulk, so the bound assumes the worst of it.
    in_bulk = statuses[Status.INCLUDED] - included
    bound = audit_bound(earlier, audit.drawn_from, audit.size, included, in_bulk, audit.alpha or 0)
    return AuditResult(audit, included, pending, bound, outdated)


def fewest_misses(review: Review) -> int | None:
    """The tightest bound that a finished audit puts on the relevant citations among the unread."""
    bounds = (audit_result(audit).bound for audit in review.samples.filter(route=Route.AUDIT))
    return min((bound.missed_at_most for bound in bounds if bound), default=None)


def _why_outdated(audit: Sample) -> str:
    review = audit.review
    if audit.pool_version < whole_since(review) or sampled_ids(audit).distinct().count() != audit.size:
        return "The citations have changed since it was drawn, so it no longer describes this review."
    undone_since = review.decisions.filter(
        stage=Stage.ABSTRACT, created__lt=audit.created, undone_by__created__gt=audit.created
    ).exclude(origin=Origin.BULK, verdict=Verdict.EXCLUDE)
    reopened = through_merges(undone_since).values("pool_id")
    if standings.unread(review).filter(id__in=reopened).exists():
        return (
            "Some citations that were decided when it was drawn are unread again. It did not sample those, "
            "so it gives no bound until they are decided."
        )
    return ""
