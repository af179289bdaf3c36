"""Runs jobs on a Dask cluster, whose workers need lemma-harness but none of the claim files."""

import logging
import math
import pickle
import subprocess
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from harness.profiles import Progress
from harness.runner.host import Job, Reply, Watch
from harness.runner.parcel import Parcel, pack, taken_progress

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
# How long a run waits while the cluster has no worker at all.
DESERTED_SECONDS = 60
# Each parcel pays for its own imports; more of them even out the load and lose less to a death.
PARCELS_PER_THREAD = 3
POLL_SECONDS = 0.5


class ClusterError(RuntimeError):
    """The cluster cannot be reached or used."""


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError("--scheduler needs Dask: install the extra `cluster`") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach the scheduler at {address}: {error}") from None
    with client:
        yield client


def run_jobs(
    client: "Client", jobs: Sequence[Job], watch: Watch
) -> Generator[tuple[Job, Reply], None, None]:
    """Replies as their parcels finish. Dask sends a dead worker's parcel to another."""
    from distributed import Event, Queue, wait

    count = min(len(jobs), PARCELS_PER_THREAD * max(1, sum(client.nthreads().values())))
    size = math.ceil(len(jobs) / max(count, 1))
    batches = [jobs[start : start + size] for start in range(0, len(jobs), size or 1)]
    news, own_version = Queue(client=client), version("lemma-harness")
    stops = [Event(client=client) for _ in batches]  # Dask cannot cancel a task that has started
    futures = {
        client.submit(
            run_parcel, pack(batch), own_version, stop.name, (news.name, number), pure=False
        ): (batch, stop)
        for number, (batch, stop) in enumerate(zip(batches, stops, strict=True))
    }
    last_worker_seen = time.monotonic()
    try:
        while futures:
            with suppress(TimeoutError):
                wait(list(futures), POLL_SECONDS, return_when="FIRST_COMPLETED")
            for number, place, *progress in news.get(batch=True):
                watch.on_progress(batches[number][place], Progress(*progress))
            for future, (batch, stop) in list(futures.items()):
                if future.done():
                    del futures[future]
                    yield from zip(batch, _replies(future, len(batch)), strict=True)
                elif not any(map(watch.is_wanted, batch)):
                    del futures[future]
                    stop.set()
            if client.status != "running":
                raise ClusterError("the scheduler went away")
            if client.nthreads():
                last_worker_seen = time.monotonic()
            elif time.monotonic() - last_worker_seen > DESERTED_SECONDS:
                raise ClusterError(f"the cluster has had no worker for {DESERTED_SECONDS} s")
    except Exception as error:
        raise ClusterError(str(error) or type(error).__name__) from error
    finally:
        for _, stop in futures.values() if client.status == "running" else ():
            with suppress(OSError):
                stop.set()


def _replies(future: Any, count: int) -> list[Reply]:
    try:
        return list(future.result())
    except Exception as error:
        return [Reply(lost=f"the cluster lost this check: {error!r}")] * count


def run_parcel(
    parcel: Parcel, client_version: str, stop_name: str, address: tuple[str, int]
) -> list[Reply]:
    """On a worker. Being a daemon, it can start a subprocess but no multiprocessing child.

    Progress goes to the queue that `address` names, under the parcel's number.
    """
    from distributed import Event, Queue

    if (own := version("lemma-harness")) != client_version:
        raise ClusterError(f"a worker has lemma-harness {own}, and the client {client_version}")
    stop, news = Event(stop_name), Queue(address[0])
    with TemporaryDirectory(prefix="harness-") as folder:
        command = [sys.executable, "-P", "-m", "harness.runner.parcel", folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            assert process.stdin is not None
            pickle.dump(parcel, process.stdin)
            process.stdin.flush()  # and left open: closing it tells the process to stop
            while process.poll() is None and not stop.is_set():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                if progress := taken_progress(Path(folder)):
                    news.put([address[1], *progress])
        if process.returncode:
            raise ClusterError(f"the worker's process ended with status {process.returncode}")
        with open(f"{folder}/replies", "rb") as file:
            return list(pickle.load(file))
