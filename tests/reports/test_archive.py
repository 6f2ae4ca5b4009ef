import hashlib
import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.urls import reverse

from accounts.models import User
from common.errors import Refused
from jobs.models import Job, Lane
from jobs.runner import LeaseLost, run_next
from models_ml.catalog import RANKERS
from reports.archive import arrival, formats, reading, tables, writing
from reviews import members
from reviews.models import Review
from screening.serving import queue
from screening.voting import progress, samples, team
from tests.cast import api_of, browser_of, drain, rows, screen, upload
from tests.reports import story
from tests.reports.comparing import figures, renumbered
from tests.reports.elsewhere import run_elsewhere
from tests.reports.keep import KEPT
from tests.reports.story import archive_of, files_of, import_archive, imported_by, lines_of, vote


def test_a_review_comes_back_the_same_and_gives_nobody_else_access(owner, outsider):
    story.tell_the_whole_story(owner)
    content = api_of(owner).get(f"/api/v1/reviews/{owner.review_id}/archive").getvalue()
    assert all(renumbered(content).values()), "the story should fill every table"
    api = api_of(outsider)
    job = api.post("/api/v1/archives", {"file": io.BytesIO(content)}).json()["job"]
    drain()
    copy = Review.objects.get(id=api.get(f"/api/v1/jobs/{job}").json()["review"])
    (importer,) = copy.team
    assert (importer.user, importer.role) == (outsider, "owner")
    assert api_of(owner).get(f"/api/v1/reviews/{copy.id}").status_code == 404
    assert figures(importer) == figures(owner)
    again = renumbered(archive_of(importer))
    assert again["members"].pop()["name"] == "outsider"
    assert again == renumbered(content)
    assert queue.next_citation(importer) is not None
    assert not Path(settings.FILE_UPLOAD_TEMP_DIR, Job.objects.get(id=job).args["name"]).exists()


@pytest.mark.standalone
def test_from_sqlite_to_postgresql_and_back(owner, postgres, tmp_path):
    story.tell_the_whole_story(owner)
    content = archive_of(owner)
    (tmp_path / "in.zip").write_bytes(content)
    other_database = postgres.new_database() if connection.vendor == "sqlite" else ""
    assert run_elsewhere("relay", tmp_path, other_database) == figures(owner)
    back = imported_by(owner.user, (tmp_path / "out.zip").read_bytes())
    assert figures(back) == figures(owner)
    assert renumbered(archive_of(back)) == renumbered(content)


def test_every_model_is_archived_or_can_be_rebuilt_and_every_column_is_documented():
    models = {model for app in ("reviews", "screening") for model in apps.get_app_config(app).get_models()}
    archived = (tables.REVIEW, *tables.TABLES)
    others = {model.__name__ for model in models - {table.model for table in archived}}
    assert others == {
        "FullTextStanding",
        "Invitation",
        "Lease",
        "LoosePdf",
        "Revote",
        "OfflineBatch",
        "QueueEntry",
        "Shard",
        "Standing",
        "Vote",
    }
    manual = (Path(__file__).parents[2] / "docs/reference/archive-format.md").read_text()
    for table in archived:
        row = re.search(rf"^\| `{table.file}` \|.*", manual, re.MULTILINE)[0]
        assert set(table.columns) <= set(re.findall(r"`(\w+)`", row)), table.name
    assert {table.name for table in archived} == set(formats.CURRENT)


def test_every_field_is_in_the_format_or_left_out_on_purpose():
    left_out = {
        "review": {"deleted", "needs_rebuild"},
        "members": {"user", "unidentified", "put_away", "daily_goal"},
        "imports": {"job", "replaces", "staged"},
        "filled_values": {"lookup_id"},
        "retractions": {"lookup_id"},
        "citations": {"has_abstract", "sorting_title", "match_keys"},
    }
    for table in (tables.REVIEW, *tables.TABLES):
        fields = {field.name: field for field in table.model._meta.concrete_fields}
        assert fields.keys() - {"id", "review"} - left_out.get(table.name, set()) == table.columns.keys()
        for name, kind in table.columns.items():
            if fields[name].choices and (table.name, name) != ("imports", "state"):
                assert set(get_args(kind)) - {""} == {value for value, _ in fields[name].choices}, name
    assert set(get_args(formats.CURRENT["review"]["ranker"])) == set(RANKERS)


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def resealed(files, **changes):
    manifest = json.loads(files["manifest.json"]) | changes
    manifest["sha256"] = {name: hashlib.sha256(files[name]).hexdigest() for name in manifest["sha256"]}
    return zipped(files | {"manifest.json": json.dumps(manifest)})


