"""A round's games. Their leaves are evaluated by the engine's kernels, or in batches by PyTorch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from .. import Network, Shard, Stop, self_play
from .files import load_network
from .learner import has_fast_bfloat16


class TorchEvaluator:
    """The `evaluate` of `toluene.self_play`, for the network in a file."""

    def __init__(self, network: Path, device: torch.device) -> None:
        self.network = load_network(network)[0].to(device)
        self.device = device

    @torch.inference_mode()
    def __call__(
        self, planes: NDArray[np.uint8], groups: NDArray[np.int16]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        inputs = (torch.from_numpy(array).to(self.device) for array in (planes, groups))
        with torch.autocast(self.device.type, torch.bfloat16, has_fast_bfloat16(self.device)):
            outputs = self.network(*inputs)
        return outputs.value.sigmoid().cpu().numpy(), outputs.policy.cpu().numpy()


@dataclass(frozen=True)
class Games:
    sizes: str
    games: int
    simulations: int
    proofs: int
    games_at_once: int
    # Where PyTorch evaluates the leaves, or None for the engine's kernels.
    device: torch.device | None

    def play(self, network: Path, seed: int, threads: int, stop: Stop) -> Shard:
        return self_play(
            self.sizes,
            self.games,
            network=Network(network),
            simulations=self.simulations,
            proofs=self.proofs,
            seed=seed,
            threads=threads,
            games_at_once=self.games_at_once,
            evaluate=None if self.device is None else TorchEvaluator(network, self.device),
            stop=stop,
        )
