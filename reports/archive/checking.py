"""Opening an archive. Nothing is read from it until every file has matched its checksum."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from citations.limits import ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO
from jobs.runner import JobError
from reports.archive.nested import EVENT_DETAILS
from reports.archive.tables import FILES, FORMAT_VERSION, MANIFEST, REVIEW, TABLES, Table
from reviews.models import Event

MAX_UNPACKED_BYTES = 20 * 10**9
MAX_LINE_BYTES = 64 * 10**6

# An encrypted entry raises RuntimeError, and a broken offset OSError or ValueError.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class Damaged(JobError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The archive is damaged: {cause}. Nothing was imported. Export the review again.")


class Version(BaseModel):
    """All that a later format promises to keep."""

    format: Literal["citesift-review"]
    format_version: int
    software_version: str


class Manifest(Version):
    exported_by: int
    sha256: dict[str, str]


@dataclass(frozen=True)
class Archive:
    zip: zipfile.ZipFile
    manifest: Manifest

    @property
    def uploads(self) -> list[str]:
        return [name for name in self.manifest.sha256 if name.startswith(FILES)]

    def rows(self, table: Table) -> Iterator[dict[str, Any]]:
        last_id = None
        with self.zip.open(table.file) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                try:
                    row = table.row_type.validate_json(line)
                    if table.model is Event and row["action"] in EVENT_DETAILS:
                        detail = json.dumps(row.get("detail", {}))
                        EVENT_DETAILS[row["action"]].validate_json(detail, strict=True)
                except ValidationError as error:
                    raise Damaged(f"line {number:,} of {table.file} is wrong ({_first(error)})") from error
                if last_id is not None and row["id"] <= last_id:
                    raise Damaged(f"line {number:,} of {table.file} is out of order")
                last_id = row["id"]
                yield row


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        try:
            packed = zipfile.ZipFile(file)
            manifest = _manifest(packed)
            _check_size(packed, path.stat().st_size)
            _check_files(packed, manifest)
        except _UNREADABLE as error:
            raise Damaged(f"it is no whole zip file ({error})") from error
        yield Archive(packed, manifest)


def _manifest(packed: zipfile.ZipFile) -> Manifest:
    foreign = JobError(
        "This is not a review's archive, as Report > Archive gives it. Upload that zip as it is, without "
        "unpacking it. Search results go under a review's Imports, and a backup to `citesift restore`."
    )
    if MANIFEST not in packed.namelist():
        raise foreign
    with packed.open(MANIFEST) as file:
        text = file.read(MAX_LINE_BYTES)
    try:
        version = Version.model_validate_json(text)
    except ValidationError as error:
        raise foreign from error
    if version.format_version > FORMAT_VERSION:
        raise JobError(
            f"This archive was made by a newer Citesift ({version.software_version[:40]}). "
            "Nothing was imported. Upgrade, then import it."
        )
    try:
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise Damaged(f"{MANIFEST} is wrong ({_first(error)})") from error


def _check_size(packed: zipfile.ZipFile, size: int) -> None:
    unpacked = sum(entry.file_size for entry in packed.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, size * MAX_PACKING_RATIO)):
        raise JobError(
            f"This archive unpacks to {unpacked / 10**6:,.0f} MB. The limit is {MAX_UNPACKED_BYTES // 10**9} "
            f"GB, and {MAX_PACKING_RATIO} times its own size."
        )


def _check_files(packed: zipfile.ZipFile, manifest: Manifest) -> None:
    present = set(packed.namelist())
    for name in dict.fromkeys([*(table.file for table in (REVIEW, *TABLES)), *manifest.sha256]):
        if name not in present or name not in manifest.sha256:
            raise Damaged(f"{name[:100]} is missing")
        with packed.open(name) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        if digest != manifest.sha256[name] or (name.startswith(FILES) and name != FILES + digest):
            raise Damaged(f"{name[:100]} does not match its checksum")


def _first(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}".removeprefix(": ")
