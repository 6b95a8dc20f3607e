"""A round's games. Their leaves are evaluated by the engine's kernels, or in batches by PyTorch."""

import itertools
import math
from dataclasses import dataclass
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


class Evaluator(Protocol):
    """The `evaluate` of `toluene.self_play`, for the network that it loaded last."""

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
    sizes: str
    games: int
    simulations: int
    value_horizon: float | None
    proofs: int
    games_at_once: int
    # None for the engine's kernels.
    evaluator: Evaluator | None

    def play(self, network: Path, seed: int, threads: int, stop: Stop) -> Shard:
        if self.evaluator:
            self.evaluator.load(load_network(network)[0])
        return self_play(
            self.sizes,
            self.games,
            network=EngineNetwork(network),
            simulations=self.simulations,
            value_horizon=self.value_horizon,
            proofs=self.proofs,
            seed=seed,
            threads=threads,
            games_at_once=self.games_at_once,
            evaluate=self.evaluator,
            stop=stop,
        )
