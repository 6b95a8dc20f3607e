"""How far the network's outputs are from their targets, in nats."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from .batches import Batch
from .model import Outputs

# The optimistic policy learns half as much from a position that beat its value by this many
# expected errors as from one that beat it by far more, and little from the usual ones.
PLEASANT_SURPRISE = 1.6
SURPRISE_SHARPNESS = 2.4
# In a decided position, a miss of less than this is no surprise.
LEAST_ERROR = 0.008


@dataclass(frozen=True)
class Objective:
    # Of policy, value, action values, outlook, optimistic policy and error.
    weights: tuple[float, float, float, float, float, float]
    # The share of a policy's loss that compares only the searched moves with each other.
    searched_share: float
    # The optimistic policy learns only from the positions that beat their value.
    needs_surprise: bool = True

    def losses(self, outputs: Outputs, batch: Batch) -> Tensor:
        miss = batch.values - outputs.value.detach().sigmoid()
        optimism = self._policy_losses(outputs.optimistic_policy, batch.optimistic_policy, batch)
        if self.needs_surprise:
            surprise = miss / (outputs.error.detach().sigmoid() + LEAST_ERROR)
            optimism = optimism * (SURPRISE_SHARPNESS * (surprise - PLEASANT_SURPRISE)).sigmoid()
        return torch.stack(
            [
                self._policy_losses(outputs.policy, batch.policy, batch).mean(),
                share_divergence(outputs.value, batch.values),
                share_divergence(outputs.action_values, batch.action_values),
                share_divergence(outputs.outlook, batch.outlook),
                optimism.mean(),
                share_divergence(outputs.error, miss.hypot(batch.errors).clamp_max(1)),
            ]
        )

    def _policy_losses(self, logits: Tensor, targets: Tensor, batch: Batch) -> Tensor:
        over_all, over_searched = (
            policy_divergences(logits, targets, moves)
            for moves in (batch.empty_cells(), batch.action_values >= 0)
        )
        return over_all.lerp(over_searched, self.searched_share)

    def total(self, losses: Tensor) -> Tensor:
        return torch.stack(
            [it * weight for it, weight in zip(losses, self.weights, strict=True)]
        ).sum()


# On a large board the searched moves hold little of the policy, and the target only flattens the
# rest. A loss over all moves then keeps the policy flat for ever.
FROM_GAMES = Objective(weights=(1.0, 3.0, 2.0, 4.0, 1.75, 1.0), searched_share=0.8)
# Most proofs solve a single move of the winner, so only the loss over all moves learns from them.
# The solver reads neither the optimistic policy nor the error.
FROM_PROOFS = Objective(weights=(1.0, 3.0, 2.0, 4.0, 0.0, 0.0), searched_share=0.0)
# A teacher's targets have no noise, so the pupil's few weights go to what the search reads.
FROM_TEACHER = Objective(
    weights=(1.0, 8.0, 2.0, 0.5, 0.2, 1.0), searched_share=0.0, needs_surprise=False
)


def policy_divergences(logits: Tensor, targets: Tensor, moves: Tensor) -> Tensor:
    """One for each position. Both policies are taken over `moves` alone."""
    targets = targets * moves
    targets = targets / targets.sum(1, keepdim=True).clamp_min(1e-9)
    log_policy = logits.masked_fill(~moves, -1e4).log_softmax(1)
    return (targets.xlogy(targets) - targets * log_policy).sum(1)


def share_divergence(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean over the targets from 0 to 1. A negative one stands for none."""
    is_known, shares = targets >= 0, targets.clamp_min(0)
    entropy = -shares.xlogy(shares) - (1 - shares).xlogy(1 - shares)
    divergences = cross_entropy(logits, shares, reduction="none") - entropy
    return (divergences * is_known).sum() / is_known.sum().clamp_min(1)
