"""How the driver writes files, and what it checks before the first job."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path

from .engine import ClusterError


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
    """Fails now if replacing the file would fail later, or if it is read-only."""
    target = path.resolve()
    if target.exists() and not (target.is_file() and target.stat().st_mode & stat.S_IWUSR):
        raise ClusterError(f"cannot write '{path}': it is not a writable, ordinary file")
    try:
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise ClusterError(f"cannot write in '{target.parent}': {error.strerror}") from error


def check_apart(inputs: Iterable[Path | None], outputs: Iterable[Path]) -> None:
    existing = [path for path in outputs if path.exists()]
    for path in filter(None, inputs):
        if any(map(path.samefile, existing)):
            raise ClusterError(f"the run would replace its input '{path}'; give it a copy")
