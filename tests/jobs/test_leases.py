import pytest

from benchmarks.daemons import wait_for
from jobs import queue, runner
from jobs.models import Lane, State
from jobs.runner import JobError, LeaseLost, Run, run_next
from tests.cast import drain
from tests.jobs.conftest import let_time_pass, now


def test_the_job_of_a_dead_worker_goes_to_another_and_the_first_cannot_publish(kind):
    kind("work")
    job = queue.enqueue("work", "review:1")
    first = Run(runner.claim(Lane.QUICK))
    queue.sweep()
    assert now(job).state == State.RUNNING

    let_time_pass()
    queue.sweep()
    let_time_pass()
    second = Run(runner.claim(Lane.QUICK))
    with pytest.raises(LeaseLost), first.publishing():
        pass
    assert not queue.release(first.job, State.FAILED)
    assert queue.release(second.job, State.DONE)


@pytest.mark.django_db(transaction=True)
def test_a_handler_that_never_reports_keeps_its_lease(kind, settings):
    settings.CITESIFT_JOB_LEASE_SECONDS = 0.2
    kind(
        "work",
        lambda run: {
            "renewed": wait_for(lambda: now(job).lease_expires > run.job.lease_expires, "a beat", 20)
        },
    )
    job = queue.enqueue("work", "review:1")
    run_next(Lane.QUICK)
    assert now(job).result == {"renewed": True}


def test_a_job_that_keeps_failing_stops_says_why_and_can_be_retried(kind):
    kind("work", lambda run: 1 / 0)
    job = queue.enqueue("work", "review:1")
    for _ in range(queue.MAX_FAILURES):
        assert run_next(Lane.QUICK)
        assert not run_next(Lane.QUICK)
        let_time_pass()
    assert now(job).state == State.FAILED
    assert now(job).error == "Stopped after 3 tries. ZeroDivisionError: division by zero"

    kind("work")
    queue.retry(job)
    drain()
    assert (now(job).state, now(job).error) == (State.DONE, "")


def test_a_job_that_keeps_killing_its_worker_stops_too(kind):
    kind("work")
    job = queue.enqueue("work", "review:1")
    while runner.claim(Lane.QUICK):
        let_time_pass()
        queue.sweep()
        let_time_pass()
    assert (now(job).state, now(job).failures) == (State.FAILED, queue.MAX_FAILURES)
    assert "out of memory" in now(job).error


def test_a_failure_that_another_try_would_not_mend_ends_the_job_at_once(kind):
    def refuse(run):
        raise JobError("The file is empty.")

    kind("work", refuse)
    job = queue.enqueue("work", "review:1")
    drain()
    assert (now(job).state, now(job).error) == (State.FAILED, "The file is empty.")


def test_a_job_is_stalled_once_no_worker_has_attended_to_it_for_a_lease(kind):
    kind("work")
    job = queue.enqueue("work", "review:1")
    seen = []
    for step in (lambda: None, let_time_pass, lambda: runner.claim(Lane.QUICK), let_time_pass):
        step()
        seen.append(queue.is_stalled(now(job)))
    assert seen == [False, True, False, True]
