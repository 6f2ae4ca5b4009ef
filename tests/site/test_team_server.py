import json
import shutil
import subprocess

import httpx
import pytest

from benchmarks.daemons import wait_for
from benchmarks.sites import ROOT
from tests.site.reviewing import (
    refuses_a_large_body_unsent,
    screen_some,
    screened,
    small_review,
    wait_for_a_ranking_with,
)


def test_the_compose_file_is_valid_and_every_lasting_service_has_a_health_check():
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    command = ["docker-compose", "config", "--format", "json"]
    services = json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)[
        "services"
    ]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]


def test_celery_re_ranks_a_review_in_postgresql_also_after_redis_and_postgresql_were_down(
    team_site, postgres, redis
):
    def health():
        return httpx.get(f"{team_site.url}/healthz", trust_env=False, timeout=60).status_code

    with team_site.api() as api:
        review = small_review(api)
        screen_some(api, review, 2)
        wait_for_a_ranking_with(api, review, 2)
        assert not (team_site.home / "citesift.sqlite3").exists()

        # These decisions' wake-up calls are lost, so only the sweep can bring the next ranking.
        redis.stop()
        screen_some(api, review, 2)
        assert health() == 200
        redis.start()
        wait_for_a_ranking_with(api, review, 4)

        postgres.stop()
        try:
            assert health() == 503
        finally:
            postgres.start()
        wait_for(lambda: health() == 200, "the database")
        screen_some(api, review, 2)
        wait_for_a_ranking_with(api, review, 6)
        assert screened(api, review) == 6

    assert refuses_a_large_body_unsent(team_site)
