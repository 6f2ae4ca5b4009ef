"""Telling Celery workers that a lane has work. The job table is the record; a lost message only delays."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)
# Sent from a thread, so that no request waits for a Redis that is down.
_sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="wake")


def wake(lane: str) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: _sender.submit(_send, str(lane)))


def _send(lane: str) -> None:
    try:
        import_string(settings.CITESIFT_CELERY_APP).send_task("jobs.work", [lane], queue=lane, retry=False)
    except Exception as error:
        logger.warning("Could not wake a worker; the sweep will: %s", error)
