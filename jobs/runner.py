"""Claiming and running jobs. Local workers and Celery workers both call `run_next`."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error, IntegrityError, close_old_connections, connection, transaction
from django.db.models import BigIntegerField, Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone
from django_guid import clear_guid, set_guid

from jobs import queue
from jobs.models import UNFINISHED, Job, State
from jobs.registry import KINDS
from jobs.turns import Turns

logger = logging.getLogger(__name__)

PROGRESS_EVERY_SECONDS = 0.5
SQLITE_LONGEST_POLL_SECONDS = 0.1


class JobError(Exception):
    """A failure that another try would not mend. Users see the message."""


class LeaseLost(Exception):
    pass


@dataclass(frozen=True)
class Later:
    """Returned by a handler that is to be called again, after its children and any more urgent job."""

    seconds: float = 0  # and not before this time has passed


class Run:
    """A worker's hold on one job. A handler may be called again from the top, so it must be repeatable."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = self._others_write_until = 0.0
        self.turns = Turns()
        self.unreported: dict[str, Any] = {}
        self.lost = False

    def report(self, share: float, message: str) -> None:
        if time.monotonic() - self._reported > PROGRESS_EVERY_SECONDS:
            self.renew(progress=share, message=message)
            self._reported = time.monotonic()

    def end_slice(self, share: float, message: str) -> None:
        """For a job that runs in turns. The heartbeat reports for it, since a snapshot can write nothing."""
        self.unreported = {"progress": share, "message": message}
        self.turns.give_way()
        if self.lost:
            raise LeaseLost

    def renew(self, **fields: Any) -> None:
        held = Job.objects.filter(id=self.job.id, lease=self.job.lease)
        if not held.update(lease_expires=_lease_end(), **fields):
            raise LeaseLost

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction that only the holder of the lease can enter, and during which it cannot lose it."""
        time.sleep(max(0, self._others_write_until - time.monotonic()))
        with transaction.atomic():
            self.renew()
            locked = time.monotonic()
            yield
        if connection.vendor == "sqlite":
            # Its writers poll for the one lock, so transactions back to back would keep every reviewer out.
            now = time.monotonic()
            self._others_write_until = now + min(now - locked, SQLITE_LONGEST_POLL_SECONDS)

    def spawn(self, kind: str, *, key: str = "", **args: Any) -> Job:
        return queue.enqueue(kind, self.job.scope, key=key, parent=self.job, **args)

    def report_to_parent(self, share: float, message: str) -> None:
        """Children end in any order, so its progress never falls."""
        assert self.job.parent_id
        Job.objects.filter(id=self.job.parent_id, progress__lt=share).update(progress=share, message=message)

    def let_another_pass(self) -> None:
        """Between two steps of work that cannot be put down: run one urgent job of another scope."""
        others = claimable(self.job.lane).filter(priority__lte=self.job.priority)
        if job := _claim_one(others.exclude(scope=self.job.scope), self.job.lane):
            _run(job)
            set_guid(self.job.request_id)

    def withdraw(self, child: Job) -> bool:
        """True if no worker had started it: none will, and its work is the caller's."""
        return bool(
            Job.objects.filter(id=child.id, state=State.QUEUED).update(
                state=State.DONE, finished=timezone.now()
            )
        )


def claimable(lane: str) -> QuerySet[Job]:
    earlier = Job.objects.filter(key=OuterRef("key"), id__lt=OuterRef("id"), state__in=UNFINISHED).exclude(
        key=""
    )
    suited = Q(lane=lane) | Q(
        kind__in=[name for name, kind in KINDS.items() if lane in kind.lanes and kind.any_lane]
    )
    ready = Job.objects.filter(suited, ~Exists(earlier), state=State.QUEUED, run_after__lte=timezone.now())
    # The first children of a later job go before the hundredth of an earlier one. A child with a key is no
    # part of shared work, and later jobs of that key wait for it, so it takes no place behind others.
    turn = Case(
        When(key="", parent__isnull=False, then=F("id") - F("parent_id")),
        default=0,
        output_field=BigIntegerField(),
    )
    return ready.order_by("priority", turn, "run_after", "id")


def claim(lane: str, beside: Job | None = None) -> Job | None:
    """`beside` a job, only those that are at least as urgent."""
    return _claim_one(
        claimable(lane).filter(priority__lte=beside.priority) if beside else claimable(lane), lane
    )


def _claim_one(jobs: QuerySet[Job], lane: str) -> Job | None:
    for job_id in jobs.values_list("id", flat=True)[:10]:
        # Another job with this key may start first.
        with suppress(IntegrityError), transaction.atomic():
            if Job.objects.filter(id=job_id, state=State.QUEUED).update(
                state=State.RUNNING, lane=lane, absorbs=False, lease=uuid.uuid4(), lease_expires=_lease_end()
            ):
                return Job.objects.get(id=job_id)
    return None


def run_next(lane: str, beside: Job | None = None) -> bool:
    """Run one job of the lane. False if there was none."""
    job = claim(lane, beside)
    if job:
        _run(job)
    return job is not None


def _run(job: Job) -> None:
    run, started = Run(job), time.monotonic()
    with run.turns.beside(lambda: run_next(job.lane, job)) if _in_turns(job) else nullcontext():
        set_guid(job.request_id)
        try:
            _work(run)
            logger.info("Job %s (%s) ran for %.2f s.", job.id, job.kind, time.monotonic() - started)
        finally:
            clear_guid()


def _work(run: Run) -> None:
    job = run.job
    try:
        with _heartbeat(run):
            result = KINDS[job.kind].load()(run, **job.args)
    except LeaseLost:
        logger.warning("Job %s was taken from this worker.", job.id)
    except JobError as error:
        queue.release(job, State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed.", job.id, job.kind)
        if isinstance(error, Error):
            close_old_connections()
        queue.record_failure(job, f"{type(error).__name__}: {error}")
    else:
        _finish(job, result)


@transaction.atomic
def _finish(job: Job, result: Later | dict[str, Any] | None) -> None:
    if not isinstance(result, Later):
        queue.release(job, State.DONE, progress=1, message="", result=result or {})
    elif result.seconds:
        queue.release(
            job, State.QUEUED, failures=0, run_after=timezone.now() + timedelta(seconds=result.seconds)
        )
    elif queue.release(job, State.WAITING, failures=0, run_after=timezone.now()):
        queue.resume_if_ready(job.id)


@contextmanager
def _heartbeat(run: Run) -> Iterator[None]:
    stop = threading.Event()
    seconds = PROGRESS_EVERY_SECONDS if _in_turns(run.job) else settings.CITESIFT_JOB_LEASE_SECONDS / 4

    def beat() -> None:
        while not stop.wait(seconds):
            try:
                run.renew(**run.unreported)
            except LeaseLost:
                run.lost = True
                return
            except Error as error:
                logger.warning("Could not renew the lease of job %s: %s", run.job.id, error)
            finally:
                connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _in_turns(job: Job) -> bool:
    return job.kind in KINDS and KINDS[job.kind].in_turns  # an unknown kind must fail the job, not the worker


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.CITESIFT_JOB_LEASE_SECONDS)
