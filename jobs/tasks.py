"""What Celery workers run."""

from typing import Any

from celery import shared_task
from celery.apps.worker import Worker
from celery.signals import celeryd_after_setup
from django.db import close_old_connections

from jobs import queue, runner
from jobs.models import Lane
from jobs.polling import prepare_process
from jobs.priority import give_way
from jobs.waking import wake


@shared_task(name="jobs.work")
def work(lane: str) -> None:
    close_old_connections()
    runner.run_next(lane)
    if runner.claimable(lane).exists():
        wake(lane)


@shared_task(name="jobs.sweep")
def sweep() -> None:
    close_old_connections()
    queue.sweep()


@celeryd_after_setup.connect
def prepare_before_forking(instance: Worker, **_: Any) -> None:
    lanes = [lane for lane in Lane if lane in instance.app.amqp.queues.consume_from]
    if lanes:
        give_way(lanes[0])
    prepare_process(lanes)
