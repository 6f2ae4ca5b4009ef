from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from jobs import queue, runner
from jobs.models import Job, Lane, State
from jobs.runner import run_next
from tests.cast import drain
from tests.jobs.conftest import now


def at_once(work, times):
    def in_thread(number):
        try:
            return work(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(in_thread, range(times)))


def test_a_job_gets_its_arguments_and_keeps_its_result(kind):
    kind("add", lambda run, a, b: {"sum": a + b})
    job = queue.enqueue("add", "review:1", a=2, b=3)
    drain()
    job = now(job)
    assert (job.state, job.progress, job.result, job.lease) == (State.DONE, 1, {"sum": 5}, None)


def test_a_job_goes_with_the_transaction_that_asked_for_it(kind):
    kind("work")
    with transaction.atomic():
        queue.enqueue("work", "review:1")
        transaction.set_rollback(True)
    assert not run_next(Lane.QUICK)


def test_urgent_jobs_run_first_and_equals_in_order(kind):
    ran = []
    kind("late", lambda run, name: ran.append(name), priority=5)
    kind("urgent", lambda run, name: ran.append(name))
    for each, name in [("late", "c"), ("urgent", "a"), ("urgent", "b")]:
        queue.enqueue(each, "review:1", name=name)
    drain()
    assert ran == ["a", "b", "c"]


def test_a_worker_keeps_to_its_lane_but_for_jobs_of_any_lane(kind):
    kind("long", lane=Lane.SLOW)
    kind("piece", lane=Lane.SLOW, any_lane=True)
    queue.enqueue("long", "review:1")
    piece = queue.enqueue("piece", "review:1")
    assert runner.claim(Lane.QUICK) == piece
    assert runner.claim(Lane.QUICK) is None
    assert now(piece).lane == Lane.QUICK  # so that it is taken back if that worker dies


def test_requests_coalesce_to_one_running_and_one_waiting_for_each_review(kind):
    kind("work")
    queue.request("work", "review:1", version=0)
    running = runner.claim(Lane.QUICK)
    for version in (1, 2, 3):
        queue.request("work", "review:1", version=version)
    queue.request("work", "review:2")
    assert runner.claim(Lane.QUICK).scope == "review:2"
    assert runner.claim(Lane.QUICK) is None
    queue.release(running, State.DONE)
    assert runner.claim(Lane.QUICK).args == {"version": 3}
    assert Job.objects.count() == 3


def test_a_job_that_pauses_before_another_try_keeps_its_place_among_those_of_its_key(kind):
    kind("work")
    queue.enqueue("work", "review:1", key="imports")
    queue.enqueue("work", "review:1", key="imports")
    queue.record_failure(runner.claim(Lane.QUICK), "It broke.")
    assert runner.claim(Lane.QUICK) is None


@pytest.mark.django_db(transaction=True)
def test_simultaneous_requests_make_one_job_and_simultaneous_workers_run_each_job_once(kind):
    ran = []
    kind("work", lambda run, **args: ran.append(run.job.id))
    at_once(lambda _: queue.request("work", "review:1"), 6)
    assert Job.objects.count() == 1
    for _ in range(20):
        queue.enqueue("work", "review:1")
    at_once(lambda _: drain(), 4)
    assert sorted(ran) == sorted(Job.objects.values_list("id", flat=True))


def test_the_sweep_forgets_only_old_routine_jobs_that_are_done(kind):
    kind("routine")
    kind("record", keep=True)
    old, failed, recent = (queue.enqueue("routine", "review:1") for _ in range(3))
    record = queue.enqueue("record", "review:1")
    drain()
    Job.objects.exclude(id=recent.id).update(
        finished=timezone.now() - queue.FORGET_AFTER - timedelta(hours=1)
    )
    Job.objects.filter(id=failed.id).update(state=State.FAILED)
    queue.sweep()
    assert {old, failed, recent, record} - set(Job.objects.all()) == {old}


def test_the_sweep_wakes_each_lane_that_has_a_job_which_is_due(kind, monkeypatch):
    kind("work")
    kind("long", lane=Lane.SLOW)
    queue.enqueue("work", "review:1")
    Job.objects.filter(id=queue.enqueue("long", "review:1").id).update(
        run_after=timezone.now() + timedelta(1)
    )
    woken = []
    monkeypatch.setattr(queue, "wake", woken.append)
    queue.sweep()
    assert woken == [Lane.QUICK]
