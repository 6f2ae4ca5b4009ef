from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from citesift import backups
from citesift.management.data_command import DataCommand


class Command(DataCommand):
    help = "Bring a local installation back from a backup. The present data is moved aside, not deleted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a zip that `citesift backup` made")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if earlier := backups.restore(file):
            self.tell(f"The data as it was is in {earlier}")
        self.tell("Restored. You can start Citesift.")
