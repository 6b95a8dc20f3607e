"""What the optimiser promises: steps of one size in a layer's outputs."""

import pytest
import torch

from toluene.train.convolution import HexConvolution
from toluene.train.optimizer import LayerOptimizer, sampled_inputs


def test_the_sampled_inputs_are_those_of_the_convolution():
    torch.manual_seed(1)
    layer, cells = HexConvolution(3, 8), torch.randn(2, 4, 5, 3)
    outputs = sampled_inputs(layer, cells) @ layer.weight.T + layer.bias
    distances = (outputs[:, None] - layer(cells).flatten(0, 2)).abs().amax(2)
    assert distances.amin(1).max() < 1e-5


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (30, 0), (0.1, 0), (1, 50)])
def test_a_step_moves_the_outputs_by_the_rate_whatever_the_inputs(scale, offset):
    torch.manual_seed(1)
    layer, inputs = torch.nn.Linear(32, 8), offset + scale * torch.randn(256, 32)
    torch.nn.init.zeros_(layer.weight)
    optimizer, targets = LayerOptimizer([layer], 1), torch.randn(256, 8)
    before = layer(inputs)
    loss = (before - targets).square().mean()
    loss.backward()
    optimizer.observe()
    optimizer.step(rate=0.01)
    after = layer(inputs)
    assert 0.005 < (after - before).square().mean().sqrt() < 0.012
    assert (after - targets).square().mean() < loss
