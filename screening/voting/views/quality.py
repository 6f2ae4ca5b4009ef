"""Checks on the team's own work: the pilot, agreement and the audit trail."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from reviews.access import access
from reviews.models import Member, Role
from reviews.views.base import back, member_view, page, paged, to, valid
from screening.models import Route, Sample, Stage, Status, Vote
from screening.voting import samples, trail
from screening.voting.agreement import Agreement, agreement
from screening.voting.entries import entries_for
from screening.voting.forms import BatchForm
from screening.voting.standings import sample_items


@member_view(post=Role.OWNER)
def start_pilot(request: HttpRequest, member: Member) -> HttpResponse:
    return to(member, "pilot", samples.start_pilot(member, **valid(BatchForm(request.POST))).id)


@member_view(get=Role.VIEWER)
def pilot(request: HttpRequest, member: Member, sample_id: int) -> HttpResponse:
    review = member.review
    sample = get_object_or_404(review.samples, id=sample_id, route=Route.PILOT)
    statuses = samples.sample_statuses(sample)
    piloted = sample_items(sample=sample).values("pool_id")
    votes = Vote.objects.filter(standing__stage=Stage.ABSTRACT, standing__citation__in=piloted, final=False)
    counts = dict(votes.values_list("member").annotate(Count("id")))
    expected = [] if sample.closed else review.screeners.values("id")
    shown = review.members.filter(Q(id__in=list(counts)) | Q(id__in=expected))
    return page(
        request,
        member,
        "voting/pilot.html",
        sample=sample,
        complete=statuses.total() - statuses[Status.UNREAD] - statuses[Status.AWAITING],
        voted=[(each, counts.get(each.id, 0)) for each in shown.order_by("id")],
        invited=0 if sample.closed else samples.awaited(review).count(),
        **_with_differences(request, member, agreement(review, sample=sample)),
    )


@member_view(get=Role.VIEWER)
def agreement_page(request: HttpRequest, member: Member) -> HttpResponse:
    context = _with_differences(request, member, agreement(member.review))
    return page(
        request,
        member,
        "voting/agreement.html",
        **context,
        full_text=agreement(member.review, Stage.FULL_TEXT),
    )


def _with_differences(request: HttpRequest, member: Member, result: Agreement | None) -> dict[str, Any]:
    first_votes = result.differing if result else {}
    rows = paged(request, list(first_votes))
    citations = member.review.citations.filter(id__in=list(rows)).order_by("id")
    names = dict(member.review.members.values_list("id", "name"))
    differences = [
        (entry, [(names[voter], verdict) for voter, verdict in first_votes[entry.citation.id].items()])
        for entry in entries_for(member, list(citations))
    ]
    return {"result": result, "rows": rows, "differences": differences}


@member_view(get=Role.VIEWER)
def trail_page(request: HttpRequest, member: Member) -> HttpResponse:
    of_decisions = "decisions" in request.GET
    rows = paged(request, (trail.decisions if of_decisions else trail.events)(member).order_by("-id"))
    lines = [trail.to_line(row) for row in rows]
    return page(request, member, "voting/trail.html", rows=rows, lines=lines, of_decisions=of_decisions)


@member_view(post=Role.OWNER)
def end_sample(request: HttpRequest, member: Member, sample_id: int) -> HttpResponse:
    samples.end_sample(member, access(member, Sample, sample_id))
    return back(request, member)
