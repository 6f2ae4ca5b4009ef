"""Questions to the model: a POST asks, and the page polls for the worker's answer."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from jobs import queue
from jobs.models import UNFINISHED, Job, State
from reviews.access import access_citation
from reviews.models import Member, Role
from reviews.views.base import member_view, page
from screening.recall import charts
from screening.recall.views import second_look_counts
from screening.voting import presentation
from screening.voting.entries import entries_for

ABOUT_A_CITATION = ("explain", "similar")

ABOUT_THE_REVIEW = ("suggest", "second_look", "control_depths")


@member_view(post=Role.VIEWER)
def ask(request: HttpRequest, member: Member, kind: str, citation_id: int | None = None) -> HttpResponse:
    if kind not in (ABOUT_THE_REVIEW if citation_id is None else ABOUT_A_CITATION):
        raise Http404
    arguments: dict[str, Any] = {"review_id": member.review_id}
    if citation_id is not None:
        arguments["citation_id"] = access_citation(member, citation_id).id
    asked = Job.objects.filter(kind=kind, scope=member.review.scope, state__in=UNFINISHED)
    job = next((job for job in asked if job.args == arguments), None)
    return _show(request, member, job or queue.enqueue(kind, member.review.scope, **arguments))


@member_view(get=Role.VIEWER)
def answer(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    kinds = ABOUT_A_CITATION + ABOUT_THE_REVIEW
    return _show(
        request, member, get_object_or_404(Job, id=job_id, scope=member.review.scope, kind__in=kinds)
    )


def _show(request: HttpRequest, member: Member, job: Job) -> HttpResponse:
    if job.state != State.DONE:
        return page(request, member, "ranking/insights/waiting.html", job=job)
    result = dict(job.result)
    if "citations" in result:
        found = member.review.citations.pool().in_bulk(result["citations"])
        result["entries"] = entries_for(
            member, [found[each] for each in result["citations"] if each in found]
        )
    if job.kind == "second_look":
        result["cards"] = [presentation.card(member.review, entry.citation) for entry in result["entries"]]
    if "curves" in result:
        result["curves"] = [
            {**curve, "chart": charts.recall_by_depth(curve, result.get("pool", 0))}
            for curve in result["curves"]
        ]
    return page(request, member, f"ranking/insights/{job.kind}.html", **result)


@member_view(get=Role.VIEWER)
def second_look(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "ranking/second_look.html", **second_look_counts(member.review))
