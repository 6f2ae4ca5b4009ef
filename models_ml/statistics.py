"""What is worked out from all the words of a review. A large review keeps it in files, and adds to it."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from models_ml.features import WordCounts, count_holders
from models_ml.files import DamagedFile, load_arrays, remove_others, save_arrays

KEPT_FROM = 50_000  # documents; for fewer, all is worked out again within a second or two
MOST_GROWTH = 0.05  # since the topics were found

Arrays = dict[str, np.ndarray]


class Statistics:
    """Worked out afresh."""

    def __init__(self, shards: Iterable[WordCounts]) -> None:
        self._shards = list(shards)

    def holders(self, field: str) -> np.ndarray:
        return count_holders(self._shards, field)

    def topics(self, find: Callable[[], Arrays]) -> Arrays:
        return find()

    def coordinates(self, topics: Arrays, shard: WordCounts, place: Callable[[], np.ndarray]) -> np.ndarray:
        return place()


class KeptStatistics(Statistics):
    """The counts stay exact. The topics stay as they are until the review has outgrown them."""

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
        path, size, topics = self._folder / "topics", sum(map(len, self._shards)), None
        with suppress(DamagedFile):
            topics = load_arrays(path)
        if topics is None or abs(size / topics["documents"] - 1) > MOST_GROWTH:
            topics = find() | {"documents": np.array(size)}
            save_arrays(path, topics)
        remove_others(
            self._folder / "coordinates", {self._coordinates_file(topics, each) for each in self._shards}
        )
        return topics

    def coordinates(self, topics: Arrays, shard: WordCounts, place: Callable[[], np.ndarray]) -> np.ndarray:
        if shard not in self._files:  # such as the review's question
            return place()
        path = self._coordinates_file(topics, shard)
        with suppress(DamagedFile):
            return load_arrays(path)["coordinates"]
        save_arrays(path, {"coordinates": (coordinates := place())})
        return coordinates

    def _coordinates_file(self, topics: Arrays, shard: WordCounts) -> Path:
        made_for = zlib.crc32(topics["centre"].tobytes())
        return self._folder / "coordinates" / f"{self._files[shard].name}-{made_for}"


def statistics_of(folder: Path, files: Mapping[WordCounts, Path]) -> Statistics:
    return KeptStatistics(folder, files) if sum(map(len, files)) >= KEPT_FROM else Statistics(files)
