"""A local worker's loop: it polls the job table, so it needs no broker."""

import gc
import logging
import time
from typing import NoReturn

from django.db import Error, connection
from django.utils import timezone

from jobs import queue, runner
from jobs.models import Lane, State
from jobs.registry import KINDS

logger = logging.getLogger(__name__)

POLL_SECONDS = {Lane.QUICK: 0.03, Lane.SLOW: 0.1, Lane.MODEL: 0.5}
SWEEP_SECONDS = 3
# A laptop on which nobody is screening should be left in peace.
IDLE_AFTER_SECONDS = 300
IDLE_POLL_SECONDS = 0.5


def prepare_process(lanes: list[Lane]) -> None:
    """For a worker of either kind, before its first job."""
    if Lane.QUICK in lanes and "retrain" in KINDS:
        KINDS["retrain"].load()  # so that the first ranking does not wait for its imports
    gc.freeze()  # or each full collection would walk through all that is imported


def _anything_due() -> bool:
    """Asked many times a second. Through the ORM, that would take a twentieth of a core."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM jobs_job WHERE state = %s AND run_after <= %s LIMIT 1", [State.QUEUED.value, now]
        )
        return bool(cursor.fetchall())


def poll(lane: Lane) -> NoReturn:
    prepare_process([lane])
    swept = worked = time.monotonic()
    while True:
        try:
            if time.monotonic() - swept > SWEEP_SECONDS:
                queue.sweep()
                swept = time.monotonic()
            if _anything_due() and runner.run_next(lane):
                worked = time.monotonic()
            else:
                idle = time.monotonic() - worked > IDLE_AFTER_SECONDS
                time.sleep(IDLE_POLL_SECONDS if idle else POLL_SECONDS[lane])
        except Error as error:
            logger.warning("The %s worker will try the database again: %s", lane, error)
            connection.close()
            time.sleep(1)
