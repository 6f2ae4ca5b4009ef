"""Screen a real review through the API by its true labels, in both ways of running.

The file is uploaded without its label column, with no question, and is ranked by words alone.
"""

import argparse
import csv
import gzip
import io
import statistics
import tempfile
import time
import uuid
from collections import defaultdict
from pathlib import Path
from typing import IO, Any

import httpx

from benchmarks.daemons import Postgres, Redis, wait_for
from benchmarks.data import DATA
from benchmarks.sites import LocalSite, Site, TeamSite


def call(api: httpx.Client, method: str, path: str, **request: Any) -> Any:
    return api.request(method, path, **request).raise_for_status().json()


def finish(api: httpx.Client, job: int, seconds: float = 600) -> dict[str, Any]:
    """Wait until the job is done."""

    def ended() -> dict[str, Any] | None:
        state = call(api, "GET", f"/jobs/{job}")
        if state["state"] == "failed":
            raise RuntimeError(f"The job failed: {state}")
        return state if state["state"] == "done" else None

    return wait_for(ended, f"job {job}", seconds)


def upload(api: httpx.Client, review: int, name: str, content: bytes | IO[bytes]) -> int:
    """Returns the import's job."""
    return call(api, "POST", f"/reviews/{review}/imports", files={"file": (name, content)})["job"]


def review_of(api: httpx.Client, rows: list[dict[str, str]]) -> int:
    """A new review that has imported these rows, less their `label`."""
    table = io.StringIO()
    writer = csv.DictWriter(table, [name for name in rows[0] if name != "label"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    review = call(api, "POST", "/reviews", json={"title": "Screened through the API"})["id"]
    finish(api, upload(api, review, "search.csv", table.getvalue().encode()))
    return review


def next_citation(api: httpx.Client, review: int) -> dict[str, Any]:
    return wait_for(lambda: call(api, "GET", f"/reviews/{review}/next")["citation"], "a citation")


def decide(api: httpx.Client, review: int, citation: int, included: bool) -> None:
    verdict = "include" if included else "exclude"
    decision = {"citation": citation, "verdict": verdict, "request_id": str(uuid.uuid4())}
    api.post(f"/reviews/{review}/decisions", json=decision).raise_for_status()


def title_key(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))


def screen(site: Site, rows: list[dict[str, str]], count: int, pause: float) -> str:
    labels = defaultdict(list)
    for row in rows:
        labels[title_key(row["title"])].append(row["label"] == "1")
    found, lags = 0, []
    with site, site.api() as api:
        review = review_of(api, rows)
        next_citation(api, review)
        for read in range(count):
            served = call(api, "GET", f"/reviews/{review}/next")
            lags.append(read - served["labels_used"])
            time.sleep(pause)  # the reviewer reads
            # Where records with one title have both labels, it counts as excluded: never in our favour.
            truth = labels[title_key(served["citation"]["title"])]
            if not truth:
                raise LookupError(f"No record has the title {served['citation']['title']!r}.")
            decide(api, review, served["citation"]["id"], all(truth))
            found += all(truth)
    return f"{found} included in the first {count} read; median lag {statistics.median(lags):g} labels"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", default="Nagtegaal_2019")
    parser.add_argument("--read", type=int, default=300)
    parser.add_argument("--pause", type=float, default=0.3, help="seconds spent on each citation")
    options = parser.parse_args()
    with gzip.open(DATA / "reviews" / f"{options.review}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    print(f"random order: {options.read * statistics.mean(row['label'] == '1' for row in rows):.0f} expected")
    with tempfile.TemporaryDirectory() as folder:
        print(
            "local:", screen(LocalSite(Path(folder, "local")), rows, options.read, options.pause), flush=True
        )
        with Postgres() as postgres, Redis() as redis:
            site = TeamSite(Path(folder, "team"), postgres.new_database(), redis.url)
            print("team:", screen(site, rows, options.read, options.pause))


if __name__ == "__main__":
    main()
