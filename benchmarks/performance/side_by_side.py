"""Citesift beside ASReview LAB on 79,880 real records, with one decision every 2 s."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import httpx

from benchmarks.daemons import free_port, kill_family, wait_for
from benchmarks.live import finish
from benchmarks.performance import records
from benchmarks.performance.measuring import Usage, gigabytes, heading, percentiles, seconds_of, show
from benchmarks.performance.reviewers import ApiReviewer, new_review, pace, upload_file
from benchmarks.sites import LocalSite
from models_ml.catalog import DEFAULT_ENCODER, NO_ENCODER

DECISION_EVERY_SECONDS = 2
QUESTION = "Which treatments change behaviour in animal models of depression?"


class Reviewer(Protocol):
    labels_used: int

    def look(self) -> bool: ...

    def turn(self, included: bool | None = None) -> None: ...


class AsreviewReviewer:
    def __init__(self, client: httpx.Client, file: Path) -> None:
        with file.open("rb") as content:
            created = client.post("/api/projects/create", data={"mode": "oracle"}, files={"file": content})
        self.client, self.url = client, f"/api/projects/{created.raise_for_status().json()['id']}"
        client.put(f"{self.url}/review", data={"status": "review"}).raise_for_status()
        self.record: dict[str, Any] = {}
        self.labels_used = 0

    def look(self) -> bool:
        self.record = self.client.get(f"{self.url}/get_record").raise_for_status().json()["result"] or {}
        self.labels_used = int(self.record.get("state", {}).get("training_set") or 0)
        return bool(self.record)

    def turn(self, included: bool | None = None) -> None:
        if included is None:
            included = records.is_relevant(self.record["title"] or "", self.record["abstract"] or "")
        record_id = self.record["record_id"]
        fields = {"record_id": record_id, "label": int(included), "tags": "[]", "retrain_model": 1}
        self.client.post(f"{self.url}/record/{record_id}", data=fields).raise_for_status()
        wait_for(self.look, "a record")


def measure(upload: Callable[[], Reviewer], pid: int, decisions: int) -> None:
    """The first two decisions are an include and an exclude, so that learning can start at once."""
    with Usage(lambda: {"server": pid}) as usage:
        started = time.monotonic()
        reviewer = upload()
        wait_for(reviewer.look, "the first abstract", 1200)
        show("upload to the first abstract", f"{time.monotonic() - started:.1f} s")
        waits: list[float] = []
        lags: list[int] = []
        turned = time.monotonic()
        while len(lags) < decisions:
            pace(turned, DECISION_EVERY_SECONDS)
            turned = time.monotonic()
            waits.append(seconds_of(lambda: reviewer.turn({0: True, 1: False}.get(len(waits)))))
            if reviewer.labels_used >= 2:
                if not lags:
                    show("upload to the first learned ranking", f"{time.monotonic() - started:.1f} s")
                lags.append(len(waits) - reviewer.labels_used)
    show("decision to next abstract, median / 95th percentile", percentiles(waits[-decisions:]))
    spread = (
        f"{statistics.median(lags):g} / {max(lags)}, {sum(lag > 1 for lag in lags)} of {len(lags)} over 1"
    )
    show("labels by which the ranking lags, median / most", spread)
    show("peak memory, all processes", gigabytes(usage.together))
    show("CPU time", f"{usage.cpu_seconds:.0f} s")


def citesift(folder: Path, file: Path, encoder: str, question: str, decisions: int) -> None:
    with LocalSite(folder, CITESIFT_ENCODER=encoder) as site, site.api() as api:

        def upload() -> Reviewer:
            review = new_review(api, question=question)
            finish(api, upload_file(api, review, file))  # as the page does
            return ApiReviewer(api, review)

        heading("Citesift, words only" if encoder == NO_ENCODER else "Citesift, with a question and vectors")
        measure(upload, site.processes["serve"].pid, decisions)
        if encoder != NO_ENCODER and not any(site.home.glob("derived/encoders/*/vectors-*")):
            raise RuntimeError(f"No vectors were computed meanwhile:\n{site.log}")


def asreview(folder: Path, file: Path, program: Path, decisions: int) -> None:
    port = free_port()
    folder.mkdir()
    command = [str(program.absolute()), "lab", "--host", "127.0.0.1", "--port", str(port), "--no-browser"]
    environment = os.environ | {
        "ASREVIEW_PATH": str(folder),
        "ASREVIEW_LAB_TASK_MANAGER_PORT": str(free_port()),
    }
    with (folder / "log.txt").open("wb") as log:
        server = subprocess.Popen(
            [*command, "--skip-update-check"], env=environment, cwd=folder, stdout=log, stderr=log
        )
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=1200, trust_env=False) as client:
            wait_for(lambda: _answers(client), "ASReview", 300)
            heading("ASReview LAB")
            measure(lambda: AsreviewReviewer(client, file), server.pid, decisions)
    finally:
        kill_family(server)


def _answers(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/api/projects").is_success
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--asreview", type=Path, help="its program, in a virtual environment of its own")
    parser.add_argument("--decisions", type=int, default=60, help="to time, once the ranking is learned")
    parser.add_argument("--words-only", action="store_true", help="leave out the run with sentence vectors")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file = records.write(folder / "depression.csv", records.real())
        if options.asreview:
            asreview(folder / "asreview", file, options.asreview, options.decisions)
        citesift(folder / "words", file, NO_ENCODER, "", options.decisions)
        if not options.words_only:
            citesift(folder / "vectors", file, DEFAULT_ENCODER, QUESTION, options.decisions)


if __name__ == "__main__":
    main()
