"""Stopping abstract screening, and reopening it. The unread stay unread."""

from django.utils import timezone

from reviews.changes import locked, log
from reviews.errors import Refused
from reviews.models import Member
from screening.models import Stop
from screening.progress import latest_report, rule_is_met

MAX_REASON_CHARS = 2000


def stop(owner: Member, reason: str = "") -> Stop:
    with locked(owner.review) as review:
        if review.stopped:
            raise Refused("Screening has been stopped already.")
        report = latest_report(review)
        if report is None or report.revision != review.revision:
            raise Refused("Recall is being worked out from the latest decisions. Try again in a moment.")
        met = rule_is_met(report, review.stopping_rule)
        if not (met or reason):
            raise Refused(
                "The stopping rule is not met, so studies may be missed. Give a reason to stop anyway."
            )
        review.stopped = timezone.now()
        review.save(update_fields=["stopped"])
        outcome = "The rule was met." if met else "The rule was not met."
        log(
            owner,
            "screening.stopped",
            f"Stopped screening with {report.unread:,} unread. {outcome} {reason}".strip(),
        )
        return review.stops.create(
            member=owner, report=report, rule=review.stopping_rule, rule_met=met, reason=reason
        )


def reopen(owner: Member) -> None:
    with locked(owner.review) as review:
        if review.stopped:
            review.stopped = None
            review.save(update_fields=["stopped"])
            log(owner, "screening.reopened", "Reopened screening.")