def edited(files, table, **changes):
    """With the table's last row changed, and the checksums to match."""
    *lines, last = lines_of(files, table)
    text = "".join(f"{json.dumps(line)}\n" for line in [*lines, last | changes])
    return resealed(files | {f"{table}.jsonl": text.encode()})


def test_a_damaged_or_newer_archive_is_refused_whole_with_its_cause(owner, review):
    vote(owner, "include", 0, 5)
    content = archive_of(owner)
    files = files_of(content)
    first = files_of((KEPT / "1.0.0/archive.zip").read_bytes())
    folders = set(settings.CITESIFT_UPLOADS.iterdir())
    flipped = files["decisions.jsonl"].replace(b"include", b"exclude")
    inside = content.index(b"citations.jsonl") + 500
    cases = [
        (b"", "no whole zip"),
        (content[:-300], "no whole zip"),
        (content[:inside] + bytes(20) + content[inside + 20 :], "damaged"),
        (zipped({"search.ris": b"TY  - JOUR"}), "not a review's archive"),
        (zipped({"manifest.json": b'{"format": 1, "files": []}'}), "not a review's archive"),
        (resealed(files, format_version=99, software_version="7.0"), "newer Citesift (7.0)"),
        (zipped(files | {"decisions.jsonl": flipped}), "decisions.jsonl does not match"),
        (zipped({name: files[name] for name in files if name != "tags.jsonl"}), "tags.jsonl is missing"),
        (zipped(files | {"padding": bytes(60 * 10**6)}), "unpacks to 60 MB"),
        (edited(files, "decisions", verdict="perhaps"), "line 2 of decisions.jsonl is wrong (verdict"),
        (edited(files, "decisions", mood="sleepy"), "line 2 of decisions.jsonl is wrong (mood"),
        (edited(files, "decisions", id=0), "out of order"),
        (
            edited(files, "decisions", citation=10**9),
            "row 1000000000 of citations.jsonl, which it does not hold",
        ),
        (edited(files, "decisions", verdict=""), "contradict each other"),
        (edited(files, "imports", sha256="../../secret-key"), "sha256"),
        (edited(files, "review", citation_count=41), "do not agree"),
        (edited(files, "review", recall_target=2.0), "recall_target"),
        (edited(files, "recall_reports", forecast={"estimate": "most"}), "forecast.estimate"),
        (edited(files, "recall_reports", updates={"1": {"read": 1}}), "updates.1.found"),
        (edited(files, "citations", duplicate_of=lines_of(files, "citations")[0]["id"]), "do not agree"),
        (edited(files, "citations", authors=[""] * 10**6), "more than 1,000,000 values"),
        (resealed(files, padding=[[]] * 10**6), "manifest.json is over"),
        (edited(first, "events", action="settings.changed", detail={"recall_target": 0.9}), "recall_target"),
        (edited(first, "events", action="import.done", detail={"source": "3"}), "(source"),
    ]
    for damaged, cause in cases:
        job = import_archive(owner.user, damaged)
        assert (job.state, job.failures) == ("failed", 0), cause
        assert cause in job.error
        assert Review.objects.count() == 1
    assert set(settings.CITESIFT_UPLOADS.iterdir()) <= folders


def test_an_archive_cannot_make_the_server_load_a_model(owner, review):
    content = edited(files_of(archive_of(owner)), "review", encoder="someone/something")
    assert imported_by(owner.user, content).review.encoder == ""


def test_an_interrupted_import_shows_nothing_and_starts_afresh(owner, review, outsider, monkeypatch):
    def die(*_):
        raise LeaseLost

    job = arrival.start_import(outsider, story.pdf_file(archive_of(owner)))
    with monkeypatch.context() as patch:
        patch.setattr(reading._Copy, "files", die)
        run_next(Lane.SLOW)
    assert [api_of(outsider).get(f"/api/v1/{url}").json() for url in ("reviews", "deleted-reviews")] == [
        [],
        [],
    ]
    Job.objects.filter(id=job.id).update(state="queued")
    drain()
    assert [each.citations.count() for each in Review.objects.all()] == [40, 40]


