from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from citesift import backups
from citesift.management.data_command import DataCommand


class Command(DataCommand):
    help = "Save a whole local installation as one zip. The server may be running. Prints the zip's path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="default: a dated name in the data folder")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        target = file or backups.dated_path("citesift")
        backups.back_up(target)
        self.tell(str(target))
