"""What a run does by default on a processor and on a GPU, and how it shares the cores."""

import os
import sys
from dataclasses import dataclass
from importlib.util import find_spec

import torch

from .._native import MAX_THREADS
from .._runs import RunError

# Each needs a stream to itself, and PyTorch has no more.
MAX_GPU_THREADS = 32


@dataclass(frozen=True)
class Habits:
    games: int
    games_at_once: int
    window_rounds: int
    # The threads that play in a round without training, and in one with it.
    playing_threads: tuple[int, int]
    training_threads: int
    drawing_threads: int

    @classmethod
    def of(cls, device: torch.device, cores: int) -> "Habits":
        if device.type == "cuda":
            quarter = max(cores // 4, 1)
            # A thread sleeps while the GPU has its leaves, so there are more threads than cores.
            threads = min(cores + quarter, MAX_GPU_THREADS)
            return cls(
                games=4096,
                games_at_once=96 * threads,
                window_rounds=12,
                playing_threads=(threads, threads),
                training_threads=1,
                drawing_threads=quarter,
            )
        # Equal shares give up to two samples for each position, and leave no core idle.
        half = max(cores // 2, 1)
        return cls(
            games=500,
            games_at_once=1,
            window_rounds=30,
            playing_threads=(cores, max(cores - half, 1)),
            training_threads=half,
            drawing_threads=1,
        )


def usable_cores() -> int:
    """Under `taskset` or Slurm, that is fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


def choose_device(name: str | None) -> torch.device:
    """Without a name, a GPU if there is one that the kernels can run on."""
    if name == "cuda" and not torch.cuda.is_available():
        raise RunError("--device is cuda, but PyTorch finds no GPU")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    if find_spec("triton"):
        return torch.device("cuda")
    if name == "cuda":
        raise RunError("--device is cuda, but Triton is not installed")
    print("The GPU is not used, because Triton is not installed", file=sys.stderr)
    return torch.device("cpu")
