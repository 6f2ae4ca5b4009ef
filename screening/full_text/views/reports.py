"""The list of reports, and the acts on one. Voting is the same as at the first stage."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from reviews import protocol
from reviews.access import access_citation
from reviews.models import Member, Role
from reviews.views.base import back, member_view, page, paged, posted, saved, valid
from screening.full_text import retrieving
from screening.full_text.forms import HeldForm, ResolverForm, RetrievalForm
from screening.models import Retrieval
from screening.voting import presentation, standings
from screening.voting.outcomes import State, reports


@member_view(get=Role.VIEWER, post=Role.OWNER, editing=True)
def list_reports(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    form = posted(request, ResolverForm, initial=vars(review))
    if form.is_valid():
        protocol.change_settings(member, **form.cleaned_data)
        return saved(request, member, "full_texts")
    found = reports(review)
    counts = Counter(found.values_list("state", flat=True))
    chosen = request.GET.get("state") if request.GET.get("state") in State.values else None
    found = found.filter(state=chosen) if chosen else found
    rows = paged(request, found.select_related("full_text").order_by("id"))
    for citation in rows:
        citation.state = State(citation.state)
    states = [(state, counts[state]) for state in State if counts[state] or state == chosen]
    context = {"rows": rows, "states": states, "chosen": chosen, "total": counts.total()}
    wanted = {"sought": counts[State.SOUGHT], "missing": counts[State.NOT_RETRIEVED]}
    return page(request, member, "full_text/full_texts.html", form=form, **context, **wanted)


@member_view(get=Role.VIEWER)
def show_report(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    review, citation = member.review, access_citation(member, citation_id)
    return page(
        request,
        member,
        "full_text/full_text.html",
        citation=citation,
        card=presentation.card(review, citation),
        criteria=review.current_criteria,
        assessable=standings.assessable(review).filter(id=citation.id).exists(),
    )


@member_view(post=Role.REVIEWER)
def set_retrieval(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = access_citation(member, citation_id)
    retrieval = Retrieval(valid(RetrievalForm(request.POST))["retrieval"])
    retrieving.set_retrieval(member, citation, retrieval)
    messages.success(request, f"Marked the report of citation {citation.id} as {retrieval.label.lower()}.")
    return back(request, member)


@member_view(post=Role.REVIEWER, editing=True)
def set_held(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    citation = access_citation(member, citation_id)
    report = retrieving.report_of(citation)
    values = valid(HeldForm(request.POST, initial={"held": report.held, "note": report.held_note}))
    retrieving.set_held(member, citation, **values)
    messages.success(
        request, f"The report of citation {citation.id} is {'now' if values['held'] else 'not'} on hold."
    )
    return back(request, member)
