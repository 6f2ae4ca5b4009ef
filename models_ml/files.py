"""Named arrays in one file: a JSON list of their names, each array in NumPy's .npy format, and a checksum."""

import json
import math
import mmap
import os
import uuid
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

MAGIC = b"citesift arrays 1\n"
ALIGNMENT = npy.ARRAY_ALIGN


class DamagedFile(Exception):
    """A derived file is missing or unreadable, and must be computed again."""


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """A reader sees the whole of the old file or the whole of the new one."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("w+b") as file:
            file.write(MAGIC + json.dumps(list(arrays)).encode() + b"\n")
            for array in arrays.values():
                file.write(bytes(-file.tell() % ALIGNMENT))
                npy.write_array(file, np.asarray(array, order="C"), version=(1, 0), allow_pickle=False)
            file.seek(0)
            file.write(_checksum(file.read()))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    """The arrays, read-only and memory-mapped."""
    try:
        with Path(path).open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise ValueError("it is not a file of arrays")
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            arrays = {name: _next_array(file, content) for name in json.loads(file.readline())}
            if not _checksum(memoryview(content)[: file.tell()]).startswith(file.read()):
                raise ValueError("its content has changed")
            return arrays
    except (FileNotFoundError, ValueError, TypeError, SyntaxError, TokenError) as error:
        raise DamagedFile(f"{path} cannot be read: {error}") from error


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _next_array(file: BinaryIO, content: mmap.mmap) -> np.ndarray:
    file.seek(-file.tell() % ALIGNMENT, os.SEEK_CUR)
    npy.read_magic(file)
    shape, _, dtype = npy.read_array_header_1_0(file)
    array = np.frombuffer(content, dtype, count=math.prod(shape), offset=file.tell()).reshape(shape)
    file.seek(array.nbytes, os.SEEK_CUR)
    return array
