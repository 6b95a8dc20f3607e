"""A round's games. Their leaves are evaluated by the engine's kernels, or in batches by PyTorch."""

import itertools
import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from .. import Network as EngineNetwork
from .. import Shard, Stop, self_play
from .files import load_network
from .learner import cpu_autocast
from .model import Network

Floats = NDArray[np.float32]

# The games of a young network teach little on large boards, and what it learns on small ones
# carries over. An older one needs the large boards, or it forgets them.
YOUNG_SAMPLES = 4_000_000
SMALL_BOARDS = (
    "7:6,8:12,9:14,10:8,11:26,12:6,13:14,14:2,19:0.4,"
    "5:0.5,6:1,6x7:0.5,7x8:0.5,7x9:0.3,9x10:0.5,10x11:0.5,9x12:0.3,12x13:0.3,16:0.3"
)
LARGE_BOARDS = (
    "7:0.7,8:0.8,9:2.5,10:1,7x9:0.2,9x10:0.3,10x12:0.3,11:8,12:1,13:8,14:3,15:3.5,17:2,19:1.5"
)


class Evaluator(Protocol):
    """The `evaluate` of `toluene.self_play`, for the network that it loaded last.

    It may load one while games are calling it.
    """

    def load(self, network: Network) -> None: ...

    def __call__(
        self, planes: NDArray[np.uint8], groups: NDArray[np.int16], shapes: NDArray[np.int32]
    ) -> tuple[Floats, Floats]: ...


class CpuEvaluator:
    """By PyTorch's own layers, which take one size at a time."""

    def load(self, network: Network) -> None:
        self.network = network

    @torch.inference_mode()
    def __call__(
        self, planes: NDArray[np.uint8], groups: NDArray[np.int16], shapes: NDArray[np.int32]
    ) -> tuple[Floats, Floats]:
        runs = [(len(list(same)), *shape) for shape, same in itertools.groupby(shapes.tolist())]
        parts = (torch.from_numpy(it).split([*map(math.prod, runs)]) for it in (planes, groups))
        with cpu_autocast():
            outputs = [
                self.network(some_planes.unflatten(0, run), some_groups.unflatten(0, run))
                for run, some_planes, some_groups in zip(runs, *parts, strict=True)
            ]
        win_rates = torch.cat([it.value for it in outputs]).sigmoid()
        return win_rates.numpy(), torch.cat([it.policy.flatten() for it in outputs]).numpy()


@dataclass(frozen=True)
class Games:
    # None lets the network's age decide.
    sizes: str | None
    games: int
    simulations: int
    proofs: int
    games_at_once: int
    # None for the engine's kernels.
    evaluator: Evaluator | None

    def sizes_after(self, samples: int) -> str:
        if self.sizes is not None:
            return self.sizes
        return SMALL_BOARDS if samples < YOUNG_SAMPLES else LARGE_BOARDS

    def play(self, network: Path, samples: int, seed: int, threads: int, stop: Stop) -> Shard:
        """`network` has been trained on so many `samples`."""
        if self.evaluator:
            self.evaluator.load(load_network(network)[0])
        return self.self_play(network, samples, seed, threads)(self.games, stop=stop)

    def self_play(self, network: Path, samples: int, seed: int, threads: int) -> partial[Shard]:
        """`toluene.self_play`, which still needs its number of games."""
        return partial(
            self_play,
            self.sizes_after(samples),
            network=EngineNetwork(network),
            simulations=self.simulations,
            proofs=self.proofs,
            seed=seed,
            threads=threads,
            games_at_once=self.games_at_once,
            evaluate=self.evaluator,
        )
