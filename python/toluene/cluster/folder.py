"""A run's folder: a manifest that says what the run is, and a file for each finished shard.

A file appears whole or not at all, and its name says which work it holds. So after a kill the
missing shards are done again, and none can count twice.
"""

import io
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .._files import check_format, check_writable, sole_writer, write_atomically
from .._runs import RunError
from .job import Files, digest

FORMAT = "toluene-cluster 1"
MANIFEST = "cluster.json"
SHARDS = "shards"


@dataclass(frozen=True)
class Folder:
    """Its methods keep shards of several files, each shard as a ZIP archive."""

    path: Path

    def names(self) -> list[str]:
        return sorted(path.stem for path in (self.path / SHARDS).glob("*.zip"))

    def has(self, name: str) -> bool:
        return self._archive(name).exists()

    def save(self, name: str, files: Files) -> None:
        contents = io.BytesIO()
        with zipfile.ZipFile(contents, "w") as archive:
            for member, data in files.items():
                archive.writestr(member, data)
        write_atomically(self._archive(name), contents.getvalue())

    def read(self, name: str, member: str) -> bytes:
        path = self._archive(name)
        try:
            with zipfile.ZipFile(path) as archive:
                return archive.read(member)
        except (KeyError, zipfile.BadZipFile) as error:
            advice = "delete it, and its work is done again"
            raise RunError(f"'{path}' is damaged ({error}); {advice}") from error

    def _archive(self, name: str) -> Path:
        return self.path / SHARDS / f"{name}.zip"


@contextmanager
def open_folder(
    path: Path, settings: Mapping[str, object], inputs: Files, result: str | None = None
) -> Iterator[Folder]:
    """Starts a run, or takes up the same one. Only one driver at a time may.

    `result` names a file in the folder that the run makes, and that must not be someone else's.
    """
    with sole_writer(path / "cluster.lock", "driver"):
        digests = {f"file {name}": digest(contents) for name, contents in inputs.items()}
        for name in filter(None, [MANIFEST, result]):
            check_writable(path / name)
        if os.path.lexists(path / SHARDS):
            check_writable(path / SHARDS / ".probe")
        claim(path, {**settings, **digests}, result)
        yield Folder(path)


def claim(path: Path, settings: Mapping[str, object], result: str | None) -> None:
    manifest = path / MANIFEST
    has_shards = any((path / SHARDS).glob("[!.]*"))
    has_result = result is not None and (path / result).exists()
    if manifest.exists():
        saved = read_settings(manifest)
        # Until there is a result, a mistyped command can be put right in place.
        if has_shards or has_result or any(path.glob("games/*")):
            for key in {**saved, **settings}:
                if saved.get(key) != settings.get(key):
                    old, new = (json.dumps(each.get(key)) for each in (saved, settings))
                    raise RunError(
                        f"'{path}' holds a different run: its {key} is {old}, not {new}. "
                        "Use another folder"
                    )
    elif has_shards or has_result:
        found = SHARDS if has_shards else result
        raise RunError(f"'{path}' has {found}, but no {MANIFEST}. Use another folder")
    text = json.dumps({"format": FORMAT, "settings": settings}, indent=2)
    write_atomically(manifest, f"{text}\n".encode())


def read_settings(manifest: Path) -> dict[str, object]:
    try:
        contents = json.loads(manifest.read_bytes())
        check_format(contents["format"], FORMAT)
        return dict(contents["settings"])
    except (KeyError, TypeError, ValueError) as error:
        raise RunError(f"cannot load '{manifest}': {error}") from error
