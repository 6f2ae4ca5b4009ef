"""What Celery workers run."""

from typing import Any

from celery import shared_task
from celery.apps.worker import Worker
from celery.signals import celeryd_after_setup

from jobs import queue, runner
from jobs.models import Lane
from jobs.polling import preload
from jobs.waking import wake


@shared_task(name="jobs.work")
def work(lane: str) -> None:
    runner.run_next(lane)
    if runner.claimable(lane).exists():
        wake(lane)


@shared_task(name="jobs.sweep")
def sweep() -> None:
    queue.sweep()


@celeryd_after_setup.connect
def preload_before_forking(instance: Worker, **_: Any) -> None:
    if Lane.QUICK in instance.app.amqp.queues.consume_from:
        preload()
