"""What the fault tests do to a real site, and how they look into it."""

import csv
import io
import sqlite3
import threading
import time
import uuid
from contextlib import closing, contextmanager, suppress

import httpx
import psycopg

from benchmarks.daemons import wait_for
from benchmarks.live import call, upload
from tests.cast import rows

# Short, so that the jobs of dead workers come back soon; long enough that a busy machine loses none.
LEASE = {"CITESIFT_JOB_LEASE_SECONDS": "4"}
LARGE = 4000


def query(site, statement):
    url = site.environment.get("DATABASE_URL")
    with closing(
        psycopg.connect(url) if url else sqlite3.connect(site.home / "citesift.sqlite3", 60)
    ) as database:
        return database.execute(statement).fetchall()


def progress(api, review):
    return call(api, "GET", f"/reviews/{review}/progress")


def table_of(count, first):
    text = io.StringIO()
    records = [
        row | {"title": f"{uuid.uuid5(uuid.NAMESPACE_URL, row['doi']).hex} {row['title']}"}
        for row in rows(count, first)
    ]
    writer = csv.DictWriter(text, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode()


def start_large_import(site, api, review):
    """Returns its job as soon as some of its records are stored."""
    stored = f"SELECT count(*) FROM reviews_citation WHERE review_id = {review}"
    before = query(site, stored)
    job = upload(api, review, "large.csv", table_of(LARGE, 1000))
    while query(site, stored) == before:
        time.sleep(0.005)
    return job


@contextmanager
def screening_throughout(api, review, after=2):
    """A reviewer who repeats each decision until it is acknowledged. Yields the request ids of those."""
    acknowledged, stop, url = [], threading.Event(), f"/reviews/{review}"

    def persist(method, path, **request):
        def attempt():
            with suppress(httpx.HTTPError):
                return call(api, method, url + path, **request)

        return wait_for(attempt, path)

    def screen():
        while not stop.wait(0.3):
            if citation := persist("GET", "/next")["citation"]:
                verdict = "exclude" if len(acknowledged) % 3 else "include"
                decision = {"citation": citation["id"], "verdict": verdict, "request_id": uuid.uuid4().hex}
                persist("POST", "/decisions", json=decision)
                acknowledged.append(decision["request_id"])

    thread = threading.Thread(target=screen)
    thread.start()
    try:
        wait_for(lambda: len(acknowledged) >= after, "the first decisions")
        yield acknowledged
    finally:
        stop.set()
        thread.join()


def assert_whole(site, api, review, acknowledged, citations):
    """Each decision is there once, the ranking catches up with them, and no record is left over."""
    stored = query(site, f"SELECT request_id FROM screening_decision WHERE review_id = {review} ORDER BY id")
    assert [request_id for (request_id,) in stored] == acknowledged
    wait_for(lambda: progress(api, review)["up_to_date"], "the ranking")
    assert (progress(api, review)["screened"], progress(api, review)["citations"]) == (
        len(acknowledged),
        citations,
    )
    assert query(site, f"SELECT count(*) FROM reviews_citation WHERE review_id = {review}") == [(citations,)]
