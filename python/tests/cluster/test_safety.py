"""The driver loses no file, leaks nothing and listens only on loopback."""

import asyncio
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from toluene._files import write_atomically
from toluene._runs import RunError
from toluene.cluster import cli, pool
from toluene.cluster.job import Job

from .conftest import REPOSITORY, command_line, has_ended, wait_until

DRIVER = [sys.executable, "-m", "toluene.cluster"]
BOOK = "book --dir run --size 3 --line a1 --prove"


def assert_refused(arguments, cause):
    with pytest.raises(RunError, match=cause):
        cli.run(arguments.split())


def test_a_book_that_the_run_did_not_make_is_kept(fixtures):
    Path("run").mkdir()
    shutil.copy(fixtures / "book-v1.book", "run/merged.book")
    Path("link").symlink_to("run/merged.book")
    assert_refused(f"{BOOK} --from link", "would replace its input 'link'")
    assert_refused(BOOK, r"has merged\.book, but no cluster\.json")
    assert Path("link").read_bytes() == (fixtures / "book-v1.book").read_bytes()


def test_an_output_that_cannot_be_written_is_found_before_the_first_job():
    Path("run").mkdir()
    Path("run/merged.book").symlink_to("../missing/merged.book")
    assert_refused(BOOK, "cannot write in '.*missing'")
    Path("run/shards").symlink_to("../unmounted")
    assert_refused("selfplay --dir run --shards 1", "cannot write in '.*unmounted'")


def test_links_and_modes_survive():
    Path("kept").touch(0o600)
    Path("link").symlink_to("kept")
    write_atomically(Path("link"), b"new")
    assert Path("link").is_symlink() and Path("kept").read_bytes() == b"new"
    assert stat.S_IMODE(Path("kept").stat().st_mode) == 0o600


def test_a_position_on_standard_input_is_not_dropped():
    command = [*DRIVER, "solve", "--dir", "run", "--size", "3"]
    result = subprocess.run(command, input="b2", capture_output=True, text=True)
    assert result.returncode == 1 and "no position from standard input" in result.stderr


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="the system has no affinity")
def test_cores_are_counted_by_affinity():
    pin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    script = f"{pin}; from toluene.cluster import cli; print(cli.CPU_COUNT)"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"1\n"


def test_waiting_for_a_job_leaves_no_tasks_behind(cluster, monkeypatch):
    monkeypatch.setattr(pool, "POLL_SECONDS", 0.001)
    cluster.admit(0)
    jobs = iter([("held", Job([["solve", "--size", 2]], {}, []))])
    task_counts = []

    def next_job():
        """The cluster has a free thread, so every poll asks."""
        for future in driver.running.values():
            task_counts.append(len(asyncio.all_tasks(future.client.loop.asyncio_loop)))
        if len(task_counts) > 200:
            cluster.admit(None)
        return next(jobs, None)

    with pool.Pool(cluster.address, 1, quiet=True) as driver:
        assert [name for name, _ in driver.run(next_job)] == ["held"]
    assert task_counts[200] < task_counts[10] + 20


@pytest.mark.parametrize(
    ("prefix", "ending"), [([], signal.SIGHUP), (["nohup"], signal.SIGTERM)], ids=["plain", "nohup"]
)
def test_a_local_run_keeps_to_loopback_and_a_signal_ends_all_of_it(prefix, ending):
    command = [*prefix, *DRIVER, "solve", "--dir", "run", "--size", "11", "--openings"]
    command += ["--workers", "1", "--job-nodes", "999999999"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def heed_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    def family():
        return [psutil.Process(driver.pid), *psutil.Process(driver.pid).children(recursive=True)]

    def engines():
        return [member for member in family() if "--nodes=999999999" in command_line(member)]

    with subprocess.Popen(command, text=True, preexec_fn=heed_hangups, **pipes) as driver:
        try:
            # An engine and its guard.
            wait_until(lambda: len(engines()) == 2)
            members = family()
            sockets = [socket for member in members for socket in member.net_connections()]
            listening = {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN}
            assert listening == {"127.0.0.1"}
            if prefix:
                driver.send_signal(signal.SIGHUP)
                with pytest.raises(subprocess.TimeoutExpired):
                    driver.wait(3)
            driver.send_signal(ending)
            assert "the same command resumes" in driver.communicate(timeout=120)[1]
        finally:
            driver.kill()
    wait_until(lambda: all(map(has_ended, members)))


def test_the_recipes_keep_http_to_loopback():
    manual = (REPOSITORY / "docs" / "cluster.md").read_text().replace("\\\n", "")
    commands = re.findall(r"dask (?:scheduler|worker) .*", manual)
    assert commands and all("--dashboard-address 127.0.0.1:0" in line for line in commands)
