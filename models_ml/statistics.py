"""What is worked out from all the words of a review. A large review keeps it in files, and adds to it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from models_ml.features import WordCounts, count_holders
from models_ml.files import DamagedFile, load_arrays, remove_others, save_arrays

KEPT_FROM = 50_000  # documents; for fewer, all is worked out again within a second or two
MOST_GROWTH = 0.05

Arrays = dict[str, np.ndarray]


class Statistics:
    """Worked out afresh."""

    def __init__(self, shards: Iterable[WordCounts]) -> None:
        self._shards = list(shards)

    def holders(self, field: str) -> np.ndarray:
        return count_holders(self._shards, field)

    def topics(self, find: Callable[[], Arrays]) -> Arrays:
        return find()

    def of_rows(self, name: str, shard: WordCounts, compute: Callable[[], np.ndarray]) -> np.ndarray:
        return compute()


class KeptStatistics(Statistics):
    """The counts stay exact. The topics and each row's figures stay until the review has outgrown them."""

    def __init__(self, folder: Path, files: Mapping[WordCounts, Path]) -> None:
        """The shards' files share a folder, and never change."""
        super().__init__(files)
        self._folder, self._files = folder, files

    def holders(self, field: str) -> np.ndarray:
        by_name = {path.name: words for words, path in self._files.items()}
        try:
            kept = load_arrays(self._folder / field)
            counted = set(kept["names"].tolist())
            gone = (self._files[self._shards[0]].with_name(name) for name in counted - by_name.keys())
            holders = kept["holders"] - count_holders(map(WordCounts.load, gone), field)
        except DamagedFile:
            counted, holders = set(), count_holders([], field)
        if counted != by_name.keys():
            holders += count_holders((by_name[name] for name in by_name.keys() - counted), field)
            arrays = {"names": np.array(list(by_name)), "holders": holders.astype(np.int32)}
            save_arrays(self._folder / field, arrays)
        return holders

    def topics(self, find: Callable[[], Arrays]) -> Arrays:
        return self._kept("all", "topics", find)

    def of_rows(self, name: str, shard: WordCounts, compute: Callable[[], np.ndarray]) -> np.ndarray:
        if shard not in self._files:  # such as the review's question
            return compute()
        return self._kept(self._files[shard].name, name, lambda: {"rows": compute()})["rows"]

    def _kept(self, rows: str, name: str, compute: Callable[[], Arrays]) -> Arrays:
        path = self._folder / "by-size" / f"{self._size_kept_for}~{rows}~{name}"
        with suppress(DamagedFile):
            return load_arrays(path)
        save_arrays(path, arrays := compute())
        return arrays

    @cached_property
    def _size_kept_for(self) -> int:
        """The review's size when all was last worked out afresh. Files for other sizes or shards go."""
        size, kept_for = sum(map(len, self._shards)), 0
        with suppress(DamagedFile):
            kept_for = int(load_arrays(self._folder / "size")["documents"])
        if abs(size - kept_for) > MOST_GROWTH * kept_for:
            save_arrays(self._folder / "size", {"documents": np.array(kept_for := size)})
        current = {f"{kept_for}~{rows}" for rows in ("all", *(path.name for path in self._files.values()))}
        folder = self._folder / "by-size"
        remove_others(folder, {path for path in folder.glob("*") if path.name.rpartition("~")[0] in current})
        return kept_for


def statistics_of(folder: Path, files: Mapping[WordCounts, Path]) -> Statistics:
    return KeptStatistics(folder, files) if sum(map(len, files)) >= KEPT_FROM else Statistics(files)
