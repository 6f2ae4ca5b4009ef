"""Faults of `citesift serve` and its machine."""

import pytest

from benchmarks.daemons import wait_for
from benchmarks.live import call, finish
from benchmarks.sites import LocalSite
from tests.faults.work import (
    LARGE,
    LEASE,
    assert_whole,
    progress,
    query,
    screening_throughout,
    start_large_import,
)
from tests.services import migrated
from tests.site.reviewing import small_review

pytestmark = pytest.mark.standalone


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with migrated(LocalSite(tmp_path_factory.mktemp("local"), **LEASE)) as running:
        yield running


@pytest.fixture(scope="module")
def api(site):
    with site.api() as client:
        yield client


def kill_during(site, lane, kind):
    """Holds the worker still to see what it is doing, so that the kill cannot come too late."""
    worker = site.worker(lane)

    def caught():
        worker.suspend()
        if query(site, f"SELECT 1 FROM jobs_job WHERE kind = '{kind}' AND state = 'running'"):
            return True
        worker.resume()
        return False

    wait_for(caught, f"a running {kind}")
    worker.kill()


def test_workers_killed_during_an_import_and_a_retrain(site, api):
    review = small_review(api, 300)
    with screening_throughout(api, review) as acknowledged:
        kill_during(site, "quick", "retrain")
        job = start_large_import(site, api, review)
        kill_during(site, "slow", "import")
        assert progress(api, review)["citations"] == 300
        assert call(api, "GET", f"/reviews/{review}/citations")["count"] == 300
        finish(api, job, 180)
    assert_whole(site, api, review, acknowledged, 300 + LARGE)


def test_the_whole_server_killed_during_an_import(site, api):
    review = small_review(api, 300)
    with screening_throughout(api, review) as acknowledged:
        job = start_large_import(site, api, review)
        site.kill("serve")
        assert query(site, f"SELECT state FROM jobs_job WHERE id = {job}") == [("running",)]
        site.start()
        finish(api, job, 180)
    assert_whole(site, api, review, acknowledged, 300 + LARGE)


def test_a_worker_killed_while_it_embeds(tmp_path):
    variables = {"CITESIFT_ENCODER": "letters", "DJANGO_SETTINGS_MODULE": "tests.faults.slow_encoder"}
    with migrated(LocalSite(tmp_path, **variables)) as site, site.api() as api:
        review = small_review(api, 200)
        with screening_throughout(api, review, after=0) as acknowledged:
            kill_during(site, "slow", "embed_shard")
            wait_for(lambda: query(site, "SELECT 1 FROM screening_ranking WHERE encoder != ''"), "vectors")
        assert_whole(site, api, review, acknowledged, 200)
