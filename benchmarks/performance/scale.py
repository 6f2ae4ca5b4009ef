"""A review of generated records on PostgreSQL, Redis and Celery, from its upload to its stop."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.performance import records
from benchmarks.performance.measuring import gigabytes, heading, show
from benchmarks.performance.trial import Trial, new_trial, restart_quick

LABELS = 5000
FILE_RECORDS = 1_000_000  # which stay under the limit of an upload
ROOM_FOR_A_FILE = 12 * 10**9  # bytes, with its working files and the database's log


def search_file(folder: Path, size: int, number: int = 0) -> Path:
    """Only the first file of a review has labels."""
    rows = records.generated(size, seed=number)
    return records.write(folder / "search.csv", rows, labelled_every=0 if number else size // LABELS)


def import_alone(file: Path, size: int) -> float:
    with tempfile.TemporaryDirectory() as name, new_trial(Path(name), workers=1) as trial:
        heading(f"{size:,} records, one worker")
        trial.bring_in(file)
        return trial.seconds["import"]


def use(trial: Trial, folder: Path) -> None:
    trial.screen(40, "decision to next abstract, median / 95th percentile")
    trial.browse()
    trial.update(folder)
    trial.retrain()
    trial.sizes()


def grow(trial: Trial, folder: Path, size: int, minutes: float) -> None:
    """Adds a file at a time, until the time is up or the disk is nearly full."""
    restart_quick(trial.site, processes=1)
    end, number = time.monotonic() + 60 * minutes, 0
    while time.monotonic() < end and shutil.disk_usage(folder).free > ROOM_FOR_A_FILE:
        number += 1
        file = search_file(folder, FILE_RECORDS, number)
        heading(f"A further {FILE_RECORDS:,} records into {size + (number - 1) * FILE_RECORDS:,}")
        trial.bring_in(file)
    heading(f"{size + number * FILE_RECORDS:,} records")
    show("left on the disk", gigabytes(shutil.disk_usage(folder).free))
    use(trial, folder)


def run(size: int, folder: Path, options: argparse.Namespace) -> dict[str, float]:
    """Returns the times that are compared between sizes."""
    file, is_last = search_file(folder, size), size == options.sizes[-1]
    alone = import_alone(file, size) if options.one_worker and is_last else None
    with new_trial(folder / "site", workers=2) as trial:
        heading(f"{size:,} records")
        trial.bring_in(file)
        if alone:
            show("one worker against two", f"{alone / trial.seconds['import']:.2f} times")
        trial.take_labels()
        use(trial, folder)
        seconds = trial.seconds.copy()
        if options.grow_for and is_last:
            grow(trial, folder, size, options.grow_for)
        if options.thorough:
            trial.screen_during(trial.export, "the export")
            trial.archive()
            trial.embed()
            trial.memory()
        trial.stop()
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000, FILE_RECORDS])
    parser.add_argument("--thorough", action="store_true", help="also export, archive and compute vectors")
    parser.add_argument("--one-worker", action="store_true", help="import the last size with one worker too")
    parser.add_argument(
        "--grow-for", type=float, metavar="MINUTES", help="add files of a million to the last review"
    )
    options = parser.parse_args()
    if not all(2 * LABELS <= size <= FILE_RECORDS for size in options.sizes):
        parser.error(f"sizes go from {2 * LABELS:,} to {FILE_RECORDS:,}; --grow-for makes a larger review")
    results = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as name:
            results[size] = run(size, Path(name), options)
    *smaller, largest = results
    for size in smaller:
        print(f"{largest:,} records against {size:,}")
        for name, seconds in results[largest].items():
            show(name, f"{seconds / results[size][name]:.1f} times")


if __name__ == "__main__":
    main()
