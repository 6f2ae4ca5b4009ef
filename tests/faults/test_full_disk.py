"""Both servers, with their data folder on a small disk that fills."""

import http.client
import os
import shutil
import subprocess
import time
from contextlib import closing, suppress

import httpx
import pytest

from benchmarks.daemons import wait_for
from benchmarks.live import finish, review_of, upload
from benchmarks.sites import LocalSite, TeamSite
from tests.cast import rows
from tests.faults.work import (
    LARGE,
    LEASE,
    assert_whole,
    progress,
    query,
    screening_throughout,
    start_large_import,
    table_of,
)
from tests.services import migrated
from tests.site.reviewing import small_review

pytestmark = pytest.mark.standalone


@pytest.fixture
def small_disk(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", home]).returncode:
        pytest.skip("mounting a small disk takes root on Linux")
    yield home
    subprocess.run(["umount", "--lazy", home], check=True)


def fill(disk, leaving=0):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(2**16))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - leaving)


def test_a_full_disk_refuses_with_its_cause_and_all_goes_on_once_there_is_room(small_disk):
    with migrated(LocalSite(small_disk.parent, **LEASE)) as site, site.api() as api:
        review = small_review(api, 300)
        with screening_throughout(api, review) as acknowledged:
            start_large_import(site, api, review)
            fill(small_disk)
            refused = api.post(f"/reviews/{review}/imports", files={"file": ("more.csv", table_of(50, 9000))})
            assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (507, True)
            wait_for(
                lambda: "/decisions' failed" in site.log or "/next' failed" in site.log, "a refused decision"
            )
            assert progress(api, review)["citations"] == 300
            (small_disk / "filler").unlink()
            # Sending the file again is the retry, should the import have used up its tries.
            finish(api, upload(api, review, "large.csv", table_of(LARGE, 1000)))
        assert_whole(site, api, review, acknowledged, 300 + LARGE)
        assert query(site, "PRAGMA integrity_check") == [("ok",)]


@pytest.fixture(params=["local", "team"])
def site(request, small_disk):
    if request.param == "local":
        site = migrated(LocalSite(small_disk.parent))
    else:
        database, redis = request.getfixturevalue("postgres").new_database(), request.getfixturevalue("redis")
        site = TeamSite(small_disk.parent, database, redis.url, TMPDIR=str(small_disk))
    with site:
        yield site


def post_plainly(site, path, headers):
    """As browsers do, this client gives up if the server stops listening before all is sent."""
    form = httpx.Request("POST", site.url, files={"file": ("large.csv", bytes(30_000_000))})
    with closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)) as connection:
        connection.request("POST", path, form.read(), {**form.headers, **headers})
        answer = connection.getresponse()
        return answer.status, answer.headers.get_content_type(), b"disk is full" in answer.read()


def test_large_uploads_and_downloads_that_need_room_get_507_and_leave_nothing_behind(site, small_disk):
    with site.api() as api:
        review = review_of(api, [row | {"notes": os.urandom(10_000).hex()} for row in rows(60)])
        wait_for(lambda: progress(api, review)["up_to_date"], "the ranking")
        token, cookie = {"Authorization": api.headers["Authorization"]}, {"Cookie": f"csrftoken={'a' * 32}"}
        for room in (300_000, 0):
            fill(small_disk, room)
            for path in (f"/api/v1/reviews/{review}/imports", "/api/v1/archives"):
                assert post_plainly(site, path, token) == (507, "application/json", True)
            assert post_plainly(site, "/account/sign-in/", cookie) == (507, "text/html", True)
            for path in ("export?format=xlsx", "archive"):
                refused = api.get(f"/reviews/{review}/{path}")
                assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (507, True)
            assert shutil.disk_usage(small_disk).free >= room / 2
        assert api.get(f"/reviews/{review}/trail?format=xlsx").status_code == 507
        (small_disk / "filler").unlink()
        assert api.get(f"/reviews/{review}/export?format=xlsx").content.startswith(b"PK")


def test_an_export_reaches_a_slow_reader_whole_from_a_full_disk(small_disk):
    with migrated(LocalSite(small_disk.parent)) as site, site.api() as api:
        review = review_of(api, [row | {"notes": "long " * 5000} for row in rows(300)])
        path = f"/api/v1/reviews/{review}/export?format=csv"
        whole = api.get(site.url + path).content
        fill(small_disk)
        with closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)) as connection:
            connection.request("GET", path, headers={"Authorization": api.headers["Authorization"]})
            answer = connection.getresponse()
            time.sleep(1)
            assert answer.read() == whole
        assert len(whole) > 7_000_000


def test_a_command_that_writes_a_workbook_fails_in_one_line(small_disk, tmp_path):
    (tmp_path / "search.csv").write_bytes(table_of(2, 0))
    site = LocalSite(tmp_path / "site", TMPDIR=str(small_disk))
    fill(small_disk, 8192)
    done = site.run("convert", tmp_path / "search.csv", "--to", "xlsx")
    assert done.returncode == 1
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr
