"""Muon (Jordan et al., 2024) on whitened inputs.

Plain Muon takes steps of one size in the weights. Inputs after a ReLU are large, correlated and far
from zero, so such a step can push a channel below zero for good. Here it has one size in the
layer's outputs instead.
"""

import torch
from torch import Tensor, nn
from torch.linalg import solve_triangular
from torch.nn import functional

from .convolution import HexConvolution
from .model import Network

MOMENTUM = 0.9
WEIGHT_DECAY = 0.01
# This many times the inputs' mean variance is added to each, so that rare ones take no huge steps.
DAMPING = 1.0
# The inputs' second moments come from so many cells a step, and reach back over so many steps.
SAMPLED_CELLS = 256
MOMENT_STEPS = 40
# A step in a last layer moves the logits directly, so it is smaller.
LAST_LAYER_SHARE = 0.3
# The outlook's layer may start from nothing, beside a network that is trained and learns slowly.
OUTLOOK_SHARE = 20.0


def orthogonalised(matrix: Tensor) -> Tensor:
    """Brings the singular values near 1, by Newton-Schulz iterations."""
    matrix = matrix / matrix.norm().clamp_min(1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


def sampled_inputs(layer: HexConvolution | nn.Linear, inputs: Tensor) -> Tensor:
    """Some of the vectors that the layer multiplied by its weights."""
    if isinstance(layer, nn.Linear):
        vectors = inputs.flatten(0, -2)
        return vectors[torch.randperm(len(vectors))[:SAMPLED_CELLS]]
    board, row, column = (torch.randint(end, (SAMPLED_CELLS, 1)) for end in inputs.shape[:3])
    taps = torch.arange(1, 8)
    padded = functional.pad(inputs, (0, 0, 1, 1, 1, 1))
    return padded[board, row + taps // 3, column + taps % 3].flatten(1).relu()


def input_moments(layer: HexConvolution | nn.Linear, inputs: Tensor) -> Tensor:
    """The second moments of some of those vectors, each with a 1 appended for the bias."""
    vectors = functional.pad(sampled_inputs(layer, inputs).float(), (0, 1), value=1)
    return vectors.T @ vectors / len(vectors)


class LayerOptimizer:
    """The bias counts as the weight of one more input, which is always 1."""

    def __init__(self, layer: HexConvolution | nn.Linear, rate_share: float) -> None:
        self.layer = layer
        self.rate_share = rate_share
        outputs, inputs = layer.weight.shape
        self.momentum = layer.weight.new_zeros(outputs, inputs + 1)
        self.moments = layer.weight.new_zeros(inputs + 1, inputs + 1)
        self.steps = 0
        layer.register_forward_pre_hook(self._keep_inputs)

    def _keep_inputs(self, _layer: nn.Module, inputs: tuple[Tensor]) -> None:
        self.inputs = inputs[0].detach()

    @torch.no_grad()
    def step(self, rate: float) -> None:
        weight, bias = self.layer.weight, self.layer.bias
        assert weight.grad is not None
        bias_gradient = weight.new_zeros(len(weight)) if bias is None else bias.grad
        assert bias_gradient is not None
        gradient = torch.column_stack([weight.grad, bias_gradient])
        self.momentum.lerp_(gradient, 1 - MOMENTUM)
        root, direction = self._root_of_moments(), gradient.lerp(self.momentum, MOMENTUM)
        whitened = solve_triangular(root.T, direction, upper=True, left=False)
        change = solve_triangular(root, orthogonalised(whitened), upper=False, left=False)
        rate *= self.rate_share
        weight.mul_(1 - rate * WEIGHT_DECAY).sub_(change[:, :-1], alpha=rate)
        if bias is not None:
            bias.mul_(1 - rate * WEIGHT_DECAY).sub_(change[:, -1], alpha=rate)

    def _root_of_moments(self) -> Tensor:
        """Dividing the inputs by this matrix makes them uncorrelated, and of size 1."""
        self.steps += 1
        self.moments.lerp_(
            input_moments(self.layer, self.inputs), 1 / min(self.steps, MOMENT_STEPS)
        )
        variance = (self.moments.diagonal() - self.moments[-1] ** 2)[:-1].mean()
        damped = self.moments.clone()
        damped.diagonal()[:-1] += DAMPING * variance + 1e-4
        # A run that diverges is caught by its weights, so this need not raise.
        root: Tensor = torch.linalg.cholesky_ex(damped).L
        return root


class Optimizer:
    """Its state reaches back only a few steps, so a checkpoint does without it."""

    def __init__(self, network: Network) -> None:
        self.network = network
        shares: dict[nn.Module, float] = {network.outlook: OUTLOOK_SHARE}
        shares |= dict.fromkeys(
            [network.policy, network.advantage, network.value], LAST_LAYER_SHARE
        )
        self.layers = [
            LayerOptimizer(layer, shares.get(layer, 1.0))
            for layer in network.modules()
            if isinstance(layer, HexConvolution | nn.Linear)
        ]

    def step(self, rate: float) -> None:
        for layer in self.layers:
            layer.step(rate)
        self.network.zero_grad()
