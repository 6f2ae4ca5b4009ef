import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from benchmarks.daemons import ROOT
from benchmarks.sites import LocalSite
from tests.services import migrated


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A running installation with the users ada, from before its backup, and bob."""
    with migrated(LocalSite(tmp_path_factory.mktemp("original"))) as site:
        site.token("ada")
        (site.home / "uploads/1").mkdir(parents=True)
        (site.home / "uploads/1/search").write_text("TY  - JOUR\n" * 500)
        (site.home / "derived/reviews").mkdir(parents=True)
        (site.home / "derived/reviews/shard").write_text("derived")
        site.backup = site.run("backup").stdout.strip()
        site.token("bob")
        yield site


@pytest.fixture
def stopped(original, tmp_path):
    """A copy of it as a killed server leaves it, with bob still in the write-ahead log."""
    site = LocalSite(tmp_path)
    shutil.copytree(original.home, site.home, ignore=shutil.ignore_patterns("backups", "*-shm"))
    return site


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "citesift.sqlite3")) as database, database:
        return [row[0] for row in database.execute(statement)]


def users(folder):
    return sql(folder, "SELECT username FROM accounts_user ORDER BY id")


def test_a_backup_of_a_running_server_moves_it_to_a_new_folder(original, tmp_path):
    site = LocalSite(tmp_path)
    assert site.run("restore", original.backup).returncode == 0
    assert users(site.home) == ["ada"]
    for name in ("secret-key", "uploads/1/search"):
        assert (site.home / name).read_bytes() == (original.home / name).read_bytes()
    assert not (site.home / "derived").exists()


def test_a_restore_keeps_the_data_that_it_replaces(original, stopped):
    printed = stopped.run("restore", original.backup).stdout
    [earlier] = (stopped.home / "backups").iterdir()
    assert str(earlier) in printed
    assert users(earlier) == ["ada", "bob"]
    assert (earlier / "uploads/1/search").exists()
    assert users(stopped.home) == ["ada"]
    assert not (stopped.home / "derived/reviews").exists()


def test_a_restore_is_refused_while_the_server_runs(original):
    assert "Stop it first" in original.run("restore", original.backup).stderr
    assert users(original.home) == ["ada", "bob"]


def test_a_backup_overwrites_nothing(original):
    assert "exists already" in original.run("backup", original.home / "secret-key").stderr


def rewritten(change):
    def damage(path):
        with zipfile.ZipFile(path) as backup:
            files = {name: backup.read(name) for name in backup.namelist()} | change
        with zipfile.ZipFile(path, "w") as backup:
            for name, content in files.items():
                if content is not None:
                    backup.writestr(name, content)

    return damage


def one_changed_byte(path):
    rewritten({})(path)
    path.write_bytes(path.read_bytes().replace(b"TY  - JOUR", b"TY  - JOUX", 1))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (one_changed_byte, "damaged"),
        (rewritten({"uploads/1/search": None}), "damaged"),
        (rewritten({"citesift.sqlite3": "not a database"}), "damaged"),
        (rewritten({"manifest.json": json.dumps({"format": 2})}), "newer"),
        (rewritten({"manifest.json": "[]"}), "is not a backup"),
        (rewritten({"manifest.json": None}), "is not a backup"),
        (lambda path: shutil.copy(ROOT / "tests/reports/kept/1.0.0/archive.zip", path), "Import an archive"),
    ],
    ids=[
        *("cut short", "a changed byte", "a missing upload", "a bad database", "a newer format"),
        *("another manifest", "another zip", "a review's archive"),
    ],
)
def test_a_bad_backup_is_refused_whole(original, stopped, tmp_path, damage, cause):
    shutil.copy(original.backup, bad := tmp_path / "bad.zip")
    damage(bad)
    done = stopped.run("restore", bad)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert cause in line
    assert users(stopped.home) == ["ada", "bob"]
    assert (stopped.home / "uploads/1/search").exists()


def test_an_upgrade_backs_up_before_it_migrates_and_only_then(stopped):
    stopped.run("migrate", "sessions", "zero").check_returncode()
    for _ in range(2):
        stopped.token("ada")
    [backup] = (stopped.home / "backups").glob("before-upgrade-*.zip")
    shutil.unpack_archive(backup, before := stopped.home.parent / "before")
    tables = "SELECT name FROM sqlite_master WHERE name = 'django_session'"
    assert (sql(before, tables), sql(stopped.home, tables)) == ([], ["django_session"])
    assert users(before) == ["ada", "bob"]


def test_a_database_from_a_newer_version_is_left_alone(stopped):
    sql(
        stopped.home,
        "INSERT INTO django_migrations (app, name, applied) VALUES ('reviews', '9999', '2030-01-01')",
    )
    assert "newer Citesift" in stopped.run("token", "cyd", "--create").stderr
    assert users(stopped.home) == ["ada", "bob"]
