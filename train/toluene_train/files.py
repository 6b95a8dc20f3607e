"""The network file that the engine reads."""

import os
from pathlib import Path

import safetensors.torch

from .engine import TrainingError
from .model import Network

FORMAT = "toluene-network 1"


def write_atomically(path: Path, contents: bytes) -> None:
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        file.write(contents)
        file.flush()
        os.fsync(file.fileno())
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
