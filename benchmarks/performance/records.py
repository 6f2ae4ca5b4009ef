"""The real search of 79,880 records, and any number of records generated from it."""

import csv
import gzip
import random
import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.data import DATA

COLUMNS = ("title", "authors", "year", "journal", "volume", "issue", "pages", "doi", "abstract")
DUPLICATE_SHARE = 0.1

_TOPIC = re.compile(
    r"forced.swim|learned helplessness|chronic mild stress|antidepressant.like", re.IGNORECASE
)

Row = dict[str, str]


@cache
def real() -> list[Row]:
    with gzip.open(DATA / "duplicates" / "depression.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return [{name: row[name] for name in COLUMNS} for row in csv.DictReader(file)]


def is_relevant(title: str, abstract: str) -> bool:
    """A stand-in for a reviewer: it includes a topic, and errs on one record in fifty."""
    return bool(_TOPIC.search(f"{title} {abstract}")) != (zlib.crc32(title.encode()) % 50 == 0)


def generated(count: int, seed: int = 0) -> Iterator[Row]:
    """Real wording and lengths in new records. A tenth repeat an earlier one as another database would."""
    choose, rows = random.Random(seed), real()
    texts = [row["abstract"] for row in rows if len(row["abstract"]) > 400]
    names = sorted({name for row in rows for name in re.findall(r"[A-Z][a-z]{3,}", row["authors"])})
    earlier: list[Row] = []
    for number in range(count):
        if earlier and choose.random() < DUPLICATE_SHARE:
            original = choose.choice(earlier)
            yield original | {"title": f"{original['title'].upper()}.", "doi": ""}
            continue
        model, page = choose.choice(rows), choose.randrange(1, 3000)
        half = len(model["abstract"]) // 2
        row = model | {
            "title": " ".join(_passage(choose.choice(texts), 30, choose) for _ in range(3)).capitalize(),
            "abstract": " ".join(_passage(choose.choice(texts), half, choose) for _ in range(2) if half),
            "authors": "; ".join(f"{name}, {name[-1].upper()}." for name in choose.sample(names, 4)),
            "volume": str(choose.randrange(1, 400)),
            "pages": f"{page}-{page + choose.randrange(1, 15)}",
            "doi": f"10.5555/generated.{seed}.{number}" if choose.random() < 0.6 else "",
        }
        if number % 10 == 0:
            earlier.append(row)
        yield row


def write(path: Path, rows: Iterator[Row] | list[Row], labelled_every: int = 0) -> Path:
    """With `labelled_every`, each nth row has a label."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*COLUMNS, "label"] if labelled_every else COLUMNS)
        for number, row in enumerate(rows):
            cells: list[object] = [row[name] for name in COLUMNS]
            if labelled_every:
                cells.append(
                    "" if number % labelled_every else int(is_relevant(row["title"], row["abstract"]))
                )
            writer.writerow(cells)
    return path


def _passage(text: str, length: int, choose: random.Random) -> str:
    """Whole words from a random place, going on from the start if the text ends."""
    text = f"{text} {text}"
    start = text.find(" ", choose.randrange(len(text) // 2)) + 1
    return text[start : start + length + 6].rpartition(" ")[0]
