"""What the commands that act on a whole installation share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management.base import CommandError
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock, Timeout

DEFAULT_PORT = 8000


def site_address(port: int = DEFAULT_PORT) -> str:
    return settings.CITESIFT_URL or f"http://127.0.0.1:{port}"


@contextmanager
def server_lock() -> Iterator[None]:
    """Held by `serve` and by `restore`. The system frees it however its holder ends."""
    try:
        lock = FileLock(settings.CITESIFT_HOME / "server.lock").acquire(blocking=False)
    except Timeout:
        raise CommandError(
            f"Citesift is running on the data in {settings.CITESIFT_HOME}. Stop it first."
        ) from None
    with lock:
        yield


def refuse_if_newer(applied: Iterable[tuple[str, str]]) -> None:
    loader = MigrationLoader(None)
    if any(
        app in loader.migrated_apps and (app, name) not in loader.disk_migrations for app, name in applied
    ):
        raise CommandError("This database was last used by a newer Citesift. Upgrade to that version.")
