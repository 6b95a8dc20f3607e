"""Jobs on a Dask cluster. Dask places them, and runs them again if their worker dies."""

import logging
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any, Generic, TypeVar

import dask.config
from distributed import Client, Future, KilledWorker, LocalCluster, get_worker

from .._runs import RunError
from . import engine
from .job import Files, Job

Name = TypeVar("Name", bound=Hashable)
# How soon a worker that joins gets a job.
POLL_SECONDS = 1
PROGRESS_SECONDS = 10
# A job carries its files on purpose: it then depends on no other, and any idle worker takes it.
CONFIG = {"distributed.admin.large-graph-warning-threshold": "2GB"}


def run_on_worker(job: Job, driver_version: str) -> Files:
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    try:
        if (version := engine.version()) != driver_version:
            raise RunError(f"the worker has {version}, but the driver has {driver_version}")
        # Dask cannot stop a running task, but it marks one that nobody waits for any longer.
        return job.run(worker.local_directory, lambda: task.state == "cancelled")
    except (RunError, OSError) as error:
        if task.state == "cancelled":
            return {}
        raise RunError(f"on {socket.gethostname()}, {error}") from None


def local_cluster(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        # Even without a dashboard, a scheduler serves HTTP, by default on every interface.
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
        # Ctrl-C is for the driver, which then closes the workers in order.
        preload=["import os\nos.setpgrp()\n"],
    )


class Pool(ExitStack, Generic[Name]):
    """Connects at the first job. Leaving it cancels the jobs that still run."""

    def __init__(self, scheduler: str | None, workers: int, quiet: bool) -> None:
        super().__init__()
        self._scheduler, self._workers, self._quiet = scheduler, workers, quiet
        self._version = engine.version()
        self._client: Client | None = None
        self._reported = time.monotonic()
        self._job_ended = threading.Event()
        self.running: dict[Name, Future[Any]] = {}

    def run(self, next_job: Callable[[], tuple[Name, Job] | None]) -> Iterator[tuple[Name, Files]]:
        """Yields each job as it ends. `next_job` is asked only when a thread is free, so that
        it can take every result so far into account."""
        while True:
            threads = self._threads()
            while len(self.running) < max(threads, 1) and (named := next_job()):
                self._submit(*named)
                threads = threads or self._threads()
            if not self.running:
                return
            if threads == 0:
                self.progress("Waiting for a worker")
            # Dask's own `wait` would leave a task behind for each future, at each timeout.
            self._job_ended.wait(POLL_SECONDS)
            self._job_ended.clear()
            ended = [name for name, future in self.running.items() if future.done()]
            # A failure comes last, so that the results beside it are kept.
            for name in sorted(ended, key=lambda name: self.running[name].status != "finished"):
                if name in self.running:
                    yield name, self._result(self.running.pop(name))

    def cancel(self, name: Name) -> None:
        self.running.pop(name).cancel()

    def progress(self, text: str) -> None:
        """Shows `text`, unless a line was shown a moment ago."""
        if time.monotonic() - self._reported >= PROGRESS_SECONDS:
            self._reported = time.monotonic()
            self.tell(text)

    def tell(self, text: str) -> None:
        if not self._quiet:
            # A closed stderr is no reason to stop.
            with suppress(OSError):
                print(text, file=sys.stderr)

    def _threads(self) -> int:
        return sum(self._client.nthreads().values()) if self._client else 0

    def _connect(self) -> Client:
        self.enter_context(dask.config.set(CONFIG))
        cluster = self._scheduler or self.enter_context(local_cluster(self._workers))
        try:
            client: Client = self.enter_context(Client(cluster))
        except (OSError, ValueError) as error:
            raise RunError(f"cannot reach the scheduler '{cluster}': {error}") from error
        return client

    def _submit(self, name: Name, job: Job) -> None:
        self._client = self._client or self._connect()
        key = f"toluene-{uuid.uuid4().hex}"
        self.running[name] = self._client.submit(run_on_worker, job, self._version, key=key)
        self.running[name].add_done_callback(lambda _: self._job_ended.set())

    @staticmethod
    def _result(future: "Future[Any]") -> Files:
        try:
            files: Files = future.result()
        except (CancelledError, KilledWorker) as error:
            raise RunError(f"a job was lost; the same command resumes ({error})") from error
        return files
