"""`toluene-distil`, on a processor."""

import pytest
import torch

import toluene
from toluene._runs import RunError
from toluene.train import distil
from toluene.train.batches import draw_batches
from toluene.train.files import load_network, save_network
from toluene.train.losses import FROM_TEACHER
from toluene.train.model import Network

CPU = torch.device("cpu")


def run(*words):
    distil.run(distil.parser().parse_args([*map(str, words), "--device", "cpu", "--cores", "1"]))


def test_a_pupil_comes_nearer_to_its_teacher(fixtures, tmp_path, monkeypatch):
    teacher, shard = fixtures / "network-v1.safetensors", tmp_path / "shard"
    start, result = tmp_path / "start", tmp_path / "result"
    toluene.self_play("5", 40, simulations=4).save(shard)
    torch.manual_seed(1)
    save_network(Network(16, 1), 0, start)
    # Each step takes a second by this clock.
    monkeypatch.setattr(distil, "monotonic", iter(range(1000)).__next__)
    run(teacher, shard, "--pupil", start, result, "--minutes", 1.5, "--rate-factor", 4)
    fresh = next(draw_batches([toluene.self_play("5", 20, simulations=4, seed=9)], 1, CPU))
    batch = distil.teaching(load_network(teacher)[0], CPU)(fresh)
    before, after = (
        FROM_TEACHER.losses(load_network(path)[0](batch.planes, batch.groups), batch)
        for path in (start, result)
    )
    assert (after[:2] < 0.8 * before[:2]).all()
    assert 0 < toluene.Network(result).evaluate(toluene.Game(5))[0] < 1


def test_a_pupil_is_to_be_as_optimistic_and_as_sure_as_its_teacher(shipped):
    positions = next(draw_batches([toluene.self_play("9", 4, simulations=8)], 1, CPU))
    batch = distil.teaching(load_network(shipped)[0], CPU)(positions)
    same = load_network(shipped)[0](batch.planes, batch.groups)
    sober = same._replace(optimistic_policy=same.policy)
    assert FROM_TEACHER.total(FROM_TEACHER.losses(same, batch)) < 1e-5
    for other in sober, same._replace(error=same.error - 1):
        assert FROM_TEACHER.total(FROM_TEACHER.losses(other, batch)) > 1e-3


def test_no_file_is_replaced(fixtures, tmp_path):
    network, shard = fixtures / "network-v1.safetensors", fixtures / "shard-v1.safetensors"
    with pytest.raises(RunError, match="exists"):
        run(network, shard, "--pupil", network, network)
    with pytest.raises(RunError, match="the same file"):
        run(network, shard, *["--pupil", network, tmp_path / "result"] * 2)
