"""A scheduler, and worker processes on loopback whose jobs a test can hold back."""

import logging
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from toluene.cluster import cli, engine

REPOSITORY = Path(__file__).parents[3]
TOLUENE = engine.program()
# The workers' `toluene`. A job's main command takes a ticket, and waits until that is admitted.
GATE = """#!/bin/sh
here=${0%/*}
case "$1 $2" in
  "--version ") [ -f "$here/version" ] && exec cat "$here/version" ;;
  "book build" | selfplay* | match* | solve*)
    echo $$ >> "$here/tickets"
    ticket=$(grep -nx $$ "$here/tickets" | tail -n 1)
    until [ -e "$here/open" ] || [ -e "$here/admit-${ticket%:*}" ]; do sleep 0.05; done ;;
esac
exec "$REAL_TOLUENE" "$@"
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def command_line(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def toluene(arguments):
    command = [TOLUENE, *shlex.split(arguments)]
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)


class Cluster:
    def __init__(self, client, folder):
        self.client, self.gate = client, folder
        self.address = client.scheduler.address
        self.workers, self.drivers = [], []
        (folder / "toluene").write_text(GATE)
        (folder / "toluene").chmod(0o755)

    def reset(self):
        """Two live workers, and an open gate at which no job has been."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.settle()
        for path in [*self.gate.glob("admit-*"), self.gate / "version"]:
            path.unlink(missing_ok=True)
        (self.gate / "tickets").write_text("")
        (self.gate / "open").touch()
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address]
        command += ["--no-nanny", "--nthreads", "1", "--local-directory", self.gate]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        names = {"TOLUENE": str(self.gate / "toluene"), "REAL_TOLUENE": str(TOLUENE)}
        while len(self.workers) < 2:
            self.workers.append(subprocess.Popen(command, cwd=self.gate, env=os.environ | names))
        wait_until(lambda: len(self.client.nthreads()) == 2)

    def settle(self):
        """A cancelled job can come to the gate after its driver has returned, so wait for it."""
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))
        tasks = self.client.run_on_scheduler
        wait_until(lambda: not tasks(lambda dask_scheduler: len(dask_scheduler.tasks)))
        busy = self.client.run
        wait_until(lambda: not any(busy(lambda dask_worker: len(dask_worker.state.tasks)).values()))

    def run(self, arguments):
        return cli.run([*shlex.split(arguments), "--scheduler", self.address])

    def start(self, arguments, local=False):
        command = [sys.executable, "-m", "toluene.cluster", *shlex.split(arguments)]
        command += ["--workers", "2"] if local else ["--scheduler", self.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.drivers.append(subprocess.Popen(command, **pipes))
        return self.drivers[-1]

    def tickets(self):
        return [int(word) for word in (self.gate / "tickets").read_text().split()]

    def admit(self, jobs):
        """From now on, only the first `jobs` jobs may run; or all, if that is None."""
        (self.gate / "open").unlink(missing_ok=True)
        for name in ["open"] if jobs is None else [f"admit-{n + 1}" for n in range(jobs)]:
            (self.gate / name).touch()

    def job(self, ticket):
        """The process of a job, once it has come to the gate."""
        wait_until(lambda: len(self.tickets()) >= ticket)
        return psutil.Process(self.tickets()[ticket - 1])

    def kill_worker_of(self, job):
        parents = {parent.pid for parent in job.parents()}
        (worker,) = (worker for worker in self.workers if worker.pid in parents)
        worker.kill()
        worker.wait()


@pytest.fixture(autouse=True)
def own_program(monkeypatch):
    monkeypatch.setenv("TOLUENE", str(TOLUENE))
    monkeypatch.setenv("PATH", str(TOLUENE.parent), prepend=os.pathsep)


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        ) as scheduler,
        Client(scheduler, set_as_default=False) as client,
    ):
        cluster = Cluster(client, tmp_path_factory.mktemp("gate"))
        yield cluster
        for worker in cluster.workers:
            worker.kill()
            worker.wait()


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.reset()
    yield shared_cluster
    while shared_cluster.drivers:
        driver = shared_cluster.drivers.pop()
        driver.kill()
        driver.wait()
