from typing import Any

from django.core.management import call_command

from citesift.installation import site_address
from citesift.management.data_command import DataCommand
from citesift.upgrade import upgrade_database


class Command(DataCommand):
    help = "Migrate the database for a team server. Prints the link to the first account until that is made."

    def handle(self, *args: Any, **options: Any) -> None:
        upgrade_database(self.tell)
        call_command("clearsessions")
        self.tell("The database is ready.")
        self.announce_setup(site_address())
