"""The network file that the engine reads."""

from pathlib import Path

import safetensors.torch

from .. import Network as EngineNetwork
from .._files import check_format, write_atomically
from .._runs import RunError
from .model import Network

FORMAT = EngineNetwork.FORMAT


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
        check_format(metadata.get("format"), FORMAT)
        tensors = safetensors.torch.load_file(path)
        blocks = sum(name.endswith("first.weight") for name in tensors)
        network = Network(len(tensors["stem.weight"]), blocks)
        network.load(tensors)
        return network, int(metadata["samples"])
    except (OSError, KeyError, RuntimeError, ValueError, safetensors.SafetensorError) as error:
        raise RunError(f"cannot load the network '{path}': {error}") from error
