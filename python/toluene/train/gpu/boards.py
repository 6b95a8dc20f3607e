"""A batch of boards on the device, and the kernels' launches on it."""

import math

import torch
from torch import Tensor
from triton import cdiv, next_power_of_2

from ..._native import TAPS
from . import kernels

PADDED_PLANES, PLACES = kernels.PADDED_PLANES.value, kernels.PLACES.value
SHARED = kernels.SHARED.value
# The cells in a tile, and Triton's options for it.
CONVOLUTION = {"rows": 128, "num_warps": 8, "num_stages": 4}
WEIGHT_GRADIENTS = {"rows": 64, "num_warps": 4, "num_stages": 4}
MAX_TILE = 128
# The programs that share the cells for one tap's gradients. An H100 runs 264 at once.
SHARES = 36


def tile(channels: int) -> int:
    return min(int(next_power_of_2(channels)), MAX_TILE)


class Boards:
    """The tensors may have spare room, so that one CUDA graph serves batches of any length.

    Activations are halves, by cell and channel.
    """

    def __init__(self, planes: Tensor, groups: Tensor, starts: Tensor, widths: Tensor) -> None:
        self.groups, self.starts, self.cell_count = groups, starts, starts[-1:]
        self.count, self.room = len(widths), len(planes)
        self.links = starts.new_empty(self.room)
        self.inputs = self._halves(PADDED_PLANES)
        self.scratch = starts.new_empty(self.count, PLACES, SHARED)
        kernels.lay_out[self.count,](starts, widths, planes, self.links, self.inputs, num_warps=8)

    @classmethod
    def of_one_size(cls, planes: Tensor, groups: Tensor) -> "Boards":
        count, height, width, _ = planes.shape
        starts = torch.arange(count + 1, dtype=torch.int32, device=planes.device) * (height * width)
        return cls(planes.flatten(0, 2), groups, starts, starts.new_full([count], width))

    def _halves(self, channels: int) -> Tensor:
        return self.starts.new_empty(self.room, channels, dtype=torch.half)

    def convolve(
        self,
        inputs: Tensor,
        weights: Tensor,
        biases: Tensor | None,
        residual: Tensor | None = None,
        gate: Tensor | None = None,
    ) -> Tensor:
        """`biases` go by channel, or by board and channel. With a `gate`, it runs backwards."""
        input_channels, channels = inputs.shape[1], len(weights)
        outputs = self._halves(channels)
        grid = cdiv(self.room, CONVOLUTION["rows"]), cdiv(channels, MAX_TILE)
        kernels.convolve[grid](
            *(self.cell_count, self.links, inputs, weights, outputs, biases, gate, residual),
            bias_stride=0 if biases is None or biases.ndim == 1 else biases.stride(0),
            backwards=gate is not None,
            input_channels=input_channels,
            output_channels=channels,
            columns=tile(channels),
            depth=math.gcd(input_channels, 64),
            **CONVOLUTION,
        )
        return outputs

    def add_weight_gradients(
        self, inputs: Tensor, by_output: Tensor, by_weight: Tensor, scale: float
    ) -> None:
        input_channels, channels = inputs.shape[1], len(by_weight)
        tiles = cdiv(input_channels, MAX_TILE) * cdiv(channels, MAX_TILE)
        shares = min(SHARES, cdiv(self.room, WEIGHT_GRADIENTS["rows"]))
        kernels.add_weight_gradients[TAPS, shares, tiles](
            *(self.cell_count, self.links, inputs, by_output, by_weight, scale),
            input_channels=input_channels,
            used_channels=by_weight.shape[1] // TAPS,
            output_channels=channels,
            input_tile=tile(input_channels),
            output_tile=tile(channels),
            **WEIGHT_GRADIENTS,
        )

    def share_maxima(
        self, hidden: Tensor, kind: int, is_source: Tensor | None, backwards: bool = False
    ) -> None:
        scratch = self.scratch.view(torch.float32) if backwards else self.scratch
        kernels.share_maxima[self.count,](
            *(self.starts, self.groups, hidden, scratch, is_source),
            kind=kind,
            channels=hidden.shape[1],
            backwards=backwards,
            num_warps=16,
        )

    def pool(self, hidden: Tensor, sources: Tensor | None = None) -> Tensor:
        channels = hidden.shape[1]
        pooled = hidden.new_empty(self.count, 2 * channels, dtype=torch.float32)
        kernels.pool_board[self.count,](
            *(self.starts, hidden, pooled, sources),
            channels=channels,
            rows=64,
            columns=next_power_of_2(channels),
            num_warps=8,
        )
        return pooled
