import pytest

from jobs import queue, runner
from jobs.models import Lane, State
from jobs.runner import JobError, Later, Run, run_next
from tests.cast import drain
from tests.jobs.conftest import let_time_pass, now


@pytest.fixture
def done():
    return []


@pytest.fixture
def parent(kind, done):
    def whole(run):
        missing = [part for part in range(3) if part not in done]
        with run.publishing():
            for part in missing:
                run.spawn("part", part=part)
        return Later() if missing else {"parts": len(done)}

    kind("whole", whole)
    kind("part", lambda run, part: done.append(part), Lane.SLOW)
    return queue.enqueue("whole", "review:1")


def test_a_parent_waits_without_a_worker_and_goes_on_after_its_last_child(parent):
    run_next(Lane.QUICK)
    for _ in range(3):
        assert now(parent).state == State.WAITING
        assert not run_next(Lane.QUICK)
        run_next(Lane.SLOW)
    run_next(Lane.QUICK)
    assert now(parent).result == {"parts": 3}


def test_children_that_end_before_their_parent_lets_go_do_not_strand_it(kind):
    def whole(run):
        if run.job.children.exists():
            return None
        run.spawn("part")
        run_next(Lane.QUICK)
        return Later()

    kind("whole", whole)
    kind("part")
    job = queue.enqueue("whole", "review:1")
    drain()
    assert now(job).state == State.DONE


def test_a_failed_child_fails_its_parent_and_a_retry_repeats_only_what_is_missing(parent, kind, done):
    def part(run, part):
        if part == 1:
            raise JobError("Part 1 cannot be read.")
        done.append(part)

    kind("part", part, Lane.SLOW)
    drain()
    assert (now(parent).state, now(parent).error) == (State.FAILED, "Part 1 cannot be read.")
    kind("part", lambda run, part: done.append(part), Lane.SLOW)
    queue.retry(parent)
    drain()
    assert (now(parent).state, done) == (State.DONE, [0, 2, 1])


def test_a_waiting_parent_is_stalled_only_while_its_children_have_no_worker(parent):
    run_next(Lane.QUICK)
    let_time_pass()
    assert queue.is_stalled(now(parent))
    runner.claim(Lane.SLOW)
    assert not queue.is_stalled(now(parent))


def test_a_parent_can_withdraw_only_a_child_that_nobody_has_started(parent):
    run = Run(runner.claim(Lane.QUICK))
    started, waiting = run.spawn("part", part=0), run.spawn("part", part=1)
    runner.claim(Lane.SLOW)
    assert (run.withdraw(started), run.withdraw(waiting)) == (False, True)
    assert runner.claim(Lane.SLOW) is None


def test_long_work_in_slices_gives_way_to_a_more_urgent_job(kind):
    ran = []

    def slices(run):
        ran.append("slice")
        if len(ran) == 1:
            queue.enqueue("urgent", "review:1")
            return Later()
        return None

    kind("slices", slices, priority=5)
    kind("urgent", lambda run: ran.append("urgent"))
    queue.enqueue("slices", "review:1")
    drain()
    assert ran == ["slice", "urgent", "slice"]


def test_children_take_turns_with_later_jobs_unless_their_key_holds_others_up(parent, kind):
    for _ in range(2):
        queue.enqueue("part", "review:1", parent=parent, part="shared")
    queue.enqueue("part", "review:1", parent=parent, key="one at a time", part="with a key")
    queue.enqueue("part", "review:2", part="later")
    order = [job.args["part"] for job in runner.claimable(Lane.SLOW)]
    assert order == ["with a key", "later", "shared", "shared"]
