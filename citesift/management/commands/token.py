from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from accounts.models import User
from accounts.tokens import create_token
from citesift.management.data_command import DataCommand, find_user
from citesift.upgrade import upgrade_database


class Command(DataCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--create", action="store_true", help="make the user, if there is none")

    def handle(self, *args: Any, username: str, create: bool, **options: Any) -> None:
        upgrade_database(self.tell)
        user = find_user(username)
        if user is None and not create:
            raise CommandError(f"There is no user {username!r}. Add --create to make one.")
        self.tell(create_token(user or _create_user(username), "Command line"))


def _create_user(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise CommandError(f"{username!r} cannot be a username. {error.messages[0]}") from error
    user.save()
    return user
