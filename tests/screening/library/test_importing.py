"""An import that workers share gives what one worker would, and is whole or not at all."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from citations.readers import parcels, read
from jobs import queue
from jobs.models import Job, Lane, State
from jobs.runner import Run, run_next
from reviews import protocol, uploads
from reviews.models import Import
from screening.library.importing import merges, parts, sifting
from tests.cast import csv_file, drain, new_user, rows, upload
from tests.jobs.conftest import let_time_pass

FULLER = [row | {"abstract": f"{row['abstract']} And more."} for row in rows(30)[::3]]
NOTHING = dict.fromkeys(FULLER[0], "") | {"year": "2001"}
RECORDS = [*rows(12), NOTHING, *FULLER[:5], *rows(18, 12), NOTHING, *FULLER[5:]]


@pytest.fixture
def in_parts(monkeypatch):
    def share():
        monkeypatch.setattr(parcels, "PARCEL_ENTRIES", 7)
        monkeypatch.setattr(merges, "CLUSTERS_PER_JOB", 3)
        monkeypatch.setattr(sifting, "HELD_PER_JOB", 8)

    return share


def contents(review):
    """All that an import leaves, with places in the file for ids."""
    citations = review.citations.order_by("id")
    return (
        list(citations.values_list("place", "title", "abstract", "own_abstract", "duplicate_of__place")),
        sorted(review.merges.values_list("first__place", "second__place")),
        list(review.imports.values_list("state", "records", "duplicates", "without_abstract", "skipped")),
        list(review.imports.order_by("skipped_entries").values_list("skipped_entries__place")),
    )


@pytest.fixture
def whole(db):
    alone = protocol.create_review(new_user("alone"), "By one worker")
    source = upload(alone, RECORDS)
    assert (source.records, source.duplicates, source.skipped) == (40, 10, 2)
    assert alone.review.citations.exclude(own_abstract=None).count() == 9  # one fuller record came first
    return contents(alone.review)


def start(owner):
    source, _ = uploads.start_import(owner, csv_file(RECORDS))
    run_next(Lane.SLOW)
    return source


def run_until(kind):
    while not Job.objects.filter(kind=kind, state=State.QUEUED).exists():
        assert run_next(Lane.SLOW)


def test_parts_stored_in_any_order_and_twice_give_the_same_review(whole, owner, in_parts):
    in_parts()
    source = start(owner)
    for kind, handler in (("import_part", parts.store_part), ("import_merges", merges.store_merges)):
        run_until(kind)
        children = list(source.job.children.filter(kind=kind).order_by("-id"))
        assert len(children) > 2
        for job in children:
            folder = parts.folder_of(source)
            parcels_before = {path: path.read_bytes() for path in folder.glob("*.parcel")}
            handler(Run(job), **job.args)
            for path, content in parcels_before.items():  # as if its worker had died just before the end
                path.write_bytes(content)
        assert not owner.review.citations.imported().exists()
    drain()
    assert contents(owner.review) == whole
    assert not parts.folder_of(source).exists()


@pytest.mark.parametrize("moment", ["import_part", "import_merges"])
@pytest.mark.parametrize("lost", ["*", "2.*"])
def test_an_import_whose_working_files_are_deleted_starts_again(whole, owner, in_parts, moment, lost):
    in_parts()
    source = start(owner)
    run_until(moment)
    for path in parts.folder_of(source).glob(lost):
        path.unlink()
    for _ in range(2):
        drain()
        let_time_pass()
    assert contents(owner.review) == whole


@pytest.mark.parametrize("lost", [None, "2.fingerprints"])
def test_sifting_the_held_records_changes_no_match(owner, in_parts, lost):
    copies = rows(8, 20)
    doubtful = [row | {"doi": f"10.1000/other.{n}"} for n, row in enumerate(rows(3, 4))]
    # Each shares its first author and its year with a new record, and nothing else.
    unrelated = [
        row | {"authors": f"Author{n}, A.", "year": 1950 + n} for n, row in enumerate(rows(9, 200), 9)
    ]
    alone = protocol.create_review(new_user("alone"), "By one worker")
    for member in (alone, owner):
        upload(member, [*copies, *unrelated, *doubtful, *copies[:2]], "first.csv")
    upload(alone, RECORDS)
    in_parts()
    source = start(owner)
    run_until("import_sift")
    if lost:
        (parts.folder_of(source) / lost).unlink()
    for _ in range(2):
        drain()
        let_time_pass()
    jobs = source.job.children.filter(kind="import_sift")
    assert [sum(len(job.args["held_ids"]) for job in jobs), sum(len(job.result["ids"]) for job in jobs)] == [
        22,
        13,
    ]
    assert contents(owner.review) == contents(alone.review)
    assert owner.review.doubtful_pairs.count() == alone.review.doubtful_pairs.count() == 3


def test_a_child_that_keeps_failing_fails_the_import_and_a_retry_misses_nothing(whole, owner, in_parts):
    in_parts()
    source = start(owner)
    run_until("import_merges")
    broken = source.job.children.filter(kind="import_merges").last()
    Job.objects.filter(id=broken.id).update(args={}, failures=2)
    drain()
    source.refresh_from_db()
    assert source.failed
    assert not owner.review.citations.imported().exists()
    queue.retry(source.job)
    drain()
    assert contents(owner.review) == whole


def test_a_file_that_breaks_after_many_parts_leaves_nothing(owner, in_parts, monkeypatch):
    in_parts()
    monkeypatch.setattr("citations.limits.MAX_RECORD_CHARS", 2000)
    source = upload(owner, [*rows(260), rows(1)[0] | {"abstract": "long " * 500}])
    assert "is longer than" in source.job.error
    assert not source.citations.exists()
    assert not source.job.children.exists()
    assert not parts.folder_of(source).exists()


def test_another_reviews_small_file_passes_a_large_one(owner, in_parts):
    in_parts()
    early, late = (protocol.create_review(new_user(name), name) for name in ("early", "late"))
    large, _ = uploads.start_import(owner, csv_file(rows(140)))
    while_it_is_cut, _ = uploads.start_import(early, csv_file(rows(5)))
    run_next(Lane.SLOW)
    assert Import.objects.get(id=while_it_is_cut.id).state == Import.State.DONE
    behind_its_parts, _ = uploads.start_import(late, csv_file(rows(20)))
    while Import.objects.get(id=behind_its_parts.id).state != Import.State.DONE:
        assert run_next(Lane.SLOW)
    assert large.job.children.filter(state=State.QUEUED).count() > 12


def as_ris(records):
    entry = "TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nAU  - {authors}\nDO  - {doi}\nN1  - née\nER  - \n"
    return "".join(entry.format(**row) for row in records)


def as_json_lines(records):
    return "".join(json.dumps(row | {"label": "1"}) + "\n" for row in records) + "{damaged\n"


@pytest.mark.parametrize("write", [as_ris, as_json_lines])
def test_every_kind_of_entry_survives_its_parcel(write, owner, in_parts, tmp_path):
    in_parts()
    (path := tmp_path / "export").write_text(write(rows(20)), encoding="utf-8")
    source, _ = uploads.start_import(owner, SimpleUploadedFile("export", path.read_bytes()))
    drain()
    fields = "place", "title", "authors", "notes", "labels"
    entries = list(read(path))
    expected = [tuple(getattr(entry, name) for name in fields) for entry in entries[:20]]
    assert list(source.citations.order_by("id").values_list(*fields)) == expected
    assert source.skipped_entries.count() == len(entries) - 20
