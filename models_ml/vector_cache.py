"""One model's vectors on disk, found by their text. Several processes may share it."""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

STORED_TYPE = np.dtype("<f2")
DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class VectorCache:
    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """The vectors of those texts that have one."""
        wanted = list(texts)
        rows = self._run("SELECT vector FROM vectors WHERE text_hash = ?", [(_key(text),) for text in wanted])
        return {
            text: np.frombuffer(row[0], STORED_TYPE) for text, row in zip(wanted, rows, strict=True) if row
        }

    def put(self, vectors: Mapping[str, np.ndarray]) -> None:
        rows = [(_key(text), vector.astype(STORED_TYPE).tobytes()) for text, vector in vectors.items()]
        self._run("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _run(self, statement: str, parameters: list[Any]) -> list[Any]:
        try:
            return self._transact(statement, parameters)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in DAMAGE:
                raise
            self.path.unlink(missing_ok=True)  # all that it held can be computed again
            return self._transact(statement, parameters)

    def _transact(self, statement: str, parameters: list[Any]) -> list[Any]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text_hash BLOB PRIMARY KEY, vector BLOB)")
            return [database.execute(statement, values).fetchone() for values in parameters]


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
