"""Turning one parcel of a file into hidden rows. Each is a job of its own, so that workers share a file."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import msgpack
import numpy as np

from citations.duplicates import Fingerprint, fingerprint
from citations.duplicates.fingerprints import restored
from citations.readers import parcels
from citations.readers.entry import Entry
from citations.record import Record, Skipped
from jobs.runner import Run
from models_ml.files import DamagedFile, load_arrays, save_arrays
from reviews.batches import Row, insert
from reviews.lists import abstract_labels
from reviews.models import Citation, Import
from reviews.records import to_row
from screening.library.sections import as_keys

STORING_SHARE = 0.7  # of the progress bar


def folder_of(source: Import) -> Path:
    return source.review.derived_folder / "importing" / str(source.id)


@dataclass(frozen=True)
class Part:
    """Its files: the parcel until it is stored, and then what the rest of the import needs to know of it."""

    source: Import
    number: int

    def write_parcel(self, parcel: list[Entry], ids: list[int]) -> None:
        self._save("parcel", parcels.pack(parcel), ids=np.array(ids))

    def store_parcel(self, run: Run) -> None:
        try:
            arrays = load_arrays(self._path("parcel"))
        except DamagedFile:
            return  # it is stored already, or the import will find it missing and start again
        self.store(run, parcels.unpack(arrays["content"].tobytes()), arrays["ids"].tolist())
        self._path("parcel").unlink(missing_ok=True)

    def store(self, run: Run, entries: Iterable[Record | Skipped], ids: list[int]) -> None:
        """There is an id for each entry."""
        source = self.source
        rows: list[Row] = []
        fingerprints, skipped = [], []
        for record_id, entry in zip(ids, entries, strict=True):
            if isinstance(entry, Skipped):
                skipped.append(asdict(entry))
                continue
            if source.purpose == Import.Purpose.TRAIN:
                entry.labels = abstract_labels(source.holds, entry.labels)
            fingerprints.append(fingerprint(entry, file=source.sha256))
            rows.append({"id": record_id, **to_row(entry, fingerprints[-1], source)})
        with run.publishing():
            # An earlier try has stored all of these, or none.
            if rows and not Citation.objects.filter(id=rows[0]["id"]).exists():
                insert(Citation, rows)
        counts = {
            "records": len(rows),
            "skipped": len(skipped),
            "without_abstract": sum(not row["abstract"] for row in rows),
            "labelled": sum(bool(row["labels"]) for row in rows),
        }
        packed = list(map(msgpack.Packer().pack, fingerprints))
        self._save("fingerprints", b"".join(packed), starts=np.cumsum([0, *map(len, packed)]))
        self._save(
            "stored",
            json.dumps([counts, skipped]).encode(),
            ids=np.array([row["id"] for row in rows], dtype=np.int64),
            keys=as_keys(row["match_keys"] for row in rows),
        )

    def counts_and_skipped(self) -> tuple[Counter[str], list[Row]]:
        counts, skipped = json.loads(load_arrays(self._path("stored"))["content"].tobytes())
        return Counter(counts), skipped

    def ids_and_keys(self) -> tuple[np.ndarray, np.ndarray]:
        arrays = load_arrays(self._path("stored"))
        return arrays["ids"], arrays["keys"]

    def fingerprints(self, chosen: np.ndarray) -> list[Fingerprint]:
        """`chosen` has a flag for each record."""
        arrays = load_arrays(self._path("fingerprints"))
        content, starts = arrays["content"].tobytes(), arrays["starts"]
        spans = zip(starts[:-1][chosen].tolist(), starts[1:][chosen].tolist(), strict=True)
        return [restored(msgpack.unpackb(content[start:end], use_list=False)) for start, end in spans]

    def _path(self, kind: str) -> Path:
        return folder_of(self.source) / f"{self.number}.{kind}"

    def _save(self, kind: str, content: bytes, **arrays: np.ndarray) -> None:
        save_arrays(self._path(kind), {"content": np.frombuffer(content, np.uint8), **arrays})


def parts_of(source: Import, count: int) -> list[Part]:
    return [Part(source, number) for number in range(count)]


def store_part(run: Run, import_id: int, number: int, share: float, entries_so_far: int) -> None:
    if source := Import.objects.filter(id=import_id).select_related("review").first():
        Part(source, number).store_parcel(run)
        run.report_to_parent(share * STORING_SHARE, f"Reading: {entries_so_far:,} records so far")
