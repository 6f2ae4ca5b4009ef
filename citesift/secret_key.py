import os
import secrets
from pathlib import Path

from filelock import FileLock


def kept_secret_key(path: Path) -> str:
    """The key in this file, made on first use. Processes that start together get the same one."""
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write_new_key(path)
    return path.read_text().strip()


def _write_new_key(path: Path) -> None:
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secrets.token_urlsafe(50))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
