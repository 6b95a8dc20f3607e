"""Fits a network to the integers that the engine computes in."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .batches import Batch
from .convolution import HexConvolution
from .model import MAX_INPUT, Network
from .optimizer import input_moments

# A channel that is nearly always zero still gets this share of its layer's mean range.
MIN_RELATIVE_RANGE = 0.1
# With less, clipping spoils rare positions; with more, the steps are too coarse for the rest.
HEADROOM = 1.3
MAX_WEIGHT = torch.iinfo(torch.int8).max


@torch.no_grad()
def calibrate(network: Network, batches: Sequence[Batch]) -> None:
    round_stem(network.stem, batches)
    set_ranges(network, batches)


def round_stem(stem: HexConvolution, batches: Sequence[Batch]) -> None:
    """Rounds one weight at a time, and lets the rest make up for it (GPTQ; Frantar et al., 2022).

    The planes are so alike that the errors of plain rounding add up, to some points of win rate.
    """
    by_batch = [input_moments(stem, batch.planes / MAX_INPUT) for batch in batches]
    moments = torch.stack(by_batch).double().mean(0)
    moments.diagonal().add_(1e-3)
    amends = torch.linalg.cholesky(moments.inverse(), upper=True).float()
    largest, place = stem.weight.abs().max(1)
    steps = largest.clamp_min(1e-12) / MAX_WEIGHT
    weights = torch.column_stack([stem.weight, stem.bias])
    for index, (column, original) in enumerate(zip(weights.T[:-1], stem.weight.T, strict=True)):
        rounded = (column / steps).round().clamp(-MAX_WEIGHT, MAX_WEIGHT) * steps
        # The engine takes its step from the largest weight, so that one stays.
        error = column - torch.where(place == index, original, rounded)
        weights -= error.outer(amends[index] / amends[index, index])
    stem.weight.copy_(weights[:, :-1])
    stem.bias.copy_(weights[:, -1])


def set_ranges(network: Network, batches: Sequence[Batch]) -> None:
    """Sets each range above the mean of the batches' maxima. The engine clips the rare rest."""
    layers = [layer for layer in network.blocks.modules() if isinstance(layer, HexConvolution)]
    maxima: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        maxima[layer].append(inputs[0].amax((0, 1, 2)).relu().float())

    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    for batch in batches:
        network(batch.planes, batch.groups)
    for hook, layer in zip(hooks, layers, strict=True):
        hook.remove()
        ranges = HEADROOM * torch.stack(maxima[layer]).mean(0)
        layer.range.copy_(ranges.clamp_min(MIN_RELATIVE_RANGE * ranges.mean() + 1e-3))
