import pytest
from django.urls import reverse
from django.utils.html import escape

from common.errors import Refused
from screening.library import bulk, finding, tagging
from screening.recall import statements
from screening.serving import acts
from screening.voting import comments, progress
from tests.cast import browser_of, drain, rows, screen, upload
from tests.desk import sync

TITLES = [
    "Café au lait spots in CHILDREN",
    "Nurses and nursing homes",
    "Homes for nurses: 100% occupancy",
    "Straße und Größe, by Søren and Łukasz",
    "小児の睡眠障害",
]


@pytest.fixture
def shelf(owner):
    upload(
        owner,
        [
            {"title": title, "year": 2000 + n, "abstract": "Text." if n else ""}
            for n, title in enumerate(TITLES)
        ],
    )

    def found(**filters):
        return [TITLES.index(citation.title) for citation in finding.find(owner, **filters)]

    return found


def test_search_is_blind_to_case_and_accents_and_knows_its_operators(shelf):
    expected = {
        "cafe children": [0],
        "CAFÉ": [0],
        "nurse": [],
        "nurs*": [1, 2],
        '"nursing homes"': [1],
        "“homes for”": [2],
        "nurses NOT occupancy": [1],
        "(lait OR occupancy) AND NOT children": [2],
        "strasse": [3],
        "soren lukasz": [3],
        "SØREN": [3],
        "睡眠": [4],
        "睡眠，小児": [4],
        "nurses?": [1, 2],
        "%": [],
        "100%": [2],
        "_": [],
        "'; DROP TABLE x; --": [],
    }
    assert {query: shelf(q=query) for query in expected} == expected


@pytest.mark.parametrize(
    "query",
    [
        '"open',
        "(a",
        "a)",
        "a AND",
        "OR a",
        "a -b",
        "a[tiab]",
        "wom?n",
        '"nurs* home"',
        "nurs$",
        "nurse.ti,ab.",
        "nurse adj2 home",
        "(" * 50 + "a" + ")" * 50,
        "a " * 2000,
    ],
)
def test_a_broken_search_names_its_fault(owner, query):
    reply = browser_of(owner).get(reverse("library", args=[owner.review_id]), {"q": query})
    assert escape(reply.context["form"].errors["q"][0]) in reply.text


def test_each_filter(shelf, owner, teammate):
    review = owner.review
    first, second, *_ = review.citations.order_by("id")
    acts.vote(teammate, first, "exclude", reason=review.reasons.first())
    tagging.add_tag(owner, second, "ask Ann")
    other = upload(owner, [{"title": TITLES[1], "year": 2001, "abstract": "Text."}], "second.csv")
    assert shelf(status="excluded") == shelf(reviewer=teammate) == shelf(reason=review.reasons.first()) == [0]
    assert shelf(no_abstract=True) == [0]
    assert shelf(tag="ask Ann") == shelf(source=other) == [1]
    assert shelf(year_from=2002, year_to=2003, order="newest") == [3, 2]
    assert shelf(status="unread", order="title")[:2] == [2, 1]


def post_bulk(member, query="", **fields):
    return browser_of(member).post(f"{reverse('bulk', args=[member.review_id])}?{query}", fields)


def test_a_bulk_exclusion_is_confirmed_spares_votes_stays_unread_and_is_undone_at_once(review, owner):
    screen(owner, 3)
    assert "Exclude 37 citations?" in post_bulk(owner, action="exclude").text
    assert progress.count(review).bulk_excluded == 0
    post_bulk(owner, action="exclude", confirmed="yes")
    drain()
    counts, report = progress.count(review), statements.latest_report(review)
    assert (counts.screened, counts.bulk_excluded, report.read, report.unread) == (3, 37, 3, 37)
    assert not statements.rule_is_met(report, "everything")
    action = bulk.undoable(owner).get()
    bulk.undo(owner, action)
    assert progress.count(review).unread == 37
    with pytest.raises(Refused, match="undone already"):
        bulk.undo(owner, action)


def test_a_reviewer_tags_the_ticked_citations_but_cannot_decide_in_bulk(review, teammate):
    ticked = list(review.citations.values_list("id", flat=True)[:2])
    post_bulk(teammate, action="tag", name="later", ticked=ticked, confirmed="yes")
    assert {citation.id for citation in finding.find(teammate, tag="later")} == set(ticked)
    assert post_bulk(teammate, action="exclude", confirmed="yes").status_code == 403


def test_a_bulk_action_keeps_to_the_search(review, owner):
    post_bulk(owner, "q=melatonin", action="include", confirmed="yes")
    assert progress.count(review).included == finding.find(owner, q="melatonin").count() > 0


def test_users_text_stays_text_on_every_page(owner, teammate):
    attack = '"><script>alert(1)</script>'
    review, client = owner.review, browser_of(owner)
    fields = ("title", "question", "inclusion", "exclusion", "reasons")
    client.post(reverse("protocol", args=[review.id]), dict.fromkeys(fields, attack))
    client.post(
        reverse("terms", args=[review.id]), {"name_0": attack, "terms_0": "alert", "exclusion_terms": attack}
    )
    upload(owner, rows(2), f"{attack[:10]}.csv", database=attack)
    review.citations.update(
        title=attack, abstract=attack, journal=attack, doi=attack, pmid=attack, authors=[attack]
    )
    citation = review.citations.first()
    acts.vote(owner, citation, "exclude", note=attack, reason=review.offered_reasons.get())
    acts.vote(teammate, citation, "include")
    tagging.add_tag(owner, citation, attack)
    comments.add_comment(owner, citation, "abstract", attack)
    drain()
    names = [
        "dashboard",
        "screen",
        "library",
        "conflicts",
        "history",
        "agreement",
        "imports",
        "terms",
        "trail",
        "protocol",
    ]
    for url in [
        "/",
        reverse("citation", args=[review.id, citation.id]),
        *(reverse(n, args=[review.id]) for n in names),
    ]:
        text = client.get(url, {"q": attack[1:], "decisions": ""}).text
        assert "&lt;script&gt;" in text
        assert "<script>" not in text, url
    desk = sync(owner, open=citation.id)
    for text in (desk["opened"]["html"], desk["side"]["html"]):
        assert "&lt;script&gt;" in text
        assert "<script>" not in text
