import os
import stat
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import httpx
import pytest

from benchmarks.daemons import ROOT
from benchmarks.sites import LocalSite
from citesift import environment
from citesift.secret_key import kept_secret_key
from tests.services import migrated


def test_processes_that_start_together_keep_one_private_key(tmp_path):
    paths = [tmp_path / f"key{number}" for number in range(20) for _ in range(4)]
    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        keys = list(pool.map(kept_secret_key, paths))
    assert keys == [path.read_text() for path in paths]
    assert len(set(keys)) == 20
    assert os.name == "nt" or stat.S_IMODE(paths[0].stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "address", ["example.org", "ftp://example.org", "https://example.org/x", "http://a:b"]
)
def test_a_public_address_must_be_an_origin(address):
    with pytest.raises(ValueError):
        environment.origin(address)


@pytest.mark.parametrize("name", ["CITESIFT_TIME_ZONE", "CITESIFT_MAIL_SECURITY", "DATABASE_URL"])
def test_a_wrong_variable_is_named_in_one_line_without_its_value(tmp_path, name):
    done = LocalSite(tmp_path, **{name: "s3cret://s3cret"}).run("check")
    assert done.returncode == 1
    assert done.stderr.startswith(f"{name} must be")
    assert len(done.stderr.splitlines()) == 1
    assert "s3cret" not in done.stderr


def test_behind_a_tls_proxy_the_deployment_checks_pass_and_only_https_is_served(tmp_path):
    with (
        migrated(LocalSite(tmp_path, CITESIFT_URL="https://Sift.example.org/")) as site,
        httpx.Client(base_url=site.url, trust_env=False, timeout=60) as client,
    ):
        checked = site.run("check", "--deploy", "--fail-level", "WARNING")
        assert (checked.returncode, checked.stderr) == (0, "")
        assert "https://sift.example.org/setup/" in site.log
        assert client.get("/account/").headers["location"] == "https://sift.example.org/account/"

        proxied = {"Host": "sift.example.org", "X-Forwarded-Proto": "https"}
        page = client.get("/account/sign-in/", headers=proxied)
        assert page.status_code == 200
        assert "Secure" in page.headers["set-cookie"]
        assert "strict-transport-security" in page.headers
        assert client.get("/account/", headers=proxied | {"Host": "other.example.org"}).status_code == 400


def test_an_sqlite_that_cannot_return_ids_is_refused_before_the_database_is_made(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sqlite3\n"
        "for module in sqlite3, sqlite3.dbapi2:\n"
        "    module.sqlite_version, module.sqlite_version_info = '3.34.1', (3, 34, 1)\n"
    )
    site = LocalSite(tmp_path, PYTHONPATH=f"{tmp_path}{os.pathsep}{ROOT}")
    for command in (["prepare"], ["serve", "--port", str(site.port), "--no-browser"]):
        [line] = site.run(*command).stderr.splitlines()
        assert "SQLite 3.35 or later, and this Python has 3.34.1. Use a Python" in line
    assert not (site.home / "citesift.sqlite3").exists()
