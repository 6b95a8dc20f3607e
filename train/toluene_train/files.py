"""The network file that the engine reads."""

from collections.abc import Iterable
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from .engine import Batch, TrainingError
from .model import HexConvolution, Network

FORMAT = "toluene-network 1"
# A channel that is nearly always zero still gets this share of its layer's mean range.
MIN_RELATIVE_RANGE = 0.1


def write_atomically(path: Path, contents: bytes) -> None:
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(contents)
    partial.replace(path)


def save_network(network: Network, samples: int, path: Path) -> None:
    """`samples` is the training so far, from which a later run takes its learning rate."""
    tensors = {name: tensor.cpu().half() for name, tensor in network.state_dict().items()}
    metadata = {"format": FORMAT, "samples": str(samples)}
    write_atomically(path, safetensors.torch.save(tensors, metadata))


def load_network(path: Path) -> tuple[Network, int]:
    """The network, and the samples that it was trained on."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        if metadata.get("format") != FORMAT:
            raise ValueError(f"its format is {metadata.get('format')!r}, not {FORMAT!r}")
        tensors = safetensors.torch.load_file(path)
        blocks = sum(name.endswith("first.weight") for name in tensors)
        network = Network(len(tensors["stem.weight"]), blocks)
        network.load_state_dict(tensors)
        return network, int(metadata["samples"])
    except (OSError, KeyError, RuntimeError, ValueError, safetensors.SafetensorError) as error:
        raise TrainingError(f"cannot load the network '{path}': {error}") from error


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
