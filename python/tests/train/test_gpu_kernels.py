"""The GPU's kernels against PyTorch's own layers. Without a GPU, Triton interprets them."""

import copy
import os

import pytest
import torch

import toluene
from toluene.train.batches import draw_batches
from toluene.train.losses import FROM_GAMES
from toluene.train.model import Network

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
if DEVICE.type == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"
pytest.importorskip("triton")

from toluene.train.gpu.boards import Boards  # noqa: E402
from toluene.train.gpu.evaluator import evaluate  # noqa: E402
from toluene.train.gpu.learner import add_gradients  # noqa: E402
from toluene.train.gpu.trunk import FusedTrunk  # noqa: E402


def random_network(channels):
    torch.manual_seed(1)
    network = Network(channels, 2)
    for parameter in network.parameters():
        if not parameter.any():
            torch.nn.init.normal_(parameter, std=0.03)
    return network


def batch_of(size, count):
    shard = toluene.self_play(size, 2, simulations=4, seed=1)
    return next(draw_batches([shard], 1, DEVICE, count))


def test_boards_of_several_sizes_are_evaluated_together():
    network, batches = random_network(48), [batch_of("5x7", 2), batch_of("19", 1), batch_of("6", 2)]
    shapes = torch.tensor([planes.shape[:2] for it in batches for planes in it.planes] + [(0, 0)])
    starts = torch.cat([torch.zeros(1), shapes.prod(1).cumsum(0)])
    planes, groups = (torch.cat([it[part].flatten(0, 2) for it in batches] * 2) for part in (0, 1))
    inputs = planes, groups, starts.int(), shapes[:, 1].int()
    expected = [network(batch.planes, batch.groups) for batch in batches]
    boards = Boards(*(tensor.to(DEVICE) for tensor in inputs))
    win_rates, logits = (it.cpu() for it in evaluate(FusedTrunk(network.to(DEVICE)), boards))
    expected_logits = torch.cat([outputs.policy.flatten() for outputs in expected])
    expected_rates = torch.cat([outputs.value for outputs in expected]).sigmoid()
    torch.testing.assert_close(win_rates[:-1], expected_rates, atol=1e-3, rtol=0)
    torch.testing.assert_close(logits[: len(expected_logits)], expected_logits, atol=0.01, rtol=0)


@pytest.mark.parametrize("channels", [48, 144])
def test_the_gradients_are_pytorchs(channels):
    network, batch = random_network(channels), batch_of("6x7", 4)
    fused = FusedTrunk(copy.deepcopy(network).to(DEVICE))
    expected = FROM_GAMES.losses(network(batch.planes, batch.groups), batch)
    FROM_GAMES.total(expected).backward()
    losses = add_gradients(fused, FROM_GAMES, batch.to(DEVICE))
    torch.testing.assert_close(losses.cpu(), expected, atol=0.01, rtol=0)
    # Halves can pick another of two nearly equal maxima, which moves the gradient of a channel.
    for name, parameter in network.named_parameters():
        found = fused.network.get_parameter(name).grad.cpu()
        assert (found - parameter.grad).norm() < 0.1 * parameter.grad.norm(), name