def test_the_pdfs_can_be_left_out(owner, review):
    vote(owner, "include", 0)
    story.retrieving.attach_pdf(owner, story.numbered(review, 0), story.pdf_file())
    content = archive_of(owner, with_pdfs=False)
    assert story.PDF not in files_of(content).values()
    report = imported_by(owner.user, content).review.full_texts.get()
    assert (report.retrieval, report.pdf_sha256) == ("retrieved", "")


def test_an_archive_of_hidden_votes_is_logged_as_an_unblinding(owner, review, teammate):
    team.change_settings(owner, reviewers_per_citation=2)
    for member, action in ((owner, "review.archived"), (teammate, "review.unblinded")):
        vote(member, "include", member.id % 40)
        archive_of(owner)
        assert review.events.latest("id").action == action


def test_people_carry_on_under_their_names_and_so_vote_once(owner, teammate):
    upload(owner, rows(2))
    samples.start_pilot(owner, 2)
    screen(owner, 1)
    screen(teammate, 2)
    moved = imported_by(owner.user, archive_of(owner))
    review = moved.review
    assert progress.count(review) == progress.count(owner.review)
    assert moved.decisions.count() == 1

    newcomer = members.add_member(moved, User.objects.create_user("new name"), "reviewer")
    (name,) = members.unclaimed_names(review)
    api = api_of(newcomer)
    claim = {"name": name.id, "member": newcomer.id}
    api_of(moved).post(f"/api/v1/reviews/{review.id}/archived-names", claim, "application/json")
    assert api.get(f"/api/v1/reviews/{review.id}/next").json()["citation"] is None
    screen(moved, 1)
    assert progress.count(review).screened == 2


@pytest.fixture
def moved(owner, teammate, outsider):
    """The teammate imports the owner's archive under another account, with two first votes of their own."""
    upload(owner, rows(3))
    team.change_settings(owner, reviewers_per_citation=2)
    vote(teammate, "include", 0, 1)
    return imported_by(outsider, archive_of(owner))


def test_the_importer_gets_no_second_vote_until_they_say_who_they_are(moved):
    review = moved.review
    assert screen(moved, 1) == [story.numbered(review, 2)]
    assert queue.next_citation(moved) is None
    with pytest.raises(Refused, match="may be your own"):
        vote(moved, "include", 0)
    assert "Say who you are" in browser_of(moved).get(reverse("dashboard", args=[review.id])).text
    browser_of(moved).post(reverse("claim_name", args=[review.id]), {"name": "", "member": moved.id})
    moved.refresh_from_db()
    assert screen(moved, 2) == [story.numbered(review, number) for number in (0, 1)]


def test_someone_who_has_screened_can_still_be_matched_and_their_two_votes_become_one(moved):
    review = moved.review
    arrival.claim_name(moved, None, moved)
    moved.refresh_from_db()
    vote(moved, "include", 0, 2)
    assert progress.count(review).included == 1
    name = review.members.get(name="teammate")
    browser_of(moved).post(reverse("claim_name", args=[review.id]), {"name": name.id, "member": moved.id})
    assert (progress.count(review).included, progress.count(review).awaiting) == (0, 3)
    assert queue.next_citation(review.team.get()) is None


def test_whoever_imports_a_colleague_s_archive_carries_on_under_their_own_name(owner, teammate, review):
    team.change_settings(owner, reviewers_per_citation=2)
    vote(teammate, "include", 0)
    moved = imported_by(teammate.user, archive_of(owner))
    assert (moved.decisions.count(), moved.role) == (1, "owner")
    assert queue.next_citation(moved) != story.numbered(moved.review, 0)


def test_screening_goes_on_during_an_export_which_sees_one_moment(
    transactional_db, owner, review, monkeypatch
):
    def vote_meanwhile():
        vote(owner, "include", 0)
        connection.close()

    def add(archive, name, blocks, add=writing._add):
        if name == "decisions.jsonl":
            with ThreadPoolExecutor() as pool:
                pool.submit(vote_meanwhile).result(timeout=30)
        return add(archive, name, blocks)

    monkeypatch.setattr(writing, "_add", add)
    assert lines_of(files_of(archive_of(owner)), "decisions") == []
    assert review.decisions.count() == 1
