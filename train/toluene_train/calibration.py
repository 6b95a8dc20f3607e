"""The ranges by which the engine rounds activations to integers."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from .engine import Batch
from .model import HexConvolution, Network

# A channel that is nearly always zero still gets this share of its layer's mean range.
MIN_RELATIVE_RANGE = 0.1


@torch.no_grad()
def calibrate(network: Network, batches: Iterable[Batch]) -> None:
    """Sets each range to the mean of the batches' maxima. The engine clips the rare rest."""
    layers = [layer for layer in network.blocks.modules() if isinstance(layer, HexConvolution)]
    maxima: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        maxima[layer].append(inputs[0].amax((0, 1, 2)).float())

    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    for batch in batches:
        network(batch.planes, batch.groups)
    for hook, layer in zip(hooks, layers, strict=True):
        hook.remove()
        ranges = torch.stack(maxima[layer]).mean(0)
        layer.range.copy_(ranges.clamp_min(MIN_RELATIVE_RANGE * ranges.mean() + 1e-3))
