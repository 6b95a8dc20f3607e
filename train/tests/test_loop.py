"""Whole runs of the command, on small boards."""

import csv
import os
import shutil
import signal
import subprocess
import sys

import pytest

from toluene_train.files import load_network
from toluene_train.learner import losses

TINY = "--sizes 6 --games 150 --simulations 16 --reuse 6 6 --rating-size 7 --rating-pairs 25"


def command(engine, folder, *flags):
    program = [sys.executable, "-m", "toluene_train", folder, "--engine", engine.program]
    return [*program, "--cores", "2", *TINY.split(), *map(str, flags)]


def history(folder):
    return list(csv.DictReader((folder / "history.csv").read_text().splitlines()))


def mean_losses(network, batches):
    return sum(losses(network(b.planes, b.groups), b) for b in batches) / len(batches)


def test_a_run_learns_and_resumes_after_a_kill(engine, tmp_path):
    flags = ["--channels", 16, "--blocks", 2, "--rounds", 6, "--rating-every", 5]
    run = command(engine, tmp_path, *flags)
    with subprocess.Popen(run, stdout=subprocess.PIPE, text=True, start_new_session=True) as killed:
        lines = [killed.stdout.readline() for _ in range(2)]
        os.killpg(killed.pid, signal.SIGKILL)
    assert lines[1].startswith("round 1:")
    before = history(tmp_path)

    assert "round 0:" not in subprocess.check_output(run, text=True)
    after = history(tmp_path)
    assert after[: len(before)] == before and len(after) == 6
    unseen = list(engine.batches([tmp_path / "shards/00005.safetensors"], 10, 1, "cpu"))
    first, last = (load_network(tmp_path / f"nets/0000{n}.safetensors")[0] for n in (0, 5))
    assert (mean_losses(last, unseen) < 0.8 * mean_losses(first, unseen)).all()
    assert float(after[-1]["elo"]) > 120
    assert "<svg" in (tmp_path / "elo.svg").read_text()


def test_a_run_starts_from_the_shipped_network_alone_and_grows_it(engine, shipped, tmp_path):
    network, samples = load_network(shipped)
    channels, blocks = network.shape
    flags = ["--start", shipped, "--blocks", blocks + 1, "--games", 10]
    subprocess.check_call(command(engine, tmp_path, *flags, "--play-first", 2, "--rounds", 3))
    assert [int(row["samples"]) > 0 for row in history(tmp_path)] == [False, False, True]
    grown, more_samples = load_network(tmp_path / "latest.safetensors")
    assert grown.shape == (channels, blocks + 1) and more_samples > samples
    assert engine.wins(tmp_path / "latest.safetensors", shipped, tmp_path / "match", 7, 50) >= 18


@pytest.mark.parametrize("stored", ["run-v1", "run-v2"])
def test_a_stored_run_goes_on(engine, fixtures, tmp_path, stored):
    shutil.copytree(fixtures / stored, tmp_path / "run")
    output = subprocess.check_output(command(engine, tmp_path / "run", "--rounds", 3), text=True)
    assert output.startswith("round 2:") and len(history(tmp_path / "run")) == 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--channels", 40], "multiple of 16"),
        (["--engine", "no-such-engine"], "cannot find the program 'no-such-engine'"),
        (["--sizes", "20"], "'20'"),
    ],
)
def test_bad_flags_are_refused_with_their_cause(engine, tmp_path, flags, cause):
    result = subprocess.run(command(engine, tmp_path, *flags), capture_output=True, text=True)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr
