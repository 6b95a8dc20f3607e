"""The engine's integer network against PyTorch's, and the network's file."""

import json
from itertools import islice

import pytest
import safetensors.numpy
import torch

import toluene
from toluene._runs import RunError
from toluene.train.batches import draw_batches
from toluene.train.convolution import HexConvolution
from toluene.train.files import load_network, save_network
from toluene.train.games import CpuEvaluator
from toluene.train.losses import FROM_GAMES
from toluene.train.model import EMPTY_PLANE, OPTIONAL_LAYERS
from toluene.train.pairing import find_orders, reorder, reordered

CPU = torch.device("cpu")


def stones(planes, plane):
    return [f"{chr(ord('a') + column)}{row + 1}" for row, column in planes[..., plane].nonzero()]


def batches(shard, count):
    return islice(draw_batches([shard], 1, CPU), count)


def ask_engine(planes):
    """The win rate and the policy over the empty cells."""
    size = planes.shape[1], planes.shape[0]
    game = toluene.Game.from_stones(size, stones(planes, 0), stones(planes, 1), "black")
    win_rate, policy = toluene.Network().evaluate(game)
    return win_rate, torch.from_numpy(policy[game.to_array() == 0])


@torch.no_grad()
def ask_pytorch(network, batch, index):
    outputs = network(batch.planes[index, None], batch.groups[index, None])
    empty = batch.planes[index, ..., EMPTY_PLANE].flatten() > 0
    return outputs.value.sigmoid().item(), outputs.policy[0, empty].softmax(0)


def test_the_engine_agrees_with_pytorch_on_the_shipped_network(shipped):
    shard = toluene.self_play("7,11,6x9,14", 12, simulations=4, seed=1)
    network, _ = load_network(shipped)
    value_errors, policy_errors = [], []
    for batch in batches(shard, 10):
        for index in range(4):
            value, policy = ask_engine(batch.planes[index])
            expected_value, expected_policy = ask_pytorch(network, batch, index)
            value_errors.append(abs(value - expected_value))
            policy_errors.append((policy - expected_policy).abs().sum().item())
    # In other samples of this size, the worst value is off by up to 0.1.
    assert sum(value_errors) / 40 < 0.015 and max(value_errors) < 0.15
    assert sum(policy_errors) / 40 < 0.06 and max(policy_errors) < 0.2


def test_pytorch_evaluates_batched_games_as_the_kernels_do(shipped):
    evaluator, errors, counts = CpuEvaluator(), [], []
    evaluator.load(load_network(shipped)[0])

    def evaluate(planes, groups, shapes):
        win_rates, logits = evaluator(planes, groups, shapes)
        last = planes[-shapes[-1].prod() :].reshape(*shapes[-1], -1)
        errors.append(abs(ask_engine(torch.from_numpy(last))[0] - win_rates[-1]))
        counts.append(len(shapes))
        return win_rates, logits

    flags = {"simulations": 4, "threads": 2, "games_at_once": 16}
    assert len(toluene.self_play("7,6x7", 16, evaluate=evaluate, **flags)) > 16
    assert max(counts) > 3 and sum(errors) / len(errors) < 0.02


def test_the_stored_network_and_shard_give_the_stored_figures(fixtures):
    network, _ = load_network(fixtures / "network-v1.safetensors")
    with_heads, _ = load_network(fixtures / "network-v1-heads.safetensors")
    cases = json.loads((fixtures / "network-v1.json").read_text())
    unmet = {(case["black"], case["white"]): case for case in cases}
    for batch in batches(toluene.Shard.load(fixtures / "shard-v1.safetensors"), 20):
        for index, planes in enumerate(batch.planes):
            key = " ".join(stones(planes, 0)), " ".join(stones(planes, 1))
            if case := unmet.pop(key, None):
                value, policy = ask_pytorch(network, batch, index)
                assert value == pytest.approx(case["win_rate"], abs=1e-3)
                assert policy.tolist() == pytest.approx(case["policy"], abs=1e-3)
                outputs = with_heads(batch.planes, batch.groups)
                optimistic = outputs.optimistic_policy[index, batch.empty_cells()[index]].softmax(0)
                assert optimistic.tolist() == pytest.approx(case["optimistic_policy"], abs=1e-3)
                assert outputs.error[index].sigmoid().item() == pytest.approx(case["error"], 0.01)
    assert cases and not unmet


