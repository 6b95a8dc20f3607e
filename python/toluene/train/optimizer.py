"""Muon (Jordan et al., 2024) on whitened inputs.

Plain Muon takes steps of one size in the weights. Inputs after a ReLU are large, correlated and far
from zero, so such a step can push a channel below zero for good. Here it has one size in the
layer's outputs instead.
"""

from collections import defaultdict
from collections.abc import Sequence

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
# The inputs' second moments come from so many cells of a batch, and of so many batches.
SAMPLED_CELLS = 256
OBSERVATIONS = 40
# A step in a last layer moves the logits directly, so it is smaller.
LAST_LAYER_SHARE = 0.3
# These layers may start from nothing, beside a network that is trained and learns slowly.
OUTLOOK_SHARE, HOPE_SHARE, ERROR_SHARE = 20.0, 1.5, 2.0


Layer = HexConvolution | nn.Linear


def orthogonalised(matrices: Tensor) -> Tensor:
    """Brings the singular values of each near 1, by Newton-Schulz iterations."""
    matrices = functional.normalize(matrices, dim=(1, 2))
    for _ in range(5):
        gram = matrices @ matrices.mT
        factor = gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315)
        matrices = matrices.baddbmm(factor, matrices, beta=3.4445)
    return matrices


def sampled_inputs(layer: Layer, inputs: Tensor) -> Tensor:
    """Some of the vectors that the layer multiplied by its weights."""
    if isinstance(layer, nn.Linear):
        vectors = inputs.flatten(0, -2)
        return vectors[torch.randperm(len(vectors))[:SAMPLED_CELLS]]
    board, row, column = (torch.randint(end, (SAMPLED_CELLS, 1)) for end in inputs.shape[:3])
    taps = torch.arange(1, 8)
    padded = functional.pad(inputs, (0, 0, 1, 1, 1, 1))
    return padded[board, row + taps // 3, column + taps % 3].flatten(1).relu()


def input_moments(layer: Layer, inputs: Tensor) -> Tensor:
    """The second moments of some of those vectors, each with a 1 appended for the bias."""
    vectors = functional.pad(sampled_inputs(layer, inputs).float(), (0, 1), value=1)
    return vectors.T @ vectors / len(vectors)


class LayerOptimizer:
    """Takes layers of one shape together. The bias is the weight of one more input, always 1."""

    def __init__(self, layers: Sequence[Layer], rate_share: float) -> None:
        self.rate_share = rate_share
        self.weights: list[Tensor] = [layer.weight for layer in layers]
        self.biases: list[Tensor] = [layer.bias for layer in layers if layer.bias is not None]
        outputs, inputs = self.weights[0].shape
        self.momentum = self.weights[0].new_zeros(len(layers), outputs, inputs + 1)
        self.moments = self.momentum.new_zeros(len(layers), inputs + 1, inputs + 1)
        # Multiplying the inputs by these matrices makes them uncorrelated, and of size 1.
        self.whitening = torch.zeros_like(self.moments)
        self.observations = 0
        self.inputs = dict.fromkeys(layers, torch.empty(0))
        for layer in layers:
            layer.register_forward_pre_hook(self._keep_inputs)

    def _keep_inputs(self, layer: Layer, inputs: tuple[Tensor]) -> None:
        self.inputs[layer] = inputs[0].detach()

    def observe(self) -> None:
        self.observations += 1
        moments = torch.stack([input_moments(*seen) for seen in self.inputs.items()])
        self.moments.lerp_(moments, 1 / min(self.observations, OBSERVATIONS))
        damped = self.moments.clone()
        squares = damped.diagonal(0, 1, 2)[:, :-1]
        squares += DAMPING * (squares - damped[:, -1, :-1] ** 2).mean(1, keepdim=True) + 1e-4
        # A run that diverges is caught by its weights, so this need not raise.
        root = torch.linalg.cholesky_ex(damped).L
        identity = torch.eye(len(root[0]), device=root.device)
        self.whitening.copy_(solve_triangular(root, identity, upper=False))

    @torch.no_grad()
    def step(self, rate: Tensor | float) -> None:
        gradient = functional.pad(gradients(self.weights), (0, 1))
        if self.biases:
            gradient[..., -1] = gradients(self.biases)
        self.momentum.lerp_(gradient, 1 - MOMENTUM)
        whitened = gradient.lerp(self.momentum, MOMENTUM) @ self.whitening.mT
        change = orthogonalised(whitened) @ self.whitening
        for parameters, part in (self.weights, change[..., :-1]), (self.biases, change[..., -1]):
            if parameters:
                whole = (part + WEIGHT_DECAY * torch.stack(parameters)) * (rate * self.rate_share)
                torch._foreach_sub_(parameters, whole.contiguous().unbind())


def gradients(parameters: Sequence[Tensor]) -> Tensor:
    return torch.stack([it.grad for it in parameters if it.grad is not None])


class Optimizer:
    """Its state reaches back only a few steps, so a checkpoint does without it."""

    def __init__(self, network: Network) -> None:
        self.network = network
        shares: dict[nn.Module, float] = {
            network.outlook: OUTLOOK_SHARE,
            network.hope: HOPE_SHARE,
            network.error: ERROR_SHARE,
        }
        shares |= dict.fromkeys(
            [network.policy, network.advantage, network.value], LAST_LAYER_SHARE
        )
        alike = defaultdict(list)
        for layer in network.modules():
            if isinstance(layer, Layer):
                alike[shares.get(layer, 1.0), layer.weight.shape, layer.bias is None].append(layer)
        self.parts = [LayerOptimizer(layers, share) for (share, *_), layers in alike.items()]

    def observe(self) -> None:
        """Learns from the inputs that the layers had last. It must come before the first step."""
        for part in self.parts:
            part.observe()

    def step(self, rate: Tensor | float) -> None:
        for part in self.parts:
            part.step(rate)
        self.network.zero_grad(set_to_none=False)
