"""Asking about possible duplicates, and the answers that were given."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from common.errors import Refused
from reviews.batches import among
from reviews.changes import locked
from reviews.models import DoubtfulPair, Member, Role
from reviews.search import parse_query
from reviews.views.base import as_id, back, member_view, page, paged
from screening.library import doubts, sections
from screening.library.views.citation import comparison
from screening.voting.entries import entries_for


@member_view(get=Role.VIEWER)
def duplicates(request: HttpRequest, member: Member) -> HttpResponse:
    rows = paged(request, doubts.open_groups(member.review), 1)
    question = _question(request, member, rows[0]) if rows else {}
    last = doubts.answers(member.review).first()
    return page(request, member, "library/duplicates.html", rows=rows, last=last, **question)


def _question(request: HttpRequest, member: Member, group: doubts.Group) -> dict[str, Any]:
    ids = group.citation_ids
    part = Paginator(ids, doubts.MAX_MERGED).get_page(request.GET.get("part"))
    citations = list(
        member.review.citations.filter(id__in=list(part)).select_related("source").order_by("id")
    )
    question = {"group": group, "size": len(ids), "shown": _stamp(group), "part": part}
    if len(ids) == 2:
        return question | comparison(member, *citations)
    return question | {"entries": entries_for(member, citations)}


def _stamp(group: doubts.Group) -> str:
    """Tells whether the group is still as the page showed it."""
    ids = group.citation_ids
    return f"{ids[0]}-{len(ids)}-{sum(ids)}"


@member_view(post=Role.REVIEWER)
def answer_duplicates(request: HttpRequest, member: Member) -> HttpResponse:
    shown, given = request.POST.get("shown", ""), request.POST.get("answer")
    if given not in ("same", "different", "ticked"):
        raise Refused("Say whether the records are the same publication.")
    with locked(member.review) as review:
        group = doubts.group_of(review, as_id(shown.partition("-")[0]))
        if _stamp(group) != shown:
            raise Refused("These possible duplicates have changed since the page was shown. Look again.")
        ids = list(map(as_id, request.POST.getlist("citation"))) if given == "ticked" else group.citation_ids
        doubts.answer(member, ids, [] if given == "different" else [ids])
    return back(request, member)


@member_view(get=Role.VIEWER)
def duplicate_answers(request: HttpRequest, member: Member) -> HttpResponse:
    review, query = member.review, request.GET.get("q", "").strip()
    about = None
    try:
        parsed = parse_query(query)
        if parsed is not None:
            about = review.citations.filter(id__in=among(sections.search(review, parsed).tolist()))
    except Refused as refusal:
        messages.error(request, str(refusal))
    rows = paged(request, doubts.answers(review, about))
    pairs = DoubtfulPair.objects.select_related("first").in_bulk([row["pair"] for row in rows])
    records = doubts.records_in(review, [row["answer"] for row in rows])
    answers = [{**row, "first": pairs[row["pair"]].first, "records": records[row["answer"]]} for row in rows]
    return page(request, member, "library/duplicate_answers.html", rows=rows, answers=answers, query=query)


@member_view(post=Role.REVIEWER)
def undo_answer(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    doubts.take_back(member, number)
    messages.success(request, "The answer is taken back, and the question is open again.")
    return back(request, member)