def test_a_grown_network_computes_the_same_function(fixtures):
    network, _ = load_network(fixtures / "network-v1.safetensors")
    (batch,) = batches(toluene.Shard.load(fixtures / "shard-v1.safetensors"), 1)
    small, large = (net(batch.planes, batch.groups) for net in (network, network.grown(48, 5)))
    torch.testing.assert_close(small, large, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_sparse_convolution_has_pytorchs_outputs_and_gradients(threads, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    torch.manual_seed(1)
    for shape in [(5, 4, 7, 20), (1, 1, 1, 3), (2, 6, 1, 80)]:
        layer, cells = HexConvolution(shape[-1], 16), torch.randn(shape, requires_grad=True)
        torch.nn.init.normal_(layer.bias)
        weights, found = torch.randn(*shape[:-1], 16), []
        for outputs in layer.sparse(cells), layer.dense(cells):
            gradients = torch.autograd.grad(outputs, [cells, layer.weight, layer.bias], weights)
            found.append((outputs, gradients))
        torch.testing.assert_close(*found, atol=1e-4, rtol=1e-4)


def test_reordered_channels_compute_the_same_and_are_zero_in_pairs_more_often(shipped):
    (network, _), shard = load_network(shipped), toluene.self_play("9", 2, simulations=4)
    (batch,) = batches(shard, 1)
    torch.manual_seed(1)
    for block in network.blocks:
        shuffled = list(range(16)) + (16 + torch.randperm(network.shape[0] - 16)).tolist()
        reorder(block.first, None, shuffled)
        for layer in filter(None, [block.second, block.pool]):
            reorder(layer, shuffled, None)
    found, active_pairs = [], []

    def count(_layer, inputs):
        active_pairs[-1] += (inputs[0].reshape(-1, 2) > 0).any(1).sum()

    for one in network, reordered(network, find_orders(network, [batch])):
        active_pairs.append(0)
        for block in one.blocks:
            block.second.register_forward_pre_hook(count)
        found.append(one(batch.planes, batch.groups))
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-3)
    assert active_pairs[1] < 0.95 * active_pairs[0]


def test_the_outlook_has_every_stone_of_its_position_and_more(fixtures):
    for batch in batches(toluene.self_play("5x7,6", 6, simulations=4), 4):
        now, later = batch.planes[..., :2].flatten(1, 2) > 0, batch.outlook[..., :2] > 0
        assert (later >= now).all() and later.sum() > now.sum()
    (stored,) = batches(toluene.Shard.load(fixtures / "shard-v1.safetensors"), 1)
    assert (stored.outlook == -1).all()


def test_the_optimistic_policy_learns_from_the_positions_that_beat_their_value(shipped):
    (batch,) = batches(toluene.self_play("9", 4, simulations=8, seed=1), 1)
    outputs = load_network(shipped)[0](batch.planes, batch.groups)
    outputs = outputs._replace(value=torch.zeros(64), error=torch.full([64], -3.0))
    is_lucky = torch.arange(64) % 2 == 0
    losses = FROM_GAMES.losses(outputs, batch._replace(values=torch.where(is_lucky, 0.7, 0.3)))
    (gradient,) = torch.autograd.grad(FROM_GAMES.total(losses), outputs.optimistic_policy)
    sizes = gradient.abs().sum(1)
    assert sizes[is_lucky].sum() > 1000 * sizes[~is_lucky].sum()


def test_a_network_is_saved_as_it_was_loaded(fixtures, tmp_path):
    original, copy = fixtures / "network-v1.safetensors", tmp_path / "copy"
    network, samples = load_network(original)
    save_network(network, samples, copy)
    before, after = map(safetensors.numpy.load_file, [original, copy])
    added = {name: after.pop(name) for name in after.keys() - before.keys()}
    assert {name.split(".")[0] for name in added} == set(OPTIONAL_LAYERS)
    assert not added["outlook.weight"].any() and not added["hope.weight"].any()
    torch.testing.assert_close(before, after, atol=0, rtol=0)
    assert load_network(copy)[1] == samples > 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [("shard-v1.safetensors", "toluene-shard"), ("network-v1.json", "header"), ("none", "No such")],
)
def test_a_wrong_file_is_refused_with_its_cause(fixtures, name, cause):
    with pytest.raises(RunError, match=cause):
        load_network(fixtures / name)
