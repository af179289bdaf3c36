"""Runs jobs in processes that can be killed: a signal does not stop a solver inside C code.

A fork server holds the heavy imports. From it comes one host for a claim file, which runs the file
once and then forks for each job. So a job starts in milliseconds, however slow the file is to
import, and never sees what another job did.
"""

import faulthandler
import json
import multiprocessing
import os
import pkgutil
import re
import resource
import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

import psutil

from harness.environment import SINGLE_THREADED
from harness.runner.sources import Source, imported_names

PRELOAD_VARIABLE = "HARNESS_PRELOAD"
# Only these are imported ahead: anything else might crash, and that must cost one file alone.
TRUSTED = {"harness", "numpy", "scipy", "sympy", "hypothesis", "flint", "cvxpy", "sklearn"}
MEMORY_SHARE = 0.5
OUTPUT_KEPT = 1500

_LOADED = "loaded"


@dataclass(frozen=True, eq=False)
class Job:
    source: Source
    action: str  # a function of harness.runner.loading, called with the source and the arguments
    arguments: tuple[Any, ...]
    seconds: float


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    lost: str = ""  # why there is no value
    output: str = ""  # the end of what the job printed


def run_jobs(jobs: Sequence[Job], workers: int) -> Generator[tuple[Job, Outcome], None, None]:
    """Outcomes as they arrive. Closing the iterator kills whatever still runs."""
    _configure_server(job.source for job in jobs)
    waiting: dict[Source, deque[Job]] = {}
    for job in jobs:
        waiting.setdefault(job.source, deque()).append(job)

    def take(source: Source) -> Job:
        job = waiting[source].popleft()
        if not waiting[source]:
            del waiting[source]
        return job

    hosts: list[_Host] = []
    try:
        while waiting or hosts:
            while waiting and len(hosts) < workers:
                busy = {host.job.source for host in hosts}
                source = next((s for s in waiting if s not in busy), next(iter(waiting)))
                hosts.append(_Host(take(source)))
            patience = min(host.deadline for host in hosts) - time.monotonic()
            wait([host.connection for host in hosts], min(max(patience, 0), 60))
            for host in list(hosts):
                job, outcome = host.job, host.poll()
                if outcome is None:
                    continue
                if job.source in waiting and not outcome.lost:
                    host.assign(take(job.source))
                else:
                    hosts.remove(host)
                    host.close()
                yield job, outcome
    finally:
        for host in hosts:
            host.close()


def stop_server() -> None:
    """For the end of a command, after which no process of ours may be left."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()


def _configure_server(sources: Iterable[Source]) -> None:
    """Takes effect when the server starts, with the first job of this process."""
    if PRELOAD_VARIABLE in os.environ:
        return
    imports = {
        (module, name)
        for source in set(sources)
        for module, name in imported_names(source.path)
        if module.partition(".")[0] in TRUSTED
    }
    imports |= {("harness.runner.loading", ""), ("harness.cli", "")}
    # A fixed hash seed makes the order of sets, and so sympy's choices, the same in every run.
    os.environ.update(SINGLE_THREADED, PYTHONHASHSEED="0", PYTHONSAFEPATH="1")
    os.environ[PRELOAD_VARIABLE] = json.dumps(sorted(imports))
    multiprocessing.set_forkserver_preload(["harness.runner.preload"])


class _Host:
    """The parent's end of a host process."""

    def __init__(self, job: Job) -> None:
        self.log = tempfile.NamedTemporaryFile(prefix="harness-")  # noqa: SIM115
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("forkserver").Process(
            target=_serve, args=(theirs, self.log.name)
        )
        self.process.start()
        theirs.close()
        self.assign(job)

    def assign(self, job: Job) -> None:
        self.job, self.deadline = job, time.monotonic() + job.seconds
        self.log.truncate(0)
        with suppress(OSError):  # a dead host shows up in `poll`
            self.connection.send(job)

    def poll(self) -> Outcome | None:
        if not self.connection.poll():
            if time.monotonic() < self.deadline:
                return None
            advice = "raise it with --timeout or claim.budget(seconds=...)"
            return self._outcome(lost=f"timeout: killed after {self.job.seconds:g} s; {advice}")
        try:
            message = self.connection.recv()
        except (EOFError, OSError):
            self.process.join(1)
            return self._outcome(lost=_death(self.process.exitcode))
        if message == _LOADED:
            self.deadline = time.monotonic() + self.job.seconds
            return None
        return self._outcome(message.value, message.lost)

    def _outcome(self, value: Any = None, lost: str = "") -> Outcome:
        size = os.fstat(self.log.fileno()).st_size
        tail = os.pread(self.log.fileno(), 2**15, max(0, size - 2**15)).decode(errors="replace")
        output, *stack = re.split(r"Fatal Python error: |Timeout \(\d", tail, maxsplit=1)
        name = self.job.source.name
        if lost and (frame := re.search(rf'File "{re.escape(name)}", line (\d+)', "".join(stack))):
            lost = f"{name}:{frame[1]}: {lost}"
        return Outcome(value, lost, output[-OUTPUT_KEPT:].strip())

    def close(self) -> None:
        assert self.process.pid is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()  # it may not have its own group yet
        self.process.join()
        self.connection.close()
        self.log.close()


def _death(exit_code: int | None) -> str:
    if exit_code is None or exit_code >= 0:
        return f"crash: the process exited with status {exit_code}"
    hint = ", perhaps for lack of memory" if -exit_code == signal.SIGKILL else ""
    return f"crash: killed by signal {-exit_code} ({signal.strsignal(-exit_code)}){hint}"


def _serve(parent: Connection, log: str) -> None:
    """The host: a process group of its own, which takes along whatever a check starts."""
    os.setsid()
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream.fileno())
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    faulthandler.enable(all_threads=False)
    _limit_resources()
    with suppress(EOFError, OSError):
        job = parent.recv()
        _action("prepare")(job.source)
        parent.send(_LOADED)
        while True:
            parent.send(_run_in_fork(job, parent))
            job = parent.recv()
    os.killpg(0, signal.SIGKILL)  # the parent is gone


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


def _run_in_fork(job: Job, parent: Connection) -> Outcome:
    reader, writer = multiprocessing.Pipe(duplex=False)

    def work() -> None:
        parent.close()
        faulthandler.dump_traceback_later(0.9 * job.seconds)  # shows where a hang is
        writer.send(_action(job.action)(job.source, *job.arguments))

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    writer.close()
    if parent in wait([reader, parent]):
        raise EOFError
    try:
        return Outcome(reader.recv())
    except EOFError:
        child.join()
        return Outcome(lost=_death(child.exitcode))
    finally:
        child.kill()
        child.join()
        reader.close()
