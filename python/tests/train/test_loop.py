"""Whole runs of the command, on small boards."""

import csv
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.numpy import load_file

import toluene
from toluene._commands import PROGRAM
from toluene.train import cli
from toluene.train.batches import draw_batches
from toluene.train.devices import choose_device
from toluene.train.files import load_network, save_network
from toluene.train.games import YOUNG_SAMPLES, CpuEvaluator, Games
from toluene.train.losses import FROM_GAMES
from toluene.train.model import Network
from toluene.train.rating import Rating, Score
from toluene.train.run import Run
from toluene.train.stream import Stream

TINY = "--sizes 6 --games 150 --simulations 16 --reuse 6 6 --rating-size 6,7 --rating-pairs 26"


def arguments(*flags):
    return ["run", "--cores", "2", *TINY.split(), *map(str, flags)]


def command(*flags):
    return [sys.executable, "-m", "toluene.train", *arguments(*flags)]


def train(*flags):
    cli.train(cli.parser().parse_args(arguments(*flags)))


def history():
    return list(csv.DictReader(Path("run/history.csv").read_text().splitlines()))


def mean_losses(network, batches):
    return sum(FROM_GAMES.losses(network(b.planes, b.groups), b) for b in batches) / len(batches)


def test_a_run_learns_and_resumes_after_a_kill():
    run = command("--channels", 16, "--blocks", 2, "--rounds", 6, "--rating-every", 5)
    with subprocess.Popen(run, stdout=subprocess.PIPE, text=True, start_new_session=True) as killed:
        lines = [killed.stdout.readline() for _ in range(2)]
        os.killpg(killed.pid, signal.SIGKILL)
    assert lines[1].startswith("round 1:")
    before = history()

    output = subprocess.check_output(run, text=True)
    assert "round 0:" not in output and "6x6 " in output and "7x7 " in output
    after = history()
    assert after[: len(before)] == before and len(after) == 6
    shard = toluene.Shard.load("run/shards/00005.safetensors")
    unseen = list(islice(draw_batches([shard], 1, torch.device("cpu")), 10))
    first, last = (load_network(Path(f"run/nets/0000{n}.safetensors"))[0] for n in (0, 5))
    # The two other losses follow the value's own misses, so they do not compare networks.
    assert (mean_losses(last, unseen) < 0.8 * mean_losses(first, unseen))[:4].all()
    assert float(after[-1]["elo"]) > 120
    assert (
        Path("run/best.safetensors").read_bytes() == Path("run/nets/00005.safetensors").read_bytes()
    )
    assert "<svg" in Path("run/elo.svg").read_text()


def test_a_run_from_a_trained_network_waits_for_games_and_keeps_its_strength(shipped):
    network, samples = load_network(shipped)
    channels, blocks = network.shape
    flags = ["--blocks", blocks + 1, "--games", 4, "--rounds", 6, "--rating-pairs", 2]
    train("--start", shipped, *flags)
    assert [int(row["samples"]) > 0 for row in history()] == [False] * 4 + [True] * 2
    latest = Path("run/latest.safetensors")
    grown, more_samples = load_network(latest)
    assert grown.shape == (channels, blocks + 1) and more_samples > samples
    score = Rating(PROGRAM, [7], 25).play(latest, shipped, Path("match"), 1, 2)
    assert score.wins["7x7"] >= 18 and score.games["7x7"] == 50


@pytest.mark.parametrize(("proofs", "least", "most"), [(0, 0, 0.05), (1, 0.3, 1)])
def test_the_average_goes_on_from_the_start_unless_the_task_is_new(shipped, proofs, least, most):
    flags = ["--play-first", 1, "--games", 10, "--rounds", 2, "--rating-pairs", 1]
    train("--start", shipped, "--proofs", proofs, *flags)
    learner = Run.load(Path("run"), torch.device("cpu")).learner
    start, *ends = (
        torch.nn.utils.parameters_to_vector(it.parameters())
        for it in (load_network(shipped)[0], learner.average, learner.network)
    )
    moved = [(end - start).norm() for end in ends]
    assert least < moved[0] / moved[1] <= most


def test_the_last_steps_are_rated_and_only_the_export_is_rounded(shipped):
    flags = ["--play-first", 1, "--games", 10, "--rounds", 2, "--rating-pairs", 1]
    train("--start", shipped, "--reuse", 40, 40, *flags)
    latest = load_file("run/latest.safetensors")
    assert Path("run/matches/00001/results.jsonl").exists()
    learner = Run.load(Path("run"), torch.device("cpu")).learner
    for name, tensor in load_file("run/nets/00001.safetensors").items():
        assert (tensor == latest[name]).all()
        assert (tensor == learner.exported.state_dict()[name].half().numpy()).all()
    # A few steps move the average by far less than the engine's integers can show.
    start = load_network(shipped)[0].stem.weight
    moves = [(it.stem.weight - start).flatten() for it in (learner.average, learner.network)]
    assert torch.cosine_similarity(*moves, 0) > 0.7


