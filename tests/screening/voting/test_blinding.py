"""Flip all that one reviewer has pending: what another member receives must not change."""

import re

import pytest
from django.db import transaction
from django.urls import reverse

from jobs.models import Job
from screening.library import tagging
from screening.models import Verdict
from screening.serving import acts
from screening.voting import blinding, comments, progress, team
from tests.cast import api_of, browser_of, drain, screen, truth
from tests.reports.story import files_of
from tests.site.permissions import API, PAGES
from tests.site.routes import ROUTES

# The archive is a logged unblinding.
NOT_COMPARED = {"archive", "api:get_archive"}
# Tokens, times and the ids of new rows differ between any two runs.
NOISE = re.compile(
    r'name="(csrfmiddlewaretoken|form_key|request_id)" value="[^"]*"'
    r"|since=\d+|\d\d:\d\d(:\d\d(\.\d+)?)?|>\d+ s<"
    r"|(now|(\d+|an?)\s(second|minute)s? ago)"
)


@pytest.fixture
def pending(review, owner, teammate):
    """Eight citations for the teammate alone to vote on, beside 14 complete ones."""
    team.change_settings(owner, reviewers_per_citation=2)
    for citation in screen(owner, 14):
        screen(teammate, 1, truth(citation))
    drain()
    return list(review.citations.exclude(standings__isnull=False).order_by("id")[:8])


def text_of(content):
    """Of a zip or a Word file, that of its parts, without the times at which they were written."""
    if not content.startswith(b"PK\x03\x04"):
        return re.sub(r"/CreationDate \(.*?\)", "", content.decode(errors="replace"))
    return "".join(map(text_of, files_of(content).values()))


def everything_received(member, pending):
    review, browser, api = member.review, browser_of(member), api_of(member)
    known = {"review_id": review.id, "citation_id": pending[0].id}
    urls = [
        reverse(name, kwargs={key: known[key] for key in ROUTES[name]})
        for name, methods in (PAGES | {f"api:{name}": least for name, least in API.items()}).items()
        if "GET" in methods and "review_id" in ROUTES[name] and set(ROUTES[name]) <= set(known)
        if name not in NOT_COMPARED
    ]
    shelf = reverse("library", args=[review.id])
    queries = [
        *(f"status={status}" for status in ("included", "excluded", "maybe", "awaiting", "unread")),
        *(f"reason={reason.id}" for reason in review.reasons.all()),
        *(f"reviewer={each.id}" for each in review.team),
        *(f"tag={verdict}" for verdict in Verdict.values),
    ]
    urls += [f"{shelf}?{query}" for query in queries] + [
        "/",
        reverse("trail", args=[review.id]) + "?decisions",
    ]
    urls += [reverse("export", args=[review.id]) + f"?format={each}" for each in ("ris", "bibtex", "jsonl")]
    received = {}
    for url in urls:
        reply = (api if url.startswith("/api") else browser).get(url)
        assert reply.status_code < 500
        received[url] = NOISE.sub("", text_of(reply.getvalue()))
    for kind in ("suggest", "second_look", "explain", "similar"):
        about = [pending[0].id] if kind in ("explain", "similar") else []
        browser.post(reverse("ask_about" if about else "ask", args=[review.id, *about, kind]))
        drain()
        job = Job.objects.filter(kind=kind).latest("id")
        assert job.state == "done"
        received[kind] = NOISE.sub("", browser.get(reverse("answer", args=[review.id, job.id])).text)
    return received


def after_votes(voter, verdict, pending, observer):
    with transaction.atomic():
        for citation in pending:
            reason = voter.review.reasons.first()
            acts.vote(voter, citation, verdict, reason=reason, note=f"I say {verdict}")
            tagging.add_tag(voter, citation, verdict)
            comments.add_comment(voter, citation, "abstract", f"Surely {verdict}")
        drain()
        received = everything_received(observer, pending)
        transaction.set_rollback(True)
    return received


def test_the_owner_receives_the_same_whatever_the_pending_votes(pending, owner, teammate):
    one, *others = (after_votes(teammate, each, pending, owner) for each in ("include", "exclude", "maybe"))
    assert len(one) > 50
    for url in one:
        assert [other[url] for other in others] == [one[url]] * 2, url


def test_the_first_pending_include_does_not_show_through_the_ranking(review, owner, teammate):
    team.change_settings(owner, reviewers_per_citation=2)
    for member in (owner, teammate):
        screen(member, 1, "exclude")
    client, seen = browser_of(owner), []
    for verdict in ("include", "exclude"):
        screen(teammate, 1, verdict)
        drain()
        pages = [client.get(reverse(name, args=[review.id])) for name in ("status_line", "ranking_settings")]
        seen.append([NOISE.sub("", page.text) for page in pages])
        acts.undo(teammate)
    assert seen[0] == seen[1]


def test_the_comparison_notices_an_unblinded_review(pending, owner, teammate):
    blinding.set_blinded(owner, False)
    one, other = (after_votes(teammate, verdict, pending, owner) for verdict in ("include", "exclude"))
    assert sum(one[url] != other[url] for url in one) > 10
    assert "pending votes" in owner.review.events.get(action="review.unblinded").summary


def test_votes_show_once_the_citation_has_them_all(pending, owner, teammate):
    page = reverse("citation", args=[owner.review_id, pending[0].id])
    acts.vote(teammate, pending[0], "include", note="A large trial")
    assert "A large trial" in browser_of(teammate).get(page).text
    assert "A large trial" not in browser_of(owner).get(page).text
    acts.vote(owner, pending[0], "exclude")
    assert "A large trial" in browser_of(owner).get(page).text
    assert progress.count(owner.review).conflicts == 1
