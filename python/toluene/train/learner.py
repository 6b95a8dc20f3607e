"""Gradient steps, and the running average of the weights that is exported."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .batches import Batch
from .losses import LOSS_WEIGHTS, losses
from .model import Network
from .optimizer import Optimizer

RATE = 0.01
# The rate falls with the square root of the samples seen, counted in these.
DECAY_SAMPLES = 400_000
WARM_UP_STEPS = 30
# The average reaches back over this share of the steps so far, and at most these steps.
AVERAGE_SHARE = 0.15
MAX_AVERAGE_STEPS = 1500


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Learner:
    def __init__(self, network: Network, samples: int, device: torch.device) -> None:
        self.network = network.to(device)
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        self.samples = samples
        self.steps = 0
        self.device = device
        # The order in which the average's channels are exported.
        self.orders: list[list[int]] = []
        self.optimizer = Optimizer(self.network)

    def step(self, batches: Sequence[Batch], rate_factor: float) -> Tensor:
        """One step on the batches together. Returns their losses before it."""
        total = torch.zeros(len(LOSS_WEIGHTS), device=self.device)
        for batch in batches:
            with torch.autocast(self.device.type, torch.bfloat16, has_fast_bfloat16(self.device)):
                outputs = self.network(batch.planes, batch.groups)
            parts = losses(outputs, batch) / len(batches)
            (parts @ parts.new_tensor(LOSS_WEIGHTS)).backward()
            total += parts.detach()
            self.samples += len(batch.values)
        self.steps += 1
        rate = RATE * rate_factor / (1 + self.samples / DECAY_SAMPLES) ** 0.5
        self.optimizer.step(rate * min(self.steps / WARM_UP_STEPS, 1))
        share = 1 / min(1 + AVERAGE_SHARE * self.steps, MAX_AVERAGE_STEPS)
        for mean, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(weight.detach(), share)
        return total

    def state(self) -> dict[str, Any]:
        return {
            "shape": self.network.shape,
            "network": self.network.state_dict(),
            "average": self.average.state_dict(),
            "samples": self.samples,
            "steps": self.steps,
            "orders": self.orders,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], device: torch.device) -> "Learner":
        learner = cls(Network(*state["shape"]), state["samples"], device)
        learner.steps, learner.orders = state["steps"], state.get("orders", [])
        learner.network.load(state["network"])
        learner.average.load(state["average"])
        return learner
