"""The steps that `scale` measures, on one review with servers of its own."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import psycopg

from benchmarks.daemons import SERVICES, Postgres, Redis, wait_for
from benchmarks.live import call, decide, finish
from benchmarks.performance import records
from benchmarks.performance.measuring import (
    Usage,
    gigabytes,
    median_seconds,
    percentiles,
    seconds_of,
    show,
    size_of,
)
from benchmarks.performance.reviewers import ApiReviewer, browsers, new_review, pace, upload_file
from benchmarks.sites import TeamSite
from models_ml.catalog import DEFAULT_ENCODER
from models_ml.files import load_arrays

FAILED = "SELECT count(*) FROM jobs_job WHERE state = 'failed' OR failures > 0"
HOURS = 6 * 3600
PAGES = {
    "dashboard": "",
    "library": "library/",
    "search for a word": "library/?q=ketamine",
    "search for a word in a quarter of all": "library/?q=rats",
    "search for a phrase and a prefix": "library/?q=%22forced+swim%22+AND+hippocamp*+NOT+mice",
    "that word among recent years": "library/?q=rats&year_from=2000",
    "library by title": "library/?order=title",
    "duplicates": "duplicates/",
    "stopping": "stopping/",
    "PRISMA diagram": "prisma/",
}


class Trial:
    def __init__(self, site: TeamSite, usage: Usage) -> None:
        self.site, self.usage, self.api = site, usage, site.api()
        self.database = psycopg.connect(site.environment["DATABASE_URL"], autocommit=True)
        (self.browser,) = browsers(site, ["owner"])
        self.review = new_review(self.api)
        self.reviewer = ApiReviewer(self.api, self.review)
        self.seeds = count(1000)  # of the small files, each of which must be new to the review
        self.seconds: dict[str, float] = {}  # those that are compared between sizes

    def value(self, query: str) -> Any:
        return next(iter(self.database.execute(query)))[0]

    def settle(self) -> None:
        busy = "SELECT count(*) FROM jobs_job WHERE state NOT IN ('done', 'failed')"
        wait_for(lambda: not self.value(busy), "the workers", HOURS)
        if self.value(FAILED):
            raise RuntimeError(f"A job failed:\n{self.site.log}")

    def bring_in(self, file: Path) -> None:
        started = time.monotonic()
        with self.usage.step("upload and storing"):
            job = upload_file(self.api, self.review, file)
            self.wait_until(
                f"SELECT progress >= 0.7 AND message NOT LIKE 'Reading%' FROM jobs_job WHERE id = {job}"
            )
        with self.usage.step("duplicates"):
            self.wait_until(f"SELECT state = 'done' FROM reviews_import WHERE job_id = {job}")
        with self.usage.step("word features, the first ranking and the search index"):
            self.settle()
        self.seconds["import"] = time.monotonic() - started

    def wait_until(self, query: str) -> None:
        wait_for(lambda: self.value(query) or self.value(FAILED), query, HOURS)

    def take_labels(self) -> None:
        sources = call(self.api, "GET", f"/reviews/{self.review}/imports")
        total = {name: sum(source[name] for source in sources) for name in ("duplicates", "read", "labelled")}
        show("duplicates merged", f"{total['duplicates']:,} of {total['read']:,}")
        self.browser.get(f"/reviews/{self.review}/screen/").raise_for_status()
        with self.usage.step(f"taking {total['labelled']:,} labels, and the first learned ranking"):
            plan = {"imports": [{"id": source["id"]} for source in sources]}
            call(self.api, "POST", f"/reviews/{self.review}/earlier-screening", json=plan)
            self.settle()
        self.reviewer.look()

    def retrain_seconds(self) -> float:
        """From an acknowledged decision until the queue holds the ranking that has seen it."""
        self.settle()
        assert self.reviewer.citation is not None
        decide(self.api, self.review, self.reviewer.citation["id"], included=True)
        started = time.monotonic()
        behind = "SELECT (SELECT revision FROM reviews_review) - max(revision) FROM screening_ranking"
        while self.value(behind):
            time.sleep(0.02)
        return time.monotonic() - started

    def retrain(self) -> None:
        """It is the same decision each time, so that the rankings can be compared."""
        rankings = []
        for workers in (1, 2):
            if workers == 2:
                restart_quick(self.site, processes=2)
                show("first retrain after a start of the worker", f"{self.retrain_seconds():.1f} s")
            times = [self.retrain_seconds() for _ in range(15)]
            show(f"retrain and re-rank, {workers} worker(s), median", f"{statistics.median(times):.2f} s")
            self.settle()
            rankings.append(
                np.array(load_arrays(next(self.site.home.glob("derived/reviews/*/scores-*")))["scores"])
            )
        helped = self.value("SELECT count(*) FROM jobs_job WHERE result ->> 'helped' = 'true'")
        show("parts scored by the second worker", helped)
        show("the same scores with one worker as with two", np.array_equal(rankings[0], rankings[1]))
        command = [self.site.python, "-m", "benchmarks.performance.parts", str(self.review)]
        environment = SERVICES["quick"]["environment"] | self.site.environment
        environment["DJANGO_SETTINGS_MODULE"] = "citesift.settings"
        parts = json.loads(subprocess.check_output(command, env=environment))
        show("bare sparse product over all shards", f"{parts['product']:.2f} s")
        show(f"fit to {parts['labels']:,} labels", f"{parts['fit']:.2f} s")
        show("three products and the fit", f"{3 * parts['product'] + parts['fit']:.2f} s")

    def screen(self, turns: int, name: str) -> None:
        waits = []
        for _ in range(turns):
            started = time.monotonic()
            waits.append(seconds_of(self.reviewer.turn))
            pace(started, 0.5)
        show(name, percentiles(waits))

    def browse(self) -> None:
        for name, path in PAGES.items():
            self.seconds[name] = median_seconds(partial(self._open, path))
            show(f"{name}, median", f"{self.seconds[name] * 1000:.0f} ms")

    def _open(self, path: str) -> None:
        self.browser.get(f"/reviews/{self.review}/{path}", timeout=HOURS).raise_for_status()

    def screen_during(self, work: Callable[[], None], name: str) -> None:
        waits: list[float] = []
        with ThreadPoolExecutor(1) as background:
            done = background.submit(work)
            while not (waits and done.done()):
                waits.append(seconds_of(self.reviewer.turn))
                wait([done], 5)
            done.result()
        show(f"decision to next abstract, during {name}", percentiles(waits))

    def export(self) -> None:
        with (
            self.usage.step("export as CSV"),
            self.api.stream("GET", f"/reviews/{self.review}/export") as reply,
        ):
            lines = sum(chunk.count(b"\n") for chunk in reply.raise_for_status().iter_bytes())
        if lines <= call(self.api, "GET", f"/reviews/{self.review}/progress")["citations"]:
            raise RuntimeError(f"The export has only {lines:,} lines.")

    def archive(self) -> None:
        with self.usage.step("archive"), self.api.stream("GET", f"/reviews/{self.review}/archive") as reply:
            size = sum(map(len, reply.raise_for_status().iter_bytes()))
        show("its size", gigabytes(size))

    def embed(self) -> None:
        """The encoder is turned on only now, since it would keep a core busy for hours."""
        self.site.stop()
        self.site.environment["CITESIFT_ENCODER"] = DEFAULT_ENCODER
        self.site.start()
        with self.usage.step("from turning on the encoder to a ranking with vectors"):
            self.reviewer.turn()
            with_vectors = "SELECT count(*) FROM screening_ranking WHERE encoder <> ''"
            wait_for(lambda: self.value(with_vectors) or self.value(FAILED), "the vectors", HOURS)
        self.screen(60, "decision to next abstract, while the rest is embedded")

    def update(self, folder: Path) -> None:
        times = []
        for _ in range(3):
            file = records.write(folder / "update.csv", records.generated(1000, seed=next(self.seeds)))
            times.append(seconds_of(partial(self._import, self.review, file)))
            self.settle()
        self.seconds["a further 1,000 records"] = median = statistics.median(times)
        show("a further import of 1,000 records, until ranked, median", f"{median:.1f} s")

    def _import(self, review: int, file: Path) -> None:
        finish(self.api, upload_file(self.api, review, file), HOURS)

    def stop(self) -> None:
        with self.usage.step("the stop, and the diagram after it"):
            stop = {"reason": "The end of the trial"}
            self.api.post(f"/reviews/{self.review}/stop", json=stop).raise_for_status()
            self._open("prisma/")

    def sizes(self) -> None:
        show("database", gigabytes(self.value("SELECT pg_database_size(current_database())")))
        for folder in ("uploads", "derived"):
            show(folder, gigabytes(size_of((self.site.home / folder).rglob("*"))))
        self.memory()

    def memory(self) -> None:
        for name, size in sorted(self.usage.largest.items()):
            show(f"largest process, {name}", gigabytes(size))


def restart_quick(site: TeamSite, processes: int, lanes: str = "quick") -> None:
    site.kill("quick")
    site.start_service("quick", arguments=["--concurrency", str(processes), "--queues", lanes])
    site.wait_for_worker("quick")


@contextmanager
def new_trial(folder: Path, workers: int) -> Iterator[Trial]:
    """With one process for each of the two lanes, or one for both."""
    with (
        Postgres() as postgres,
        Redis() as redis,
        TeamSite(folder, postgres.new_database(), redis.url) as site,
    ):

        def heads() -> dict[str, int]:
            return {"postgres": postgres.pid} | {
                name: each.pid for name, each in site.processes.copy().items()
            }

        if workers == 1:
            site.kill("slow")
        restart_quick(site, processes=1, lanes="quick" if workers == 2 else "quick,slow")
        with Usage(heads) as usage:
            yield Trial(site, usage)
