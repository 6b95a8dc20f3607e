"""How a run writes its files, and what it checks before it starts."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import locket

from .engine import TrainingError


def write_atomically(path: Path, contents: bytes) -> None:
    """An existing file keeps its mode, and a link to it stays a link."""
    path = path.resolve()
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)
    with partial.open("xb") as file:
        if path.exists():
            shutil.copymode(path, partial)
        file.write(contents)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def check_writable(path: Path) -> None:
    """Fails now if `write_atomically` would fail later, or would replace a read-only file."""
    target = path.resolve()
    if target.exists() and not (target.is_file() and target.stat().st_mode & stat.S_IWUSR):
        raise TrainingError(f"cannot write '{path}': it is not a writable, ordinary file")
    try:
        path.parent.mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise TrainingError(f"cannot write in '{target.parent}': {error.strerror}") from error


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """The system frees the lock however this process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = locket.lock_file(folder / "train.lock", timeout=0)
    try:
        lock.acquire()
    except locket.LockError:
        raise TrainingError(f"another trainer is running in '{folder}'") from None
    try:
        yield
    finally:
        lock.release()
