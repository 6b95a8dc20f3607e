"""The leaves of self-play on a GPU."""

from queue import SimpleQueue

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ... import Network as EngineNetwork
from ..model import PLANES, Network
from .boards import Boards
from .graphs import record
from .trunk import FusedTrunk

Floats = NDArray[np.float32]


@torch.no_grad()
def evaluate(fused: FusedTrunk, boards: Boards) -> tuple[Tensor, Tensor]:
    """The win rates by board, and the logits by cell."""
    network, trunk = fused.network, fused.forward(boards)
    values = network.value(network.value_hidden(boards.pool(trunk)).relu())
    return values[:, 0].sigmoid(), (trunk.relu() @ network.policy.weight[0].half()).float()


class Lane:
    """A stream with its own buffers and graph, so that the threads' batches run side by side."""

    def __init__(self, fused: FusedTrunk, positions: int) -> None:
        cells = positions * EngineNetwork.MAX_SIDE**2
        inputs = [
            torch.zeros(cells, PLANES, dtype=torch.uint8, pin_memory=True),
            torch.zeros(cells, 2, dtype=torch.int16, pin_memory=True),
            torch.zeros(positions + 1, dtype=torch.int32, pin_memory=True),
            torch.zeros(positions, dtype=torch.int32, pin_memory=True),
        ]
        outputs = [torch.zeros(length, pin_memory=True) for length in (positions, cells)]
        self.planes, self.groups, self.starts, self.widths = (it.numpy() for it in inputs)
        self.win_rates, self.logits = (it.numpy() for it in outputs)

        def work() -> None:
            boards = Boards(*(tensor.to("cuda", non_blocking=True) for tensor in inputs))
            for place, found in zip(outputs, evaluate(fused, boards), strict=True):
                place.copy_(found, non_blocking=True)

        # A thread that waits must sleep, because another needs its core.
        self.stream, self.done = torch.cuda.Stream(), torch.cuda.Event(blocking=True)
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            work()
        self.graph, _ = record(work, self.stream)

    def evaluate(
        self, planes: NDArray[np.uint8], groups: NDArray[np.int16], shapes: NDArray[np.int32]
    ) -> tuple[Floats, Floats]:
        count, cells = len(shapes), len(planes)
        self.planes[:cells], self.groups[:cells], self.widths[:count] = planes, groups, shapes[:, 1]
        self.starts[1 : count + 1] = (shapes[:, 0] * shapes[:, 1]).cumsum()
        self.starts[count:] = cells
        torch.cuda.set_stream(self.stream)
        self.graph.replay()
        self.done.record(self.stream)
        self.done.synchronize()
        return self.win_rates[:count].copy(), self.logits[:cells].copy()


class GpuEvaluator:
    """The `evaluate` of `toluene.self_play`, for so many `threads` with so many games each."""

    def __init__(self, shape: tuple[int, int], threads: int, games: int) -> None:
        self.fused = FusedTrunk(Network(*shape).cuda())
        self.lane_count = threads
        self.free: SimpleQueue[Lane] = SimpleQueue()
        for _ in range(threads):
            self.free.put(Lane(self.fused, games))

    def load(self, network: Network) -> None:
        weights = {name: tensor.cuda() for name, tensor in network.state_dict().items()}
        # A batch that met parts of two networks would be nonsense, so it holds every lane.
        lanes = [self.free.get() for _ in range(self.lane_count)]
        try:
            self.fused.network.load(weights)
            self.fused.refresh()
            torch.cuda.current_stream().synchronize()
        finally:
            for lane in lanes:
                self.free.put(lane)

    def __call__(
        self, planes: NDArray[np.uint8], groups: NDArray[np.int16], shapes: NDArray[np.int32]
    ) -> tuple[Floats, Floats]:
        lane = self.free.get()
        try:
            return lane.evaluate(planes, groups, shapes)
        finally:
            self.free.put(lane)
