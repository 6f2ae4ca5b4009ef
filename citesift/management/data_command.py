import sqlite3
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from accounts.models import User
from accounts.signup import setup_path


class DataCommand(BaseCommand):
    """A command on an installation's data. Trouble with the disk or the database ends it with one line."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (DatabaseError, sqlite3.DatabaseError) as error:
            raise CommandError(f"Cannot use the database: {' '.join(str(error).split())}") from error
        except OSError as error:
            raise CommandError(str(error)) from error

    def tell(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

    def announce_setup(self, address: str) -> str | None:
        """Print and return the link to the first account, if that is still to be made."""
        if not (path := setup_path()):
            return None
        self.tell(f"Make the first account with this link, which works once:\n{address}{path}")
        return address + path


def find_user(username: str) -> User | None:
    # Signing in ignores letter case, so names that differ only in case are one account.
    return User.objects.filter(username__iexact=User.normalize_username(username)).first()
