"""Gradient steps, and the running average of the weights that is exported."""

import copy
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from .batches import BATCH_SIZE, Batch
from .calibration import calibrate
from .files import save_network
from .losses import FROM_GAMES
from .model import Network
from .optimizer import Optimizer
from .pairing import find_orders, reordered

RATE = 0.01
# The rate falls with the square root of the samples seen, counted in these.
DECAY_SAMPLES = 400_000
WARM_UP_STEPS = 30
# The average reaches back over this share of the steps so far, and at most these steps.
AVERAGE_SHARE = 0.15
MAX_AVERAGE_STEPS = 1500
# Several batches make a step, so that a step mixes board sizes.
BATCHES_PER_STEP = 4
# Enough to meet every common board size.
CALIBRATION_BATCHES = 40
PAIRING_BATCHES = 8


def cpu_autocast() -> torch.autocast:
    """Computes in bfloat16 if the processor is fast at it."""
    is_fast = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, is_fast)


class Learner:
    """On the processor. `learner_for` gives the one that suits a device."""

    batch_size = BATCH_SIZE
    objective = FROM_GAMES

    def __init__(self, network: Network, samples: int, device: torch.device) -> None:
        self.network = network.to(device)
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        self.samples = samples
        self.steps = 0
        # Those since the optimiser was made, which a checkpoint does not keep.
        self.fresh_steps = 0
        self.device = device
        self.exported = copy.deepcopy(self.average)
        self.optimizer = Optimizer(self.network)

    def usual_rate(self) -> float:
        """A larger batch has less noise, and allows a larger step."""
        return RATE * math.sqrt(self.batch_size / BATCH_SIZE / (1 + self.samples / DECAY_SAMPLES))

    def continue_average(self) -> None:
        """Takes the weights for the average of all their training, as exported ones are.

        An average that began anew would soon be as noisy as the last few steps, and play worse.
        """
        self.steps = self.samples // (self.batch_size * BATCHES_PER_STEP)

    def step(self, batches: Sequence[Batch], rate: float) -> Tensor:
        """One step on the batches together. Returns their losses before it."""
        losses = self._add_gradients(batches)
        self.samples += sum(len(batch.values) for batch in batches)
        self.steps += 1
        self.fresh_steps += 1
        self._descend(rate * min(self.fresh_steps / WARM_UP_STEPS, 1))
        share = 1 / min(1 + AVERAGE_SHARE * self.steps, MAX_AVERAGE_STEPS)
        with torch.no_grad():
            torch._foreach_lerp_([*self.average.parameters()], [*self.network.parameters()], share)
        return losses

    def _add_gradients(self, batches: Sequence[Batch]) -> Tensor:
        """Their size does not matter, since the optimiser takes only their direction."""
        by_batch = []
        for batch in batches:
            with cpu_autocast():
                outputs = self.network(batch.planes, batch.groups)
            losses = self.objective.losses(outputs, batch)
            self.objective.total(losses).backward()
            by_batch.append(losses.detach())
        self.optimizer.observe()
        return torch.stack(by_batch).mean(0)

    def _descend(self, rate: float) -> None:
        self.optimizer.step(rate)

    def prepare_export(self, batches: Sequence[Batch]) -> None:
        """Fits the average to the engine's integers and kernels, by some recent batches."""
        batches = [batch.first(BATCH_SIZE).to(self.device) for batch in batches]
        # Rounding the average itself would undo what it moved by since the last export.
        fitted = copy.deepcopy(self.average)
        calibrate(fitted, batches)
        self.exported = reordered(fitted, find_orders(fitted, batches[-PAIRING_BATCHES:]))

    def export(self, path: Path) -> None:
        save_network(self.exported, self.samples, path)

    def has_diverged(self) -> bool:
        return not all(weight.half().isfinite().all() for weight in self.average.parameters())

    def state(self) -> dict[str, Any]:
        return {
            "shape": self.network.shape,
            "network": self.network.state_dict(),
            "average": self.average.state_dict(),
            "samples": self.samples,
            "steps": self.steps,
            "exported": self.exported.state_dict(),
        }

    @staticmethod
    def from_state(state: dict[str, Any], device: torch.device) -> "Learner":
        learner = learner_for(Network(*state["shape"]), state["samples"], device)
        learner.steps = state["steps"]
        learner.network.load(state["network"])
        learner.average.load(state["average"])
        # In the checkpoints of 0.1.0, the average is the one that was exported.
        learner.exported.load(state.get("exported", state["average"]))
        return learner


def learner_for(network: Network, samples: int, device: torch.device) -> Learner:
    if device.type == "cpu":
        return Learner(network, samples, device)
    from .gpu.learner import GpuLearner

    return GpuLearner(network, samples, device)
