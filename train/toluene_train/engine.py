"""The `toluene` commands that the loop runs."""

import json
import shlex
import subprocess
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor

BATCH_SIZE = 64
RATING_SIMULATIONS = 32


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
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            while length := int.from_bytes(process.stdout.read(8), "little"):
                tensors = safetensors.torch.load(process.stdout.read(length))
                yield Batch(**{name: tensor.to(device) for name, tensor in tensors.items()})
        if process.returncode != 0:
            raise TrainingError("toluene batches failed")

    def _run(self, *arguments: object) -> dict[str, Any]:
        command = [self.program, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise TrainingError(f"toluene {arguments[0]} failed: {result.stderr.strip()}")
        summary: dict[str, Any] = json.loads(result.stdout)
        return summary
