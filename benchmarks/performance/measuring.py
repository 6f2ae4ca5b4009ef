"""Watching processes from outside, and printing figures."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import numpy as np
import psutil

SAMPLE_SECONDS = 0.5


class Usage:
    """CPU time and peak resident memory, mapped files included, of named processes and their children."""

    def __init__(self, heads: Callable[[], dict[str, int]]) -> None:
        self._heads = heads
        self._stop = threading.Event()
        self._cpu: dict[int, float] = {}
        self.largest: Counter[str] = Counter()  # the largest single process under each name, in bytes
        self.together = 0

    def __enter__(self) -> Self:
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join()

    @property
    def cpu_seconds(self) -> float:
        return sum(self._cpu.copy().values())

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Prints the time that the block took."""
        started, cpu = time.monotonic(), self.cpu_seconds
        yield
        show(name, f"{time.monotonic() - started:.1f} s ({self.cpu_seconds - cpu:.0f} s of CPU)")

    def _watch(self) -> None:
        while not self._stop.wait(SAMPLE_SECONDS):
            total = 0
            for name, process in self._processes():
                with suppress(psutil.Error), process.oneshot():
                    size = process.memory_info().rss
                    self._cpu[process.pid] = sum(process.cpu_times()[:2])
                    self.largest[name] = max(self.largest[name], size)
                    total += size
            self.together = max(self.together, total)

    def _processes(self) -> Iterator[tuple[str, psutil.Process]]:
        for name, pid in self._heads().items():
            with suppress(psutil.Error):
                head = psutil.Process(pid)
                for process in [head, *head.children(recursive=True)]:
                    yield name, process


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work: Callable[[], object], times: int = 5) -> float:
    return float(np.median([seconds_of(work) for _ in range(times)]))


def percentiles(seconds: Sequence[float]) -> str:
    median, high = np.percentile(seconds, [50, 95]) * 1000
    return f"{median:.0f} / {high:.0f} ms"


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"


def size_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def show(name: str, value: object) -> None:
    print(f"  {name:<58}{value}", flush=True)


def heading(title: str) -> None:
    """Says how busy the machine is just before, since that bears on every figure."""
    print(f"{title} ({os.cpu_count()} cores, {psutil.cpu_percent(1):.0f}% busy beforehand)", flush=True)
