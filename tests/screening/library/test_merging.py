"""Imports that meet what a review already holds, and taking them back."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from citations.duplicates import fingerprint
from common.errors import Refused
from jobs.models import Job, Lane, State
from jobs.runner import run_next
from reviews import protocol, uploads
from reviews.models import Import
from screening.full_text import retrieving
from screening.library import bulk, editing, finding, merging, undoing
from screening.serving import acts, queue
from screening.voting import progress
from tests.cast import browser_of, csv_file, drain, rows, screen, take_decisions, upload


def numbered(review, number):
    return review.citations.pool().get(doi=f"10.1000/test.{number}")


def test_a_second_file_merges_and_lends_its_fuller_abstract(owner):
    upload(owner, [{**row, "abstract": ""} for row in rows(4)])
    second = upload(owner, rows(4, 2), "second.csv")
    assert (second.read, second.new, second.duplicates, owner.review.citation_count) == (4, 2, 2, 6)
    assert numbered(owner.review, 2).abstract == rows(1, 2)[0]["abstract"]
    undoing.undo_import(owner, second)
    assert (numbered(owner.review, 2).abstract, owner.review.citation_count) == ("", 4)


def test_a_later_import_reads_only_the_records_that_could_match(review, owner, monkeypatch):
    merging.merge(owner, numbered(review, 7), numbered(review, 8))
    read = []
    monkeypatch.setattr(
        "reviews.records.fingerprint", lambda held: read.append(held.doi) or fingerprint(held)
    )
    new = {"title": "Ferns", "abstract": "", "authors": "Okafor, N.", "year": "2031", "doi": ""}
    assert upload(owner, [new, *rows(2, 8)], "second.csv").duplicates == 1
    assert "also matches a different publication" in review.doubtful_pairs.get().reason
    assert {"10.1000/test.7", "10.1000/test.8"} <= set(read)
    assert len(read) < 10


def test_a_later_import_meets_a_citation_as_it_was_edited(owner):
    record = {"title": "Untitled", "authors": "Okafor, N.", "journal": "Sleep", "abstract": ""}
    upload(owner, [record])
    record |= {"title": "Melatonin for insomnia in night-shift nurses", "abstract": rows(1)[0]["abstract"]}
    editing.edit(owner, owner.review.citations.get(), record["title"], record["abstract"])
    second = upload(owner, [record], "second.csv")
    assert second.duplicates + owner.review.doubtful_pairs.count() == 1


def test_an_import_waits_for_a_ranking_only_if_that_can_beat_chance(owner):
    def is_done_unranked(member, first=0):
        source, _ = uploads.start_import(member, csv_file(rows(5, first)))
        run_next(Lane.SLOW)
        return Job.objects.get(id=source.job_id).state == State.DONE

    without_question = protocol.create_review(owner.user, "No question")
    assert is_done_unranked(without_question)
    assert queue.next_citation(without_question) is not None
    drain()
    assert not is_done_unranked(without_question, first=5)
    drain()
    assert not is_done_unranked(owner)


def test_the_same_file_twice_adds_nothing(review, owner):
    reply = browser_of(owner).post(
        reverse("imports", args=[review.id]),
        {"files": csv_file(rows(40), "copy.csv"), "search_kind": "database"},
        follow=True,
    )
    assert "copy.csv adds nothing" in reply.text
    assert review.imports.count() == 1


def test_undoing_the_first_import_keeps_the_decisions_of_citations_that_another_holds(owner):
    review, first = owner.review, upload(owner, rows(4))
    upload(owner, rows(4, 2), "second.csv")
    for number in (0, 3):
        acts.vote(owner, numbered(review, number), "include")
    assert (
        "1 of them has a decision"
        in browser_of(owner).get(reverse("undo_import", args=[review.id, first.id])).text
    )
    undoing.undo_import(owner, first)
    drain()
    assert [citation.doi[-1] for citation in finding.find(owner, status="included")] == ["3"]
    assert sorted(citation.doi[-1] for citation in screen(owner, 3)) == ["2", "4", "5"]
    assert queue.next_citation(owner) is None


def test_a_merge_keeps_both_decisions_and_can_be_undone(review, owner):
    first, second = numbered(review, 0), numbered(review, 1)
    acts.vote(owner, first, "include")
    acts.vote(owner, second, "exclude")
    merging.merge(owner, first, second)
    assert (progress.count(review).conflicts, review.citation_count) == (1, 39)
    merging.unmerge(owner, second)
    counts = progress.count(review)
    assert (counts.included, counts.excluded, counts.citations) == (1, 1, 40)


def test_an_edit_is_logged_searched_and_ranked(review, owner):
    citation = numbered(review, 1)
    fields = {"title": "Does melatonin help with insomnia?", "abstract": "Melatonin helps with insomnia."}
    browser_of(owner).post(reverse("edit_citation", args=[review.id, citation.id]), fields)
    drain()
    assert review.events.get(action="citation.edited").detail["before"]["title"] == citation.title
    assert list(finding.find(owner, q="helps")) == [queue.next_citation(owner)] == [citation]


def labelled(count, first=0):
    return [{**row, "included": int(n % 5 == 0)} for n, row in enumerate(rows(count, first))]


def test_a_file_s_labels_count_only_once_the_owner_takes_them(owner):
    source = upload(owner, labelled(10))
    assert (progress.count(owner.review).screened, owner.review.rankings.last().labels_used) == (0, 0)
    action = take_decisions(owner, source)
    assert (progress.count(owner.review).included, progress.count(owner.review).excluded) == (2, 8)
    with pytest.raises(Refused, match="no decisions left"):
        take_decisions(owner, source)
    bulk.undo(owner, action)
    assert progress.count(owner.review).screened == 0


def test_an_earlier_phase_trains_the_model_and_stays_out_of_the_counts(review, owner):
    upload(owner, labelled(20, 100), "earlier.csv", purpose=Import.Purpose.TRAIN)
    ranking = review.rankings.last()
    assert (ranking.basis, ranking.labels_used, ranking.unread) == ("labels", 20, 40)
    assert (progress.count(review).citations, finding.find(owner).count()) == (40, 40)


def test_a_bad_file_changes_nothing_and_can_be_removed(review, owner):
    source, _ = uploads.start_import(owner, SimpleUploadedFile("paper.pdf", b"%PDF-1.7\n\x00\x01"))
    drain()
    assert (
        "Nothing of paper.pdf was imported"
        in browser_of(owner).get(reverse("imports", args=[review.id])).text
    )
    undoing.dismiss_import(owner, source)
    assert (review.citations.count(), review.imports.count(), source.path.exists()) == (40, 1, False)


def test_the_original_file_is_kept(review, viewer):
    reply = browser_of(viewer).get(reverse("import_file", args=[review.id, review.imports.get().id]))
    assert reply.getvalue() == csv_file(rows(40)).read()


def test_the_page_says_that_a_hold_would_take_an_included_report_out(owner, review):
    paper, registration = numbered(review, 0), numbered(review, 1)
    for citation in (paper, registration):
        acts.vote(owner, citation, "include")
    acts.vote(owner, paper, "include", stage="full_text")
    retrieving.set_held(owner, registration, "ongoing")
    page = browser_of(owner).get(reverse("merge", args=[review.id, paper.id]), {"other": registration.id})
    assert [status for _, status in page.context["outcomes"]] == ["included", "ongoing"]
    merging.merge(owner, paper, registration)
    assert retrieving.report_of(paper).held == "ongoing"
