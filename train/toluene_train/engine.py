"""The `toluene` commands that the loop runs."""

import json
import shlex
import subprocess
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor

BATCH_SIZE = 64
RATING_SIMULATIONS = 32
POLL_SECONDS = 0.1
# How long an engine that is told to end may take, before it is killed.
GRACE_SECONDS = 5


class TrainingError(Exception):
    """A fault that the user can mend."""


class Batch(NamedTuple):
    """Positions of one size, and their targets."""

    planes: Tensor
    groups: Tensor
    values: Tensor
    policy: Tensor
    action_values: Tensor


@dataclass(frozen=True)
class Engine:
    program: str
    threads: int
    _stopped: threading.Event = field(default_factory=threading.Event)

    @contextmanager
    def stopping_on_error(self) -> Iterator[None]:
        """An error or an interrupt in the block ends the commands that other threads wait for."""
        try:
            yield
        except BaseException:
            self._stopped.set()
            raise

    def play(
        self,
        network: Path,
        shard: Path,
        sizes: str,
        games: int,
        simulations: int,
        seed: int,
        proofs: int = 0,
    ) -> int:
        """Writes a shard, and returns the number of its positions."""
        summary = self._run(
            *("selfplay", "--net", network, "--out", shard, "--sizes", sizes, "--games", games),
            *("--simulations", simulations, "--seed", seed, "--threads", self.threads),
            *("--proofs", proofs, "--quiet"),
        )
        return int(summary["positions"])

    def wins(self, network: Path, opponent: Path, folder: Path, size: int, games: int) -> int:
        """The games that `network` wins in a match at equal simulations."""
        command = [self.program, "--no-book", "--net"]
        players = [shlex.join([*command, str(path)]) for path in (network, opponent)]
        summary = self._run(
            *("match", "--json", "--quiet", "--dir", folder, "--size", size, "--games", games),
            *("--concurrency", self.threads, "--engine", players[0], "--engine", players[1]),
            *("--each", "param_mohex evaluator network"),
            *("--each", f"param_mohex max_games {RATING_SIMULATIONS}"),
            *("--each", "param_mohex knowledge_threshold 0"),
            *("--each", "param_mohex resign_threshold 0.01"),
        )
        return int(summary["engines"][0]["wins"])

    def batches(
        self, shards: Sequence[Path], count: int, seed: int, device: torch.device
    ) -> Generator[Batch, None, None]:
        flags = ["--count", count, "--seed", seed, "--batch-size", BATCH_SIZE]
        command = [self.program, "batches", *map(str, [*flags, *shards])]
        with subprocess.Popen(command, stdin=DEVNULL, stdout=PIPE) as process:
            assert process.stdout is not None
            while length := int.from_bytes(process.stdout.read(8), "little"):
                tensors = safetensors.torch.load(process.stdout.read(length))
                yield Batch(**{name: tensor.to(device) for name, tensor in tensors.items()})
        if process.returncode != 0:
            raise TrainingError("toluene batches failed")

    def _run(self, *arguments: object) -> dict[str, Any]:
        command = [self.program, *map(str, arguments)]
        with subprocess.Popen(
            command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, text=True
        ) as process:
            output, errors = self._communicate(process)
        if process.returncode != 0:
            raise TrainingError(f"toluene {arguments[0]} failed: {errors.strip()}")
        summary: dict[str, Any] = json.loads(output)
        return summary

    def _communicate(self, process: subprocess.Popen[str]) -> tuple[str, str]:
        while not self._stopped.is_set():
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=POLL_SECONDS)
        # A request first, so that a match ends its players.
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=GRACE_SECONDS)
        process.kill()
        raise TrainingError("stopped")
