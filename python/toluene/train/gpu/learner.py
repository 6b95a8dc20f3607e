"""Gradient steps on a GPU."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from ..batches import Batch
from ..learner import Learner
from ..losses import Objective
from ..model import Network, Outputs
from .boards import Boards
from .graphs import Graphed
from .trunk import FusedTrunk, Trace, gradient

# The optimiser sees the layers' inputs only when PyTorch's own layers run, so they run on a few
# positions at each of the first steps, and then now and again.
FIRST_STEPS, OBSERVING_EVERY, OBSERVED_POSITIONS = 20, 32, 32


def add_gradients(fused: FusedTrunk, objective: Objective, batch: Batch) -> Tensor:
    """Returns the losses."""
    boards, traces = Boards.of_one_size(batch.planes, batch.groups), list[Trace]()
    trunk = fused.forward(boards, traces).float().requires_grad_()
    outputs = fused.network.heads(trunk.unflatten(0, batch.planes.shape[:3]))
    losses = objective.losses(outputs, batch)
    objective.total(losses).backward()
    assert trunk.grad is not None
    fused.backward(boards, traces, trunk.grad)
    return losses.detach()


@torch.no_grad()
def outputs_of(fused: FusedTrunk, planes: Tensor, groups: Tensor) -> Outputs:
    trunk = fused.forward(Boards.of_one_size(planes, groups))
    return fused.network.heads(trunk.unflatten(0, planes.shape[:3]))


def graphed_forward(network: Network) -> Graphed[Outputs]:
    """For a network whose weights stay as they are."""
    return Graphed(partial(outputs_of, FusedTrunk(network)))


class GpuLearner(Learner):
    batch_size = 256

    def __init__(self, network: Network, samples: int, device: torch.device) -> None:
        super().__init__(network, samples, device)
        torch.set_float32_matmul_precision("high")
        # The graphs add to these very tensors.
        for parameter in self.network.parameters():
            gradient(parameter)
        fused = self.fused = FusedTrunk(self.network)
        self._gradients = Graphed(lambda *it: add_gradients(fused, self.objective, Batch(*it)))
        self._descent = Graphed(self.optimizer.step)
        self._last_step = torch.cuda.Event(blocking=True)

    def _add_gradients(self, batches: Sequence[Batch]) -> Tensor:
        self.fused.refresh()
        losses = torch.stack([self._gradients(*batch).clone() for batch in batches]).mean(0)
        if self.fresh_steps < FIRST_STEPS or self.steps % OBSERVING_EVERY == 0:
            few = batches[0].first(OBSERVED_POSITIONS).to(self.device)
            with torch.no_grad():
                self.network(few.planes, few.groups)
            self.optimizer.observe()
        return losses

    def _descend(self, rate: float) -> None:
        self._descent(torch.full([], rate, device=self.device))
        # The processor stays only one step ahead, so that training can end with the games.
        self._last_step.synchronize()
        self._last_step.record()
