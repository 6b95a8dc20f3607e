"""The network file that the engine reads."""

from pathlib import Path

import safetensors.torch

from .engine import TrainingError
from .model import Network
from .outputs import write_atomically

FORMAT = "toluene-network 1"


def check_format(found: object, *readable: str) -> None:
    """A format is a name, a space and a version. The newest readable one comes last."""
    if found in readable:
        return
    name, _, newest = readable[-1].rpartition(" ")
    version = str(found).removeprefix(f"{name} ")
    is_newer = version.isdecimal() and int(version) > int(newest)
    advice = "; a newer Toluene wrote it, so keep the file and upgrade" if is_newer else ""
    raise ValueError(f"its format is {found!r}, not {readable[-1]!r}{advice}")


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
        network.load_state_dict(tensors)
        return network, int(metadata["samples"])
    except (OSError, KeyError, RuntimeError, ValueError, safetensors.SafetensorError) as error:
        raise TrainingError(f"cannot load the network '{path}': {error}") from error
