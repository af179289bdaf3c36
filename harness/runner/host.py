"""The process that holds one claim file, and forks for each job on it."""

import faulthandler
import mmap
import os
import pkgutil
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import psutil

from harness.processes import ChildDied, Send, detach, kill_family, leaving_no_process, run_in_fork
from harness.profiles import Progress
from harness.runner.sources import Source

LOADED = "loaded"
SHOW_STACK = signal.SIGUSR2
SLATE_BYTES = 400
MEMORY_SHARE = 0.5


@dataclass(frozen=True)
class Needs:
    """Of one check: the time limit of each of its strands, and their number."""

    seconds: float
    strands: int


@dataclass(frozen=True, eq=False)
class Job:
    source: Source
    action: str  # a function of harness.runner.loading, called with the source and the arguments
    arguments: tuple[Any, ...]
    seconds: float


@dataclass(frozen=True)
class Reply:
    value: Any = None
    lost: str = ""  # why the job did not finish; the value is then its last interim one, if any
    output: str = ""  # the end of what the job printed
    final: bool = True


@dataclass(frozen=True)
class Watch:
    """How whoever gave the jobs follows them."""

    is_wanted: Callable[[Job], bool] = lambda job: True  # if not, the job is dropped unanswered
    on_progress: Callable[[Job, Progress], None] = lambda job, progress: None


def serve(parent: Connection, log: str, slate: str) -> None:
    """The host, which takes along whatever a check starts."""
    detach(log)
    faulthandler.enable(all_threads=False)
    faulthandler.register(SHOW_STACK, all_threads=False)
    _limit_resources()
    with open(slate, "r+b") as file:
        memory = mmap.mmap(file.fileno(), SLATE_BYTES)

    def running(case: str) -> None:
        """In shared memory, where the parent finds it whatever becomes of the check."""
        memory[:] = case.encode(errors="replace")[:SLATE_BYTES].ljust(SLATE_BYTES, b"\0")

    with leaving_no_process(), suppress(EOFError, OSError):  # until the parent is gone
        job = parent.recv()
        _action("prepare")(job.source)
        parent.send(LOADED)
        while True:
            parent.send(_answer(job, parent, running))
            job = parent.recv()
    kill_family(os.getpid())


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A runaway check meets a MemoryError before the system has to pick a process to kill.
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY:
        limit = int(MEMORY_SHARE * psutil.virtual_memory().total)
        with suppress(ValueError):  # macOS refuses
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _action(name: str) -> Any:
    return pkgutil.resolve_name(f"harness.runner.loading:{name}")


def _answer(job: Job, parent: Connection, running: Callable[[str], None]) -> Reply:
    if job.action == "describe":  # it runs none of the file's code, so it needs no process
        return Reply(_action(job.action)(job.source, *job.arguments))

    def work(interim: Send) -> Any:
        return _action(job.action)(job.source, *job.arguments, interim, running)

    def pass_on(value: Any) -> None:
        parent.send(Reply(value, final=False))

    try:
        return Reply(run_in_fork(work, on_interim=pass_on, master=parent))
    except ChildDied as death:
        return Reply(lost=str(death))
