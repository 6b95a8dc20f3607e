"""A worker is killed, and then the driver; the same command must finish the run."""

import json
import shutil
import signal
from pathlib import Path

import psutil

from toluene.cluster.folder import Folder

from .conftest import command_line, has_ended, toluene, wait_until


def interrupted_run(cluster, arguments, saved):
    """Returns what the resumed run prints. `saved` gives the results so far."""
    cluster.admit(2)
    driver = cluster.start(arguments)
    job = cluster.job(3)
    cluster.kill_worker_of(job)
    wait_until(lambda: has_ended(job))

    cluster.admit(6)
    job = cluster.job(7)
    driver.kill()
    driver.wait()
    wait_until(lambda: has_ended(job))
    before = saved()
    assert len(before) >= 3

    cluster.admit(None)
    printed = cluster.run(arguments)
    assert before < saved()
    return printed


def shards(pattern="[!.]*"):
    return {(path.name, path.stat().st_mtime_ns) for path in Path("run/shards").glob(pattern)}


def test_selfplay_gives_the_shards_of_one_machine(cluster, fixtures):
    shutil.copy(fixtures / "network-v1.safetensors", "my net")
    flags = "--games 2 --sizes 4,5 --simulations 4 --net 'my net'"
    interrupted_run(cluster, f"selfplay --dir run --shards 8 --seed 1 {flags}", shards)
    assert len(shards()) == 8
    for number in range(8):
        name = f"{number:05}.safetensors"
        toluene(f"selfplay --out {name} --seed {2**32 + number} {flags}")
        assert Path("run/shards", name).read_bytes() == Path(name).read_bytes()


def test_a_match_has_each_game_once_and_one_machine_extends_it(cluster):
    def results():
        return Path("run/results.jsonl").read_text().splitlines()

    rules = "--dir run --size 4 --engine 'toluene --level 1' --engine 'toluene --level 2'"
    arguments = f"match {rules} --games 16 --job-games 2 --json"
    summary = json.loads(interrupted_run(cluster, arguments, lambda: set(results())))
    assert sorted(json.loads(line)["game"] for line in results()) == list(range(1, 17))
    assert summary == json.loads(toluene("match --report run --json"))
    assert (summary["games"], summary["forfeits"]) == (16, [])
    assert len(list(Path("run/games").iterdir())) == 16
    assert json.loads(toluene(f"match {rules} --games 18 --json --quiet"))["games"] == 18


def test_a_book_has_the_proved_values_of_one_machine(cluster):
    def positions():
        books = [
            Folder(Path("run")).read(name, "line.book") for name in Folder(Path("run")).names()
        ]
        return {line for book in books for line in book.splitlines()[1:]}

    interrupted_run(cluster, "book --dir run --size 4x4 --prove --depth 1", positions)
    toluene("book build alone.book --size 4 --prove --depth 1 --threads 1")
    shown = toluene("book show --size 4 --book run/merged.book")
    assert shown == toluene("book show --size 4 --book alone.book")
    assert shown.count("  W\n") == 4
    toluene("book verify run/merged.book --threads 1")


def test_a_solve_has_the_proved_values_of_one_machine(cluster):
    def jobs():
        return {shard for shard in shards() if "review" not in shard[0]}

    arguments = "solve --dir run --size 5 --openings --job-nodes 3 --json"
    split = json.loads(interrupted_run(cluster, arguments, jobs))
    alone = json.loads(toluene("solve --size 5 --openings --json"))
    for key in ["winning_moves", "losing_moves", "open_moves"]:
        assert split[key] == alone[key]
    assert shards("*-review.zip")
    assert split["nodes"] == 0


def test_searching_engines_end_with_a_local_driver(cluster):
    def engines():
        children = psutil.Process(driver.pid).children(recursive=True)
        return [child for child in children if "--nodes=999999999" in command_line(child)]

    arguments = "solve --dir run --size 11 --openings --job-nodes 999999999"
    driver = cluster.start(arguments, local=True)
    # Two engines, each with its guard.
    wait_until(lambda: len(engines()) == 4)
    family = psutil.Process(driver.pid).children(recursive=True)
    driver.send_signal(signal.SIGKILL)
    wait_until(lambda: all(map(has_ended, family)))
    assert not shards()


def test_a_local_run_resumes_after_ctrl_c(cluster):
    arguments = "selfplay --dir run --games 1 --sizes 3 --simulations 2"
    driver = cluster.start(f"{arguments} --shards 100000", local=True)
    wait_until(shards)
    family = psutil.Process(driver.pid).children(recursive=True)
    driver.send_signal(signal.SIGINT)
    assert "the same command resumes" in driver.communicate(timeout=120)[1]
    wait_until(lambda: all(map(has_ended, family)))
    before = shards()
    driver = cluster.start(f"{arguments} --shards {len(before) + 3}", local=True)
    output, errors = driver.communicate(timeout=120)
    assert driver.returncode == 0, errors
    assert output.startswith(f"{len(before) + 3} shards") and before < shards()
