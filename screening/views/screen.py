"""The screening page. Each act is answered with the desk: the next citation and its buttons."""

import uuid
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from reviews.access import access_citation
from reviews.models import Citation, Import, Member, Role
from reviews.views.base import as_id, is_fragment, member_view, page, to, valid
from screening import decisions, notices, presentation, progress, queue, samples
from screening.forms.deciding import ActForm, DecisionForm
from screening.models import Decision, Shelf, Stage
from screening.views.stages import urls_of


@never_cache  # or the browser's Back button would offer a citation that is decided
@member_view(get=Role.REVIEWER)
def screen(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    review = member.review
    if not progress.latest_ranking(review) or not review.citation_count:
        waiting = review.imports.select_related("job").order_by("id")
        sources = [source for source in waiting if source.state != Import.State.UNDONE]
        if not review.citation_count or any(source.under_way for source in sources):
            return page(request, member, "screening/nothing_to_screen.html", sources=sources)
    picked = request.GET.get("citation")
    citation = None if picked is None else access_citation(member, as_id(picked))
    return page(request, member, "screening/screen.html", **_desk(request, member, stage, citation))


@member_view(post=Role.REVIEWER)
def decide(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    values = valid(DecisionForm(request.POST, review=member.review))
    citation = access_citation(member, values.pop("citation"))
    return _answer(request, member, stage, decisions.vote(member, citation, stage=stage, **values))


@member_view(post=Role.REVIEWER)
def undo(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    row = decisions.undo(member, valid(ActForm(request.POST))["request_id"], stage=stage)
    return _answer(request, member, stage, row)


@member_view(post=Role.REVIEWER)
def pick_at_random(request: HttpRequest, member: Member) -> HttpResponse:
    queue.random_citation(member)
    return to(member, "screen")


@member_view(get=Role.REVIEWER)
def status_line(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    review = member.review
    report = progress.latest_report(review) if stage == Stage.ABSTRACT else None
    return page(
        request,
        member,
        "screening/status_line.html",
        counts=progress.count(review, stage),
        ranking=progress.latest_ranking(review) if stage == Stage.ABSTRACT else None,
        rule_met=report
        and report.unread
        and not review.stopped
        and progress.rule_is_met(report, review.stopping_rule),
        trouble=notices.ranking_trouble(review) if stage == Stage.ABSTRACT else None,
    )


def _answer(request: HttpRequest, member: Member, stage: str, done: Decision) -> HttpResponse:
    if not is_fragment(request):
        return redirect(urls_of(member, stage)["screen"] + _query(request))
    again = Citation.objects.pool().filter(id=done.citation.pool_id).first() if done.undoes else None
    desk = _desk(request, member, stage, again)
    if done.undoes:
        desk["note"] = done.undoes.note
    return page(request, member, "screening/desk.html", **desk, done=done)


def _query(request: HttpRequest) -> str:
    shelf = request.GET.get("shelf")
    return f"?shelf={shelf}" if shelf in (Shelf.TITLES, Shelf.ABSTRACTS) else ""


def _desk(request: HttpRequest, member: Member, stage: str, picked: Citation | None) -> dict[str, Any]:
    review, query = member.review, _query(request)
    shelf = query.removeprefix("?shelf=") or Shelf.ALL
    citation = picked or queue.next_citation(member, stage, shelf)
    desk = {"stage": stage, "urls": urls_of(member, stage), "query": query, "shelf": shelf}
    desk["request_id"] = str(uuid.uuid4())
    if citation is None:
        return {**desk, "counts": progress.count(review, stage), "pilot": samples.open_pilot(review)}
    own = decisions.own_vote(member, citation.id, stage) if picked else None
    return {
        **desk,
        "citation": citation,
        "card": presentation.card(review, citation),
        "legend": presentation.legend(review),
        "criteria": review.current_criteria,
        "reasons": review.offered_reasons,
        "own": own and own.decision,
        "note": own.decision.note if own else "",
        "pilot": samples.open_pilot(review) if stage == Stage.ABSTRACT else None,
    }
