"""How far the network's outputs are from their targets, in nats."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from .batches import Batch
from .model import EMPTY_PLANE, Outputs

# Of policy, value, action values and outlook.
LOSS_WEIGHTS = (1.0, 3.0, 2.0, 4.0)
# The share of the policy's loss that compares only the searched moves with each other. On a large
# board those hold little of the policy, and the target only flattens the rest. A loss over all
# moves then keeps the policy flat for ever.
SEARCHED_SHARE = 0.8


def losses(outputs: Outputs, batch: Batch) -> Tensor:
    empty, searched = batch.planes[..., EMPTY_PLANE].flatten(1) > 0, batch.action_values >= 0
    over_all, over_searched = (
        policy_divergence(outputs.policy, batch.policy, moves) for moves in (empty, searched)
    )
    return torch.stack(
        [
            over_all.lerp(over_searched, SEARCHED_SHARE),
            share_divergence(outputs.value, batch.values),
            share_divergence(outputs.action_values, batch.action_values),
            share_divergence(outputs.outlook, batch.outlook),
        ]
    )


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
