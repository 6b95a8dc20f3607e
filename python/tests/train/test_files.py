"""A run loses no file, shares its folder with no other, and leaves no engine behind."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import torch

from toluene._files import sole_writer
from toluene._runs import RunError
from toluene.train import cli

TINY = "--cores 2 --sizes 4 --games 2 --simulations 2 --reuse 1 1 --rating-size 4 --rating-pairs 1"


@pytest.fixture
def train():
    def train(flags):
        words = ["run", *TINY.split(), *flags.split()]
        cli.train(cli.parser().parse_args(words))

    return train


@pytest.fixture
def stored_run(fixtures):
    """It has finished two rounds."""
    shutil.copytree(fixtures / "run-v2", "run")


def contents():
    files = (path for path in Path().rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files}


def assert_refused(train, flags, cause):
    before = contents()
    with pytest.raises((RunError, ValueError), match=cause):
        train(f"--rounds 3 {flags}")
    assert contents() == before


def test_an_input_is_never_replaced(train, shipped):
    Path("run").mkdir()
    shutil.copy(shipped, "run/latest.safetensors")
    Path("link").symlink_to("run/latest.safetensors")
    for start in ["run/latest.safetensors", "link"]:
        assert_refused(train, f"--start {start}", f"would replace its input '{start}'")


@pytest.mark.parametrize(
    "name", ["latest.safetensors", "shards/00000.safetensors", "nets/00010.safetensors", "elo.svg"]
)
def test_a_new_run_replaces_nothing(train, shipped, name):
    Path("run", name).parent.mkdir(parents=True)
    shutil.copy(shipped, Path("run", name))
    assert_refused(train, "", f"{name}', which it did not make")


@pytest.mark.parametrize(
    "name", ["latest.safetensors", "best.safetensors", "shards/00003.safetensors"]
)
def test_a_resumed_run_replaces_only_its_own_files(train, stored_run, shipped, name):
    shutil.copy(shipped, Path("run", name))
    assert_refused(train, "", f"{name}', which it did not make")


def test_an_unfinished_round_is_played_again_unless_its_shard_is_borrowed(train, stored_run):
    first, unfinished = (Path(f"run/shards/0000{n}.safetensors") for n in (0, 2))
    shutil.copy(first, unfinished)
    assert_refused(train, f"--borrow {unfinished}", "would replace its input")
    assert_refused(train, "--borrow missing", "cannot load the shard 'missing'")
    train(f"--rounds 3 --borrow {first}")
    assert unfinished.read_bytes() != first.read_bytes()


def test_a_mistyped_first_command_can_be_put_right(train, shipped):
    with pytest.raises(ValueError, match="'20'"):
        train("--sizes 20")
    train("--hours 0")
    train(f"--rounds 1 --start {shipped}")
    assert cli.load_network(Path("run/latest.safetensors"))[1] == cli.load_network(shipped)[1]


def test_an_output_that_cannot_be_written_is_found_before_the_games(train, stored_run):
    Path("run/checkpoint.pt").chmod(0o444)
    assert_refused(train, "", r"checkpoint\.pt': it is not a writable")
    Path("run/checkpoint.pt").chmod(0o644)
    Path("run/history.csv").symlink_to("../missing/history.csv")
    assert_refused(train, "", "cannot write in '.*missing'")


def test_links_and_modes_survive(train, stored_run):
    Path("run/checkpoint.pt").rename("kept.pt")
    Path("kept.pt").chmod(0o600)
    Path("run/checkpoint.pt").symlink_to("../kept.pt")
    train("--rounds 3")
    assert Path("run/checkpoint.pt").is_symlink() and len(torch.load("kept.pt")["rounds"]) == 3
    assert stat.S_IMODE(Path("kept.pt").stat().st_mode) == 0o600


def test_a_folder_has_one_trainer_at_a_time(train):
    with sole_writer(Path("run/train.lock"), "trainer"):
        assert_refused(train, "", "another trainer is running in 'run'")


def test_a_newer_checkpoint_is_called_newer(train):
    Path("run").mkdir()
    torch.save({"format": "toluene-checkpoint 99"}, "run/checkpoint.pt")
    assert_refused(train, "", "a newer Toluene wrote it")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="the system has no affinity")
def test_cores_are_counted_by_affinity():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert cli.parser().parse_args(["run"]).cores == 1
    finally:
        os.sched_setaffinity(0, cores)


def players_of(trainer):
    """The engines of a rating match."""
    deadline = time.monotonic() + 120
    while trainer.poll() is None and time.monotonic() < deadline:
        if len(children := psutil.Process(trainer.pid).children()) >= 2:
            return children
        time.sleep(0.05)
    pytest.fail("no match began")


@pytest.mark.parametrize(
    ("prefix", "ending"), [([], signal.SIGHUP), (["nohup"], signal.SIGTERM)], ids=["plain", "nohup"]
)
def test_a_signal_ends_the_run_and_its_engines(train, prefix, ending):
    command = [*prefix, sys.executable, "-m", "toluene.train", "run", *TINY.split()]
    command += ["--rating-every", "2", "--rating-pairs", "3000", "--rating-size", "9"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def heed_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with subprocess.Popen(command, text=True, preexec_fn=heed_hangups, **pipes) as trainer:
        try:
            assert trainer.stdout.readline().startswith("round 0")
            players = players_of(trainer)
            if prefix:
                trainer.send_signal(signal.SIGHUP)
                with pytest.raises(subprocess.TimeoutExpired):
                    trainer.wait(1)
            trainer.send_signal(ending)
            assert "the same command resumes" in trainer.communicate(timeout=60)[1]
        finally:
            trainer.kill()
    assert not any(player.is_running() for player in players)
    train("--rounds 3")
    assert len(Path("run/history.csv").read_text().splitlines()) == 4
