"""The stem and the blocks of `model.Network` by our kernels, forwards and backwards.

PyTorch's own layers would pass over the activations some ten times in each block, and wait for the
processor to find the groups.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..._native import TAPS
from ..convolution import HexConvolution
from ..model import MAX_INPUT, PLANES, Block, Network
from .boards import PADDED_PLANES, SHARED, Boards

# Gradients are so much larger on their way, since halves would lose the small ones.
GRADIENT_SCALE = 4096.0


class Trace(NamedTuple):
    """What a block's gradients need from the way forwards."""

    trunk: Tensor
    hidden: Tensor
    is_source: Tensor
    pooled: Tensor | None
    sources: Tensor


def gradient(parameter: Tensor) -> Tensor:
    if parameter.grad is None:
        parameter.grad = torch.zeros_like(parameter)
    return parameter.grad


class FusedTrunk:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.blocks = [block for block in network.blocks if isinstance(block, Block)]
        layers = [layer for block in self.blocks for layer in (block.first, block.second)]
        self.halves = {layer: layer.weight.detach().half() for layer in layers}
        self.stem = self._stem_weights().half()

    def _stem_weights(self) -> Tensor:
        taps = self.network.stem.weight.detach().view(-1, TAPS, PLANES) / MAX_INPUT
        return functional.pad(taps, (0, PADDED_PLANES - PLANES))

    @torch.no_grad()
    def refresh(self) -> None:
        """Takes the network's present weights."""
        self.stem.copy_(self._stem_weights())
        torch._foreach_copy_([*self.halves.values()], [layer.weight for layer in self.halves])

    @torch.no_grad()
    def forward(self, boards: Boards, traces: list[Trace] | None = None) -> Tensor:
        """Fills `traces` for `backward`, if there is such a list."""
        trunk = boards.convolve(boards.inputs, self.stem, self.network.stem.bias)
        for index, block in enumerate(self.blocks):
            is_source = sources = pooled = None
            if traces is not None:
                is_source = trunk.new_empty(boards.room, SHARED, dtype=torch.int8)
                sources = trunk.new_empty(boards.count, trunk.shape[1], dtype=torch.int64)
            hidden = boards.convolve(trunk, self.halves[block.first], block.first.bias)
            boards.share_maxima(hidden, index % 2, is_source)
            biases: Tensor = block.second.bias
            if block.pool is not None:
                pooled = boards.pool(hidden, sources)
                biases = biases + functional.linear(pooled, block.pool.weight, block.pool.bias)
            if traces is not None and is_source is not None and sources is not None:
                traces.append(Trace(trunk, hidden, is_source, pooled, sources))
            trunk = boards.convolve(hidden, self.halves[block.second], biases, trunk)
        return trunk

    @torch.no_grad()
    def backward(self, boards: Boards, traces: list[Trace], by_output: Tensor) -> None:
        """Adds to the parameters' gradients. The boards must be of one size."""
        by_trunk = (by_output * GRADIENT_SCALE).half()
        for index, (block, trace) in reversed([*enumerate(zip(self.blocks, traces, strict=True))]):
            by_bias = self._add_gradients(boards, block.second, trace.hidden, by_trunk)
            weights = self.halves[block.second]
            if block.pool is None or trace.pooled is None:
                by_hidden = boards.convolve(by_trunk, weights, None, gate=trace.hidden)
            else:
                gradient(block.pool.weight).addmm_(
                    by_bias.T, trace.pooled, alpha=1 / GRADIENT_SCALE
                )
                gradient(block.pool.bias).add_(by_bias.sum(0), alpha=1 / GRADIENT_SCALE)
                by_pooled = by_bias @ block.pool.weight * (trace.pooled > 0)
                by_mean, by_maximum = by_pooled.chunk(2, 1)
                by_mean = by_mean * (boards.count / boards.room)
                by_hidden = boards.convolve(by_trunk, weights, by_mean, gate=trace.hidden)
                by_board = by_hidden.unflatten(0, (boards.count, -1))
                by_board.scatter_add_(1, trace.sources[:, None], by_maximum[:, None].half())
            boards.share_maxima(by_hidden, index % 2, trace.is_source, backwards=True)
            self._add_gradients(boards, block.first, trace.trunk, by_hidden)
            weights = self.halves[block.first]
            by_trunk = boards.convolve(by_hidden, weights, None, by_trunk, gate=trace.trunk)
        self._add_gradients(boards, self.network.stem, boards.inputs, by_trunk, 1 / MAX_INPUT)

    def _add_gradients(
        self,
        boards: Boards,
        layer: HexConvolution,
        inputs: Tensor,
        by_output: Tensor,
        unit: float = 1,
    ) -> Tensor:
        """`unit` is what an input of 1 stands for. Returns the gradients' sums by board."""
        scale = unit / GRADIENT_SCALE
        boards.add_weight_gradients(inputs, by_output, gradient(layer.weight), scale)
        by_board: Tensor = by_output.unflatten(0, (boards.count, -1)).sum(1, dtype=torch.float32)
        gradient(layer.bias).add_(by_board.sum(0), alpha=1 / GRADIENT_SCALE)
        return by_board
