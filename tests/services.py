"""Fixtures with real servers. Each skips, and says why, where its program is not installed."""

import pytest

from benchmarks.daemons import MissingProgram, Postgres, Redis
from benchmarks.sites import LocalSite, TeamSite


def installed(daemon):
    try:
        return daemon()
    except MissingProgram as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def postgres():
    with installed(Postgres) as server:
        yield server


@pytest.fixture
def redis():
    with installed(Redis) as server:
        yield server


@pytest.fixture
def local_site(tmp_path):
    with LocalSite(tmp_path / "local") as site:
        yield site
    print(site.log)  # shown if the test failed


@pytest.fixture
def team_site(tmp_path, postgres, redis):
    with TeamSite(tmp_path / "team", postgres.new_database(), redis.url) as site:
        yield site
    print(site.log)
