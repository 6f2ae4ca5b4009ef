"""Bringing the database up to this version."""

from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from citesift import backups
from citesift.installation import refuse_if_newer


def upgrade_database(tell: Callable[[str], object]) -> None:
    """Make or migrate the database. A local one that holds data is backed up first."""
    with FileLock(settings.CITESIFT_HOME / "upgrade.lock"):
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        refuse_if_newer(applied)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if applied and connection.vendor == "sqlite":
            backups.back_up(path := backups.dated_path("before-upgrade"))
            tell(f"Upgrading the database. The data as it was is in {path}")
        call_command("migrate", interactive=False, verbosity=0)
