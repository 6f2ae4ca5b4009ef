import signal
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from benchmarks.daemons import is_listening, wait_for
from benchmarks.sites import LocalSite
from tests.site.reviewing import (
    refuses_a_large_body_unsent,
    screen_some,
    screened,
    small_review,
    wait_for_a_ranking_with,
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes as Linux shows them")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with LocalSite(tmp_path_factory.mktemp("local")) as running:
        yield running


@pytest.fixture(scope="module")
def api(site):
    with site.api() as client:
        yield client


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_start_prints_its_address_and_the_setup_link_and_no_warning(site):
    running, _, link = wait_for(lambda: "/setup/" in site.log and site.log, "the link").splitlines()
    assert site.url in running
    assert "Create your account" in httpx.get(link, follow_redirects=True, trust_env=False).text


def test_it_listens_on_loopback_alone(site):
    sockets = site.family("serve")[0].net_connections()
    assert [tuple(s.laddr) for s in sockets if s.status == psutil.CONN_LISTEN] == [("127.0.0.1", site.port)]


def test_a_taken_port_gets_one_line(site):
    done = site.run("serve", "--port", str(site.port), "--no-browser")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert f"Port {site.port} is in use" in done.stderr


def test_a_body_past_the_limit_is_refused_before_it_is_sent(site):
    assert refuses_a_large_body_unsent(site)


@linux_only
def test_only_the_worker_loads_the_learning_libraries(site, api):
    review = small_review(api)
    screen_some(api, review, 4)
    wait_for_a_ranking_with(api, review, 4)
    for path in ("progress", "export?format=csv"):
        api.get(f"/reviews/{review}/{path}").raise_for_status()

    def loaded(process):
        return {"torch", "sklearn"} & {
            part for file in process.memory_maps() for part in Path(file.path).parts
        }

    assert loaded(site.family("serve")[0]) == set()
    assert loaded(site.worker("quick")) == {"sklearn"}
    assert site.worker("slow").nice() > site.worker("quick").nice()


def test_a_killed_worker_is_replaced_and_ranks_every_decision(site, api):
    review = small_review(api)
    screen_some(api, review, 4)
    (killed := site.worker("quick")).kill()
    screen_some(api, review, 2)
    wait_for_a_ranking_with(api, review, 6)
    assert site.worker("quick") != killed
    assert screened(api, review) == 6


def test_a_killed_server_takes_its_workers_along_and_loses_no_decision(site, api):
    review = small_review(api)
    workers = [site.worker("quick"), site.worker("slow")]
    screen_some(api, review, 7)
    site.processes["serve"].kill()
    wait_for(lambda: all(map(has_ended, workers)), "the workers to end", seconds=20)
    site.stop()
    site.start()
    assert screened(api, review) == 7
    wait_for_a_ranking_with(api, review, 7)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_leaves_no_process_and_no_traceback(local_site, stop):
    workers = [local_site.worker("quick"), local_site.worker("slow")]
    local_site.processes["serve"].send_signal(stop)
    assert local_site.processes["serve"].wait(30) == 0
    assert not any(worker.is_running() for worker in workers)
    assert not is_listening(local_site.port)
    assert "Traceback" not in local_site.log
