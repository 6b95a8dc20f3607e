import json
import shutil
from pathlib import Path

import pytest

from toluene._runs import RunError
from toluene.cluster import cli
from toluene.cluster.folder import open_folder
from toluene.cluster.job import Job
from toluene.cluster.pool import Pool

from .conftest import has_ended, wait_until

SELFPLAY = "selfplay --dir run --games 1 --sizes 3 --simulations 2"


def test_a_solve_does_not_wait_for_a_job_that_stops_mattering(cluster):
    # Black has many ways to win, so the one whose job never ends is not needed.
    cluster.admit(1)
    driver = cluster.start("solve --dir run --size 6 --job-nodes 3 --json")
    held = cluster.job(3)
    for ticket in [2, *range(4, 1000)]:
        (cluster.gate / f"admit-{ticket}").touch()
    output, errors = driver.communicate(timeout=300)
    assert json.loads(output)["winner"] == "black", errors
    wait_until(lambda: has_ended(held))


def test_cancelling_a_job_ends_its_engine(cluster):
    endless = Job([["solve", "--size", 11, "a2"]], {}, [])
    jobs = iter([("endless", endless), ("quick", Job([["--version"]], {}, []))])
    with Pool(cluster.address, 1, quiet=True) as pool:
        finished = pool.run(lambda: next(jobs, None))
        assert next(finished)[0] == "quick"
        engine = cluster.job(1)
        wait_until(lambda: engine.num_threads() > 1)
        pool.cancel("endless")
        wait_until(lambda: has_ended(engine))
        assert not list(finished)


def test_a_decided_sprt_ends_the_match(cluster, fixtures):
    Path("nets").mkdir()
    shutil.copy(fixtures / "network-v1.safetensors", "nets/a;b")
    strong = "--engine 'toluene --no-book --seed 1' --setup 'param_mohex max_games 20'"
    weak = "--engine 'toluene --level 1 --seed 1 --net nets/a;b' --name '$(touch x)'"
    arguments = f"match --dir run --size 4 {strong} {weak} --sprt -300,100 --job-games 4 --json"
    with pytest.raises(RunError, match="only the files named by --send"):
        cluster.run(arguments)
    summary = json.loads(cluster.run(f"{arguments} --send 'nets/a;b'"))
    assert summary["sprt"]["accepted"] and summary["engines"][1]["name"] == "$(touch x)"
    cluster.settle()
    jobs = len(cluster.tickets())
    assert json.loads(cluster.run(f"{arguments} --send 'nets/a;b'")) == summary
    assert len(cluster.tickets()) == jobs
    with pytest.raises(RunError, match="its board is 4x4, not 5x5"):
        cluster.run(f"{arguments.replace('--size 4', '--size 5')} --send 'nets/a;b'")


def test_a_gap_beyond_fewer_games_is_still_played(cluster):
    rules = "match --dir run --size 3 --engine 'toluene --level 1' --engine 'toluene --level 2'"
    cluster.run(f"{rules} --games 6")
    results = Path("run/results.jsonl")
    lines = results.read_text().splitlines(keepends=True)
    results.write_text("".join(line for line in lines if json.loads(line)["game"] != 4))
    assert json.loads(cluster.run(f"{rules} --games 2 --json"))["games"] == 6


def test_a_book_reaches_its_size_and_can_be_extended(cluster):
    flags = "--size 8 --line A3 --line 'c2,d5' --simulations 10"
    assert ": 8 positions" in cluster.run(f"book --dir run {flags} --positions 8")
    assert ": 10 positions" in cluster.run(f"book --dir run {flags} --positions 10")
    more = f"book --dir more {flags} --positions 13 --from run/merged.book"
    assert ": 13 positions" in cluster.run(more)


def test_only_the_same_run_resumes(cluster, fixtures):
    with pytest.raises(RunError, match="--simulation"):
        cluster.run("selfplay --dir run --shards 1 --simulation 2")
    cluster.run(f"{SELFPLAY} --shards 1")
    manifest = Path("run/cluster.json").read_bytes()
    for arguments, cause in [
        (f"{SELFPLAY} --shards 2 --seed 5", "its --seed is 0, not 5"),
        (f"{SELFPLAY} --shards 2 --proofs 1", "its flags"),
        (f"{SELFPLAY} --shards 2 --net '{fixtures}/network-v1.safetensors'", "its file network"),
        ("solve --dir run --size 3", 'its command is "selfplay", not "solve"'),
    ]:
        with pytest.raises(RunError, match=cause):
            cluster.run(arguments)
    assert Path("run/cluster.json").read_bytes() == manifest
    assert "1 of them new" in cluster.run(f"{SELFPLAY} --shards 2")


def test_a_worker_with_another_version_is_refused(cluster):
    (cluster.gate / "version").write_text("toluene 0.0.1\n")
    with pytest.raises(RunError, match=r"the worker has toluene 0\.0\.1, but the driver has"):
        cluster.run(f"{SELFPLAY} --shards 1")
    assert not cluster.tickets()


@pytest.mark.parametrize(
    ("command", "flags", "printed"),
    [
        ("selfplay", "--shards 2 --games 1 --sizes 3 --simulations 2", "1 of them new"),
        ("book", "--size 3 --line a1 --line b2 --prove", "2 positions, 2 proved"),
        ("solve", "--size 6 c3 --job-nodes 5", "Winner        black"),
    ],
)
def test_unfinished_runs_of_format_1_resume(cluster, fixtures, command, flags, printed):
    old = fixtures / "cluster-v1" / command
    shutil.copytree(old, "run")
    assert printed in cluster.run(f"{command} --dir run {flags}")
    kept = [path for path in (old / "shards").iterdir() if "review" not in path.name]
    assert kept
    assert all(path.read_bytes() == Path("run/shards", path.name).read_bytes() for path in kept)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve --size 3 a1 a1", "a1 is occupied"),
        ("solve --size 3 --all", "--all cannot be used on a cluster"),
        ("solve --size 3 --set colour red", "'colour'"),
        ("selfplay --shards 1 --out=x", "--out cannot be used"),
        ("match --engine toluene", "two --engine flags"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(RunError, match=cause):
        cli.run([*arguments.split(), "--dir", "run"])


def test_a_folder_that_cannot_be_trusted_is_refused(fixtures):
    solve = ["solve", "--dir", "run", "--size", "6", "c3", "--job-nodes", "5"]
    shutil.copytree(fixtures / "cluster-v1" / "solve", "run")
    for shard in Path("run/shards").iterdir():
        shard.write_bytes(shard.read_bytes().replace(b'"winner": null', b'"winner": "bl"'))
    with pytest.raises(RunError, match=r"\.zip' is damaged"):
        cli.run(solve)
    Path("run/cluster.json").write_text('{"format": "toluene-cluster 2"}')
    with pytest.raises(RunError, match=r"is 'toluene-cluster 2', .* a newer Toluene wrote it"):
        cli.run(solve)
    Path("run/cluster.json").unlink()
    with pytest.raises(RunError, match=r"no cluster\.json"):
        cli.run(solve)
    shutil.rmtree("run")
    with open_folder(Path("run"), {}, {}), pytest.raises(RunError, match="another driver"):
        cli.run(solve)
