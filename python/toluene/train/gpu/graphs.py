"""CUDA graphs. The network's kernels are so short that Python could not launch them fast enough."""

from collections.abc import Callable
from typing import Generic, TypeVar

import torch
from torch import Size, Tensor

Result = TypeVar("Result")


def record(
    work: Callable[[], Result],
    stream: torch.cuda.Stream,
    sharer: torch.cuda.CUDAGraph | None = None,
) -> tuple[torch.cuda.CUDAGraph, Result]:
    """Does not run `work`, which must have run on `stream` before. Each replay fills the result.

    The graph shares its memory with `sharer`, so the two must never run at once.
    """
    graph, pool = torch.cuda.CUDAGraph(), sharer.pool() if sharer else None
    # Other threads go on using the GPU meanwhile.
    with torch.cuda.graph(graph, pool, stream=stream, capture_error_mode="thread_local"):
        return graph, work()


class Graphed(Generic[Result]):
    """A function of tensors, with a graph for each shape of the first. A call may overwrite the
    result of the last."""

    def __init__(self, work: Callable[..., Result]) -> None:
        self.work = work
        # Each kernel here waits for the one before, so it goes ahead of the games' many.
        self.stream = torch.cuda.Stream(priority=-1)
        self.graphs: dict[Size, tuple[list[Tensor], torch.cuda.CUDAGraph, Result]] = {}

    def __call__(self, *tensors: Tensor) -> Result:
        caller = torch.cuda.current_stream()
        self.stream.wait_stream(caller)
        with torch.cuda.stream(self.stream):
            if (shape := tensors[0].shape) in self.graphs:
                inputs, graph, result = self.graphs[shape]
                for place, tensor in zip(inputs, tensors, strict=True):
                    place.copy_(tensor, non_blocking=True)
                graph.replay()
            else:
                inputs = [tensor.to("cuda", copy=True) for tensor in tensors]
                result = self.work(*inputs)
                earlier = next((graph for _, graph, _ in self.graphs.values()), None)
                recorded = record(lambda: self.work(*inputs), self.stream, earlier)
                self.graphs[shape] = inputs, *recorded
        caller.wait_stream(self.stream)
        return result
