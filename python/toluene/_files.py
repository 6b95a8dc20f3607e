"""How a run writes its files, and what it checks before it starts."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import locket

from ._runs import RunError


def write_atomically(path: Path, contents: bytes) -> None:
    """An existing file keeps its mode, and a link to it stays a link."""
    path.parent.mkdir(exist_ok=True)
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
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
        raise RunError(f"cannot write '{path}': it is not a writable, ordinary file")
    try:
        path.parent.mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise RunError(f"cannot write in '{target.parent}': {error.strerror}") from error


def check_apart(inputs: Iterable[Path | None], outputs: Iterable[Path]) -> None:
    existing = [path for path in outputs if path.exists()]
    for path in filter(None, inputs):
        if path.exists() and any(map(path.samefile, existing)):
            raise RunError(f"the run would replace its input '{path}'; give it a copy")


@contextmanager
def sole_writer(lock_file: Path, role: str) -> Iterator[None]:
    """Holds the folder of `lock_file`. The system frees it however this process ends."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = locket.lock_file(lock_file, timeout=0)
    try:
        lock.acquire()
    except locket.LockError:
        raise RunError(f"another {role} is running in '{lock_file.parent}'") from None
    try:
        yield
    finally:
        lock.release()


def check_format(found: object, *readable: str) -> None:
    """A format is a name, a space and a version. The newest readable one comes last."""
    if found in readable:
        return
    name, _, newest = readable[-1].rpartition(" ")
    version = str(found).removeprefix(f"{name} ")
    is_newer = version.isdecimal() and int(version) > int(newest)
    advice = "; a newer Toluene wrote it, so keep it and upgrade" if is_newer else ""
    raise ValueError(f"its format is {found!r}, not {readable[-1]!r}{advice}")
