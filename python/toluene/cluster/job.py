"""A few `toluene` commands in a temporary folder. Files go in and out as bytes."""

import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import engine

Files = dict[str, bytes]
# The name under which a job returns what a command printed.
PRINTED = "stdout"
NETWORK = "network.safetensors"


@dataclass(frozen=True)
class Job:
    commands: Sequence[Sequence[object]]
    inputs: Mapping[str, bytes]
    outputs: Sequence[str]
    # The command whose output is returned.
    reporter: int = -1

    def run(
        self, scratch: str | None = None, is_cancelled: Callable[[], bool] = lambda: False
    ) -> Files:
        with tempfile.TemporaryDirectory(prefix="toluene-job-", dir=scratch) as name:
            folder = Path(name)
            unpack(self.inputs, folder)
            printed = [engine.run(command, folder, is_cancelled) for command in self.commands]
            outputs = {output: (folder / output).read_bytes() for output in self.outputs}
            return outputs | {PRINTED: printed[self.reporter]}


def unpack(files: Mapping[str, bytes], folder: Path) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def network(path: Path | None) -> tuple[list[str], Files]:
    """The flags and the input that give a job the network in `path`."""
    return ([], {}) if path is None else (["--net", NETWORK], {NETWORK: path.read_bytes()})


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:32]
