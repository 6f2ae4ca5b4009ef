from datetime import timedelta

from common import sql
from jobs.models import Job
from reviews.models import IN_POOL, Citation, Import, Review
from screening.library import merging, undoing
from tests.cast import rows, upload


def test_objects_come_back_as_the_orm_gives_them(review):
    ids = list(review.citations.values_list("id", flat=True))[:3]
    found = sql.objects(Citation, f"WHERE id IN {sql.places(ids)} ORDER BY id", *ids)
    expected = Citation.objects.filter(id__in=ids).order_by("id")
    assert [(each.authors, each.has_abstract, each.title) for each in found] == list(
        expected.values_list("authors", "has_abstract", "title")
    )
    assert sql.objects(Citation, f"WHERE id IN {sql.places([])}") == []


def test_times_compare_as_times(review):
    assert sql.first(Review, "WHERE created >= %s", review.created).created == review.created
    assert sql.first(Review, "WHERE created >= %s", review.created + timedelta(microseconds=1)) is None


def test_an_id_beyond_any_column_finds_nothing(review):
    assert sql.first(Review, "WHERE id = %s", 2**64) is None


def test_the_pool_is_the_same_in_sql_and_in_the_orm(owner, review):
    merging.merge(owner, *review.citations.all()[:2])
    undoing.undo_import(owner, upload(owner, rows(5, 100), "undone.csv"))
    upload(owner, [row | {"label": "1"} for row in rows(5, 200)], "earlier.csv", purpose="train")
    found = sql.objects(Citation, f"WHERE {IN_POOL} ORDER BY id")
    assert found == list(review.citations.pool().order_by("id"))
    assert len(found) == 39


def test_created_rows_get_their_own_ids_and_a_join_may_find_nothing(review, monkeypatch):
    monkeypatch.setattr(sql, "ROWS_PER_INSERT", 2)
    parent, *others = sql.create(
        [Job(kind="new", request_id="", args={"number": number}) for number in range(5)]
    )
    assert [Job.objects.get(id=job.id).args["number"] for job in others] == [1, 2, 3, 4]
    assert sql.change("UPDATE reviews_import SET job_id = %s", parent.id) == 1
    joined = "LEFT JOIN reviews_import ON job_id = jobs_job.id WHERE kind = 'new' ORDER BY jobs_job.id"
    assert sql.pairs(Job, Import, joined)[:2] == [(parent, review.imports.get()), (others[0], None)]
    assert sql.delete(Job, "WHERE id = %s", others[0].id)[0].created == others[0].created
    assert Job.objects.filter(kind="new").count() == 4
