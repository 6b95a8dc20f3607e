"""Training batches as tensors. The engine makes them, with the very inputs that it plays by."""

import itertools
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import torch
from torch import Tensor

from .. import Batches, Shard
from .model import EMPTY_PLANE

BATCH_SIZE = 64


class Batch(NamedTuple):
    """Positions of one size, and their targets."""

    planes: Tensor
    groups: Tensor
    values: Tensor
    policy: Tensor
    action_values: Tensor
    outlook: Tensor
    # Only a teacher has an optimistic policy apart from its plain one, and errors other than 0.
    optimistic_policy: Tensor
    errors: Tensor

    def empty_cells(self) -> Tensor:
        return self.planes[..., EMPTY_PLANE].flatten(1) > 0

    def first(self, count: int) -> "Batch":
        return Batch(*(tensor[:count] for tensor in self))

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device, non_blocking=True) for tensor in self))


def draw_batches(
    shards: Sequence[Shard],
    seed: int,
    device: torch.device,
    size: int = BATCH_SIZE,
    threads: int = 1,
) -> Iterator[Batch]:
    """It never ends. The batches are in the processor's memory, ready to go to `device`."""

    def draw(source: Batches) -> Batch:
        tensors = map(torch.from_numpy, itertools.chain(*source.draw(size)))
        planes, groups, values, policy, action_values, outlook = (
            it.pin_memory() if device.type == "cuda" else it for it in tensors
        )
        return Batch(planes, groups, values, policy, action_values, outlook, policy, 0 * values)

    with ThreadPoolExecutor(threads) as executor:
        first = Batches(shards, seed)
        sources = [first, *(first.fork() for _ in range(threads - 1))]
        coming = deque((source, executor.submit(draw, source)) for source in sources)
        while True:
            source, drawing = coming.popleft()
            batch = drawing.result()
            coming.append((source, executor.submit(draw, source)))
            yield batch
