import numpy as np
import pytest
from django.urls import reverse

from models_ml.recall.ledger import Draw, Ledger
from models_ml.recall.stopping import stopping_test
from reviews.errors import Refused
from screening import merging, team, updates
from tests.cast import api_of, browser_of, csv_file, drain, rows, screen, truth, upload
from tests.reports.story import add_update, stop, vote


def test_an_update_of_a_finished_review_is_ranked_at_once_and_has_its_own_recall(owner, review):
    team.change_settings(owner, probe_share=0, question="")
    vote(owner, "include", *range(0, 40, 5))
    vote(owner, "exclude", *(number for number in range(30) if number % 5))
    stop(owner)
    api, url = api_of(owner), f"/api/v1/reviews/{review.id}"
    assert api.post(f"{url}/updates", {"file": csv_file(rows(90))}).json()["number"] == 1
    drain()
    read = screen(owner, 40)
    assert [truth(citation) for citation in read[:10]] == ["include"] * 10
    drain()

    first, update = api.get(f"{url}/updates").json()
    assert (first["new"], update["records"], update["new"], update["known"]) == (40, 90, 50, 40)
    outcomes = np.array(
        [truth(each) == "include" for each in read if each.source.search_update], dtype=np.int8
    )
    expected = stopping_test([Ledger(outcomes, np.full(len(outcomes), Draw.POOL), 50)], 0.95)
    figures = update["progress"]
    assert (figures["read"], figures["included"], figures["unread"]) == (
        len(outcomes),
        10,
        50 - len(outcomes),
    )
    assert figures["stopping_test"]["supported"] == expected.supported
    assert not figures["recall"]["may_stop"]
    whole = api.get(f"{url}/progress").json()
    assert (whole["included"], whole["stopped"]) == (18, False)
    assert "For this update alone" in browser_of(owner).get(reverse("updates", args=[review.id])).text


def test_the_same_file_again_starts_no_update_and_reopens_nothing(owner, review):
    vote(owner, "include", 0)
    stop(owner)
    add_update(owner, rows(40))
    assert (updates.search_numbers(review), review.stopped is not None) == ([0], True)


def test_files_join_the_latest_search_unless_another_is_chosen(owner, review):
    files = [csv_file(rows(3, 50), "a.csv"), csv_file(rows(3, 60), "b.csv")]
    details = {"number": 1, "source_kind": "database"}
    browser_of(owner).post(reverse("updates", args=[review.id]), {"files": files, **details})
    upload(owner, rows(3, 70), "c.csv")
    add_update(owner, rows(2, 49), "forgotten.csv", number=0)
    assert [(search.number, search.records, search.new) for search in updates.searches(review)] == [
        (0, 42, 42),
        (1, 9, 8),
    ]


def test_an_update_that_is_undone_gives_its_number_back(owner, review):
    merging.undo_import(owner, add_update(owner, rows(3, 50)))
    assert add_update(owner, rows(3, 60)).search_update == 1


def test_an_update_needs_the_searches_before_it(owner):
    with pytest.raises(Refused, match="no search to update"):
        add_update(owner, rows(3))
    upload(owner, rows(3))
    with pytest.raises(Refused, match="next one is update 1"):
        add_update(owner, rows(3, 5), number=2)
