"""What the desk shows, ready for a browser to keep: a card for each citation, and what stands beside it."""

import zlib
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from common import sql
from reviews.models import Citation, Member
from screening.models import Route, Stage
from screening.serving.outbox import name_of
from screening.serving.tickets import Ticket
from screening.voting import presentation, progress, samples, stale
from screening.voting.stages import urls_of

Card = dict[str, Any]

_A_REVOTE = "SELECT id FROM screening_revote WHERE review_id = %s LIMIT 1"
_BESIDE = f"""SELECT position, id, name FROM reviews_reason WHERE review_id = %s AND NOT retired
UNION ALL SELECT -1, id, 'criteria' FROM reviews_criteria WHERE review_id = %s
UNION ALL SELECT -2, id, 'pilot' FROM screening_sample
  WHERE review_id = %s AND route = '{Route.PILOT}' AND closed IS NULL"""


def of_tickets(request: HttpRequest, member: Member, stage: str, tickets: list[Ticket]) -> list[Card]:
    ids = [ticket.draw.citation_id for ticket in tickets]
    found = sql.objects(Citation, f"WHERE id IN {sql.places(ids)}", *ids)
    by_id = {citation.id: citation for citation in found}
    # One that is sent for another vote may have the member's own, which is not shown lest it sway them.
    again = [ticket.draw.citation_id for ticket in tickets if ticket.draw.route == Route.SECOND_VOTE]
    own = stale.own_votes(member, again, stage) if again and sql.value(_A_REVOTE, member.review_id) else {}
    return [
        _card(request, member, stage, by_id[each])
        | {
            "ticket": ticket.signed(member, stage),
            "replaces": name_of(own[each][-1]) if own.get(each) else "",
        }
        for each, ticket in zip(ids, tickets, strict=True)
    ]


def of_citation(request: HttpRequest, member: Member, stage: str, citation: Citation) -> Card:
    """One that the member asked for, and may have voted on."""
    return _card(request, member, stage, citation) | decided_so_far(member, stage, citation.id)


def decided_so_far(member: Member, stage: str, citation_id: int) -> dict[str, Any]:
    own = stale.own_votes(member, [citation_id], stage).get(citation_id, [])
    # Before their own vote, a final decision would sway the member.
    final = stale.final_decision(citation_id, stage) if own else None
    return {
        "votes": [
            {
                "name": name_of(vote),
                "verdict": vote.verdict,
                "reason": vote.reason_id,
                "note": vote.note,
                "imported": vote.bulk_id is not None,
            }
            for vote in own
        ],
        "final": final and {"id": final.id, "verdict": final.verdict, "by": final.member.name},
    }


def side(request: HttpRequest, member: Member, stage: str, known: str) -> dict[str, Any] | None:
    """The criteria and the reasons. None if the browser has this version of them."""
    review = member.review
    contents = sorted(sql.rows(_BESIDE, *[review.id] * 3))
    parts = contents, review.question, review.facets, review.exclusion_terms
    version = str(zlib.crc32(ascii(parts).encode()))
    if version == known:
        return None
    criteria = review.current_criteria
    context = {
        "criteria": criteria,
        "reasons": list(review.offered_reasons),
        "pilot": samples.open_pilot(review) if stage == Stage.ABSTRACT else None,
        "legend": presentation.legend(review),
    }
    html = render_to_string("serving/side.html", {"review": review, **context}, request)
    return {"version": version, "criteria": criteria.id, "html": html}


def nothing_left(request: HttpRequest, member: Member, stage: str) -> str:
    review = member.review
    context = {"review": review, "stage": stage, "urls": urls_of(member, stage)}
    counts = progress.count(review, stage)
    return render_to_string("serving/nothing_left.html", context | {"counts": counts}, request)


def _card(request: HttpRequest, member: Member, stage: str, citation: Citation) -> Card:
    review = member.review
    context = {"member": member, "review": review, "stage": stage, "citation": citation}
    context |= {"card": presentation.card(review, citation)}
    return {
        "id": citation.id,
        "title": citation.title[:200],
        "html": render_to_string("serving/card.html", context, request),
        "page": reverse("citation", args=[review.id, citation.id]),
        "ticket": "",
        "votes": [],
        "final": None,
    }
