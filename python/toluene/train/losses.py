"""How far the network's outputs are from their targets, in nats."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from .batches import Batch
from .model import Outputs


@dataclass(frozen=True)
class Objective:
    # Of policy, value, action values and outlook.
    weights: tuple[float, float, float, float]
    # The share of the policy's loss that compares only the searched moves with each other.
    searched_share: float

    def losses(self, outputs: Outputs, batch: Batch) -> Tensor:
        over_all, over_searched = (
            policy_divergence(outputs.policy, batch.policy, moves)
            for moves in (batch.empty_cells(), batch.action_values >= 0)
        )
        return torch.stack(
            [
                over_all.lerp(over_searched, self.searched_share),
                share_divergence(outputs.value, batch.values),
                share_divergence(outputs.action_values, batch.action_values),
                share_divergence(outputs.outlook, batch.outlook),
            ]
        )

    def total(self, losses: Tensor) -> Tensor:
        return torch.stack(
            [it * weight for it, weight in zip(losses, self.weights, strict=True)]
        ).sum()


# On a large board the searched moves hold little of the policy, and the target only flattens the
# rest. A loss over all moves then keeps the policy flat for ever.
FROM_GAMES = Objective(weights=(1.0, 3.0, 2.0, 4.0), searched_share=0.8)
# Most proofs solve a single move of the winner, so only the loss over all moves learns from them.
FROM_PROOFS = Objective(weights=FROM_GAMES.weights, searched_share=0.0)
# A teacher's targets have no noise, so the pupil's few weights go to what the search reads.
FROM_TEACHER = Objective(weights=(1.0, 8.0, 2.0, 0.5), searched_share=0.0)


def policy_divergence(logits: Tensor, targets: Tensor, moves: Tensor) -> Tensor:
    """Both policies are taken over `moves` alone."""
    targets = targets * moves
    targets = targets / targets.sum(1, keepdim=True).clamp_min(1e-9)
    log_policy = logits.masked_fill(~moves, -1e4).log_softmax(1)
    return (targets.xlogy(targets) - targets * log_policy).sum(1).mean()


def share_divergence(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean over the targets from 0 to 1. A negative one stands for none."""
    is_known, shares = targets >= 0, targets.clamp_min(0)
    entropy = -shares.xlogy(shares) - (1 - shares).xlogy(1 - shares)
    divergences = cross_entropy(logits, shares, reduction="none") - entropy
    return (divergences * is_known).sum() / is_known.sum().clamp_min(1)
