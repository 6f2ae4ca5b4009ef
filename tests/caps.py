"""A cap on memory and time, so that a fuzzed input that runs away fails its test."""

import signal
import sys

import psutil
import pytest

MORE_MEMORY = 10**9
CPU_SECONDS = 60


@pytest.fixture
def capped():
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the limit on memory")
    process = psutil.Process()
    before = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + MORE_MEMORY, before[1]))
    signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"It took more than {CPU_SECONDS} s of CPU time."))
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    process.rlimit(psutil.RLIMIT_AS, before)
