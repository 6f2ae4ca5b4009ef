"""A large review's indexes give what reading its records gives."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jobs.models import Job, State
from reviews.search import parse_query
from screening.library import editing, finding, merging, sections, undoing
from tests.cast import drain, rows, upload

ODD = ["Crème brûlée ½ ⑴", "睡眠障碍 sleep", 'p<0.05 isn\'t "much" | or NOT', "β-blocker NEAR river"]
WORDS = [
    "sleep",
    "river",
    "sle*",
    "nap",
    "study",
    "1*",
    "creme",
    "½",
    "⑴",
    "睡眠",
    "β*",
    "NEAR",
    "absent",
    "1955",
]
TERMS = st.sampled_from([*WORDS, '"study 1"*', '"sleep nap"', '"isn\'t much"', '"NOT"', '"0.05"', '"a 1950"'])
QUERIES = st.recursive(
    TERMS,
    lambda inner: (
        inner.map("NOT {}".format)
        | st.tuples(inner, st.sampled_from(["", "AND", "OR"]), inner).map(
            lambda parts: f"({' '.join(parts)})"
        )
    ),
    max_leaves=5,
)


@pytest.fixture
def review(owner, monkeypatch):
    """With two indexed sections, and a last one that is too small."""
    monkeypatch.setattr(sections, "SECTION_SIZE", 20)
    monkeypatch.setattr(sections, "INDEXED_FROM", 10)
    upload(owner, [row | {"title": f"{row['title']} {ODD[n % 4]}"} for n, row in enumerate(rows(20))])
    upload(owner, rows(20, 20))
    upload(owner, rows(5, 40))
    assert indexed(owner.review) == [True, True, False]
    return owner.review


def indexed(review):
    return [all(path.exists() for path in section.files) for section in sections.sections_of(review)]


def titles(owner, query):
    listed = finding.listing(owner, q=query)
    assert list(listed[: listed.count()]) == list(finding.find(owner, q=query))
    return [citation.title for citation in listed[:100]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(QUERIES)
def test_the_index_finds_what_reading_finds(review, text):
    query = parse_query(text)
    read = [each for section in sections.sections_of(review) for each in section.search_records(query)]
    assert sorted(sections.search(review, query)) == sorted(read)
    assert indexed(review) == [True, True, False]


def test_a_search_follows_merges_and_undone_imports(review, owner):
    assert len(titles(owner, "study")) == 45
    first, second = review.citations.order_by("id")[:2]
    merging.merge(owner, first, second)
    assert (len(titles(owner, "study")), titles(owner, second.doi)) == (44, [first.title])
    assert titles(owner, f"{second.doi} OR 10.1000/absent") == [first.title]
    undoing.undo_import(owner, review.imports.order_by("id")[1])
    assert len(titles(owner, "study")) == 24


def test_an_indexed_section_is_not_read(review, owner):
    review.citations.update(title="", abstract="")
    assert len(titles(owner, "study")) == 40


def test_an_edit_is_found_at_once_and_its_section_is_indexed_again(review, owner):
    editing.edit(owner, review.citations.order_by("id")[25], "A zebra", "")
    assert (titles(owner, "zebra"), titles(owner, '"study 25"')) == (["A zebra"], [])
    assert indexed(review) == [True, False, False]
    drain()
    assert (titles(owner, "zebra"), indexed(review)) == (["A zebra"], [True, True, False])
    assert len(list((review.derived_folder / "index").iterdir())) == 4


@pytest.mark.parametrize("kept", [0, 0.5])
def test_damaged_indexes_lose_no_result_and_no_duplicate(review, owner, kept):
    before = titles(owner, "sleep OR river")
    for path in (review.derived_folder / "index").iterdir():
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert titles(owner, "sleep OR river") == before
    assert upload(owner, rows(10, 33)).duplicates == 10
    assert indexed(review) == [True, True, True]
    assert not Job.objects.exclude(state=State.DONE, failures=0).exists()


def test_a_further_import_is_matched_through_the_index(review, owner):
    review.citations.update(match_keys=bytes(32))
    assert upload(owner, rows(10, 25)).duplicates == 10


@pytest.mark.parametrize("listed_per_lookup", [0, 1000], ids=["looking up", "listing"])
@pytest.mark.parametrize("order", finding.ORDERS)
def test_a_filtered_search_gives_the_same_either_way(owner, review, monkeypatch, listed_per_lookup, order):
    monkeypatch.setattr(finding, "LISTED_PER_LOOKUP", listed_per_lookup)
    filters = {"q": "creme", "year_from": 1955, "order": order}
    listed, found = finding.listing(owner, **filters), finding.find(owner, **filters)
    assert list(listed[:100]) == list(found)
    assert 1 < listed.count() < finding.listing(owner, q="creme").count()
