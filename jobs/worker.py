"""A local worker's process. The supervisor starts it as `python -m jobs.worker LANE SERVER_PID`."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

import django
import psutil

from jobs.priority import give_way


def main(lane: str, server_pid: str) -> None:
    # Ctrl-C reaches every process of the terminal. The server then stops its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=[int(server_pid)], daemon=True).start()
    give_way(lane)
    django.setup()
    from jobs.models import Lane
    from jobs.polling import poll

    poll(Lane(lane))


def _exit_with(pid: int) -> None:
    """A server that is killed outright cannot stop its workers."""
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
