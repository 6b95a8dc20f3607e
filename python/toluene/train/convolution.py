"""The network's convolution, by PyTorch or by the package's sparse kernel."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .._native import LANES, TAPS, convolve, convolve_backwards


class HexConvolution(nn.Module):
    """A rectifier, and then a convolution over each cell and its six neighbours."""

    # What the engine's largest integer activation stands for, by input channel.
    range: Tensor
    may_be_sparse = True

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.kaiming_normal_(torch.empty(outputs, TAPS * inputs)))
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.register_buffer("range", torch.ones(inputs))

    def forward(self, cells: Tensor) -> Tensor:
        """Takes and gives [batch, row, column, channel]."""
        # A GPU is faster without skipping zeros, and so is a CPU that computes in bfloat16.
        is_sparse = self.may_be_sparse and cells.is_cpu and not torch.is_autocast_enabled("cpu")
        return self.sparse(cells) if is_sparse else self.dense(cells)

    def dense(self, cells: Tensor) -> Tensor:
        inputs = cells.shape[-1]
        taps = functional.pad(self.weight, (inputs, inputs))
        kernel = taps.view(-1, 3, 3, inputs).permute(0, 3, 1, 2)
        outputs = functional.conv2d(cells.relu().permute(0, 3, 1, 2), kernel, self.bias, padding=1)
        return outputs.permute(0, 2, 3, 1)

    def sparse(self, cells: Tensor) -> Tensor:
        rows = self.weight.view(-1, LANES, TAPS, cells.shape[-1]).transpose(1, 3).contiguous()
        outputs: Tensor = SparseConvolution.apply(cells.contiguous(), rows, self.bias)
        return outputs


class SparseConvolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, cells: Tensor, rows: Tensor, bias: Tensor) -> Tensor:  # noqa: ANN401
        context.save_for_backward(cells, rows)
        outputs = cells.new_empty(*cells.shape[:-1], len(bias))
        inputs, weights, biases = (it.detach().numpy() for it in (cells, rows, bias))
        convolve(inputs, weights, biases, outputs.numpy(), torch.get_num_threads())
        return outputs

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, ...]:  # noqa: ANN401
        cells, rows = context.saved_tensors
        by_output, by_cell = gradients[0].contiguous(), torch.zeros_like(cells)
        inputs, weights, outputs = (it.detach().numpy() for it in (cells, rows, by_output))
        shares = convolve_backwards(
            inputs, weights, outputs, by_cell.numpy(), torch.get_num_threads()
        )
        by_row = torch.from_numpy(shares).view(-1, *rows.shape).sum(0)
        return by_cell, by_row, by_output.sum((0, 1, 2))
