"""Times an evaluation in the engine, ONNX Runtime and PyTorch, at batch 1 on one thread."""

import argparse
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import onnxruntime
import torch
from torch import Tensor

from .. import Network as EngineNetwork
from .. import self_play
from .._commands import PROGRAM
from .batches import draw_batches
from .convolution import HexConvolution
from .files import load_network
from .model import Groups, Network

SIZES = ("11", "13")


class OnePosition(torch.nn.Module):
    """A network with the groups of one position fixed, which spares the peer finding them."""

    def __init__(self, network: Network, group_numbers: Tensor) -> None:
        super().__init__()
        self.network = network
        # The peers are timed on their own convolutions.
        for layer in network.modules():
            if isinstance(layer, HexConvolution):
                layer.may_be_sparse = False
        self.groups = [Groups(numbers) for numbers in group_numbers.unbind(-1)]

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        return self.network.evaluate(planes, self.groups)[:2]


def microseconds(work: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=300)) * 1e6


@torch.no_grad()
def time_peers(path: Path, size: str, folder: Path) -> dict[str, float]:
    """The peers get their inputs ready-made, while the engine's time includes making them."""
    shard = self_play(size, 1, network=EngineNetwork(path), simulations=2, seed=1)
    batch = next(draw_batches([shard], 1, torch.device("cpu")))
    planes = batch.planes[:1].float()
    model = OnePosition(load_network(path)[0], batch.groups[:1]).eval()
    torch.onnx.export(model, (planes,), folder / "model.onnx", verbose=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "model.onnx", options)
    inputs = {"planes": planes.numpy()}
    return {
        "ONNX Runtime": microseconds(lambda: session.run(None, inputs)),
        "PyTorch": microseconds(lambda: model(planes)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path)
    parser.add_argument("--engine", help="the toluene program, if not the package's own")
    options = parser.parse_args()
    torch.set_num_threads(1)
    flags = ["--net", options.network, "--sizes", ",".join(SIZES)]
    command = [*([options.engine] if options.engine else PROGRAM), "bench", "network", *flags]
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for peer, time in time_peers(options.network, size, Path(folder)).items():
                print(f"{size + 'x' + size:>5} {peer:<12} {time:8.1f}")


if __name__ == "__main__":
    main()