@pytest.mark.parametrize(
    ("has_triton", "name", "chosen"),
    [(True, None, "cuda"), (True, "cpu", "cpu"), (False, None, "cpu")],
)
def test_a_gpu_is_chosen_only_with_triton(has_triton, name, chosen, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("toluene.train.devices.find_spec", lambda _: has_triton)
    assert choose_device(name).type == chosen


@pytest.mark.parametrize("is_trained", [False, True])
def test_without_sizes_a_trained_network_plays_larger_boards(shipped, is_trained):
    flags = ["run", "--games", "40", "--simulations", "4", "--rounds", "1"]
    cli.train(cli.parser().parse_args(flags + ["--start", str(shipped)] * is_trained))
    sizes = load_file("run/shards/00000.safetensors")["sizes"]
    assert (sizes.mean() > 12) == is_trained


def test_a_network_that_loses_its_match_does_not_become_the_best(shipped, monkeypatch):
    monkeypatch.setattr("toluene.train.learner.RATE", 30)
    monkeypatch.setattr("toluene.train.learner.WARM_UP_STEPS", 1)
    monkeypatch.setattr("toluene.train.learner.MAX_AVERAGE_STEPS", 1)
    train("--start", shipped, "--play-first", 1, "--games", 10, "--rounds", 3, "--rating-pairs", 10)
    assert float(history()[-1]["elo"]) < 0
    assert (
        Path("run/best.safetensors").read_bytes() == Path("run/nets/00000.safetensors").read_bytes()
    )


def test_a_clear_loss_on_one_board_is_not_made_up_for_on_another():
    games = Counter({"11x11": 40, "17x17": 40})
    assert Score(Counter({"11x11": 18, "17x17": 30}), games).is_better()
    assert not Score(Counter({"11x11": 10, "17x17": 38}), games).is_better()
    assert not Score(Counter({"11x11": 20, "17x17": 20}), games).is_better()


def test_a_round_that_outlasts_the_hours_is_followed_by_a_match(monkeypatch):
    clock = iter([0, 1, 0, 7200, 0, 1])
    monkeypatch.setattr("toluene.train.loop.time", SimpleNamespace(monotonic=lambda: next(clock)))
    train("--hours", 1, "--games", 8, "--simulations", 4, "--rating-pairs", 2)
    assert [bool(row["elo"]) for row in history()] == [True, False, True]


def test_pytorch_can_play_the_games():
    train("--torch-games", "--games-at-once", 32, "--games", 32, "--simulations", 4, "--rounds", 2)
    assert all(int(row["positions"]) > 32 for row in history())


def test_a_stream_plays_on_by_the_new_network_and_on_new_boards(tmp_path, monkeypatch):
    class Counting(CpuEvaluator):
        def __call__(self, planes, groups, shapes):
            seen.add((self.network.shape, int(shapes[0, 0])))
            return super().__call__(planes, groups, shapes)

    seen, evaluator = set(), Counting()
    monkeypatch.setattr("toluene.train.games.SMALL_BOARDS", "4")
    monkeypatch.setattr("toluene.train.games.LARGE_BOARDS", "5")
    with closing(Stream(Games(None, 8, 4, 0, 8, evaluator), evaluator)) as stream:
        for blocks, samples in (1, 0), (2, 0), (2, YOUNG_SAMPLES):
            save_network(Network(16, blocks), samples, tmp_path / "net")
            # More games than can be waiting from before.
            for _ in range(40):
                assert len(stream.play(tmp_path / "net", samples, 1, 1, toluene.Stop())) > 0
    assert seen == {((16, 1), 4), ((16, 2), 4), ((16, 2), 5)}


@pytest.mark.parametrize("stored", ["run-v1", "run-v2"])
def test_a_stored_run_goes_on(fixtures, stored, capsys):
    shutil.copytree(fixtures / stored, "run")
    train("--rounds", 3)
    assert capsys.readouterr().out.startswith("round 2:") and len(history()) == 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--channels", 40], "multiple of 16"),
        (["--engine", "no-such-engine"], "cannot find the program 'no-such-engine'"),
        (["--sizes", "20"], "'20'"),
    ],
)
def test_bad_flags_are_refused_with_their_cause(flags, cause, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["toluene-train", *arguments(*flags)])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with pytest.raises(SystemExit, match=cause):
        cli.main()
