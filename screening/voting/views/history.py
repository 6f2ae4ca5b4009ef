"""A member's own votes."""

from django.http import HttpRequest, HttpResponse

from reviews.models import Member, Role
from reviews.views.base import member_view, page, paged
from screening.models import Verdict
from screening.voting.stages import urls_of


@member_view(get=Role.REVIEWER)
def history(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    votes = member.votes.filter(standing__stage=stage, final=False).order_by("-decision")
    if (verdict := request.GET.get("verdict")) in Verdict.values:
        votes = votes.filter(verdict=verdict)
    votes = votes.select_related("decision__reason", "standing__citation")
    context = {"rows": paged(request, votes), "verdicts": Verdict.choices, "chosen": verdict}
    return page(request, member, "voting/history.html", stage=stage, urls=urls_of(member, stage), **context)
