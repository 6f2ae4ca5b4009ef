"""A file's entries in parcels, which one worker cuts and others turn into records."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import msgpack

from citations.readers.entry import Entry, Raw, RawTags
from citations.readers.rows import RawRow, Row, RowReader
from citations.record import Record, Skipped

PARCEL_ENTRIES = 2500
PARCEL_CHARS = 4_000_000  # storing a record takes many times its size in memory


def parcels(entries: Iterable[Entry]) -> Iterator[tuple[list[Entry], bool]]:
    """Each with whether it is the last."""
    parcel: list[Entry] = []
    size = 0
    for entry in entries:
        if len(parcel) == PARCEL_ENTRIES or size >= PARCEL_CHARS:
            yield parcel, False
            parcel, size = [], 0
        parcel.append(entry)
        size += entry.size if isinstance(entry, Raw | Record) else 0
    yield parcel, True


def pack(parcel: list[Entry]) -> bytes:
    readers: dict[RowReader, int] = {}
    rows: list[tuple[Any, ...]] = []
    for entry in parcel:
        if isinstance(entry, RawRow):
            rows.append(("row", entry.place, entry.cells, readers.setdefault(entry.reader, len(readers))))
        elif isinstance(entry, RawTags):
            rows.append(("tags", entry.place, entry.tags))
        else:
            rows.append(("record" if isinstance(entry, Record) else "skipped", asdict(entry)))
    tables = [(reader.header, reader.columns) for reader in readers]
    return msgpack.packb([tables, rows], unicode_errors="surrogatepass")


def unpack(packed: bytes) -> Iterator[Record | Skipped]:
    tables, rows = msgpack.unpackb(packed, unicode_errors="surrogatepass")
    readers = [RowReader(*table) for table in tables]
    for row in rows:
        match row:
            case "row", place, cells, table:
                yield readers[table].entry(Row(place, cells))
            case "tags", place, tags:
                yield RawTags(place, tags).build()
            case kind, fields:
                yield Record(**fields) if kind == "record" else Skipped(**fields)
