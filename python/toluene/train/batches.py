"""Training batches as tensors. The engine makes them, with the very inputs that it plays by."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .. import Batches, Shard

BATCH_SIZE = 64


class Batch(NamedTuple):
    """Positions of one size, and their targets."""

    planes: Tensor
    groups: Tensor
    values: Tensor
    policy: Tensor
    action_values: Tensor
    outlook: Tensor


def draw_batches(shards: Sequence[Shard], seed: int, device: torch.device) -> Iterator[Batch]:
    """It never ends."""
    source = Batches(shards, seed)
    while True:
        inputs, targets = source.draw(BATCH_SIZE)
        yield Batch(*(torch.from_numpy(array).to(device) for array in (*inputs, *targets)))
