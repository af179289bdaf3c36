"""Runs jobs in processes that can be killed: a signal does not stop a solver inside C code.

A fork server holds the heavy imports. From it comes one host for a claim file, which runs the file
once and then forks for each job. So a job starts in milliseconds, however slow the file is to
import, and never sees what another job did.
"""

import json
import multiprocessing
import multiprocessing.forkserver
import multiprocessing.util
import os
import re
import tempfile
import time
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from harness.environment import SINGLE_THREADED
from harness.processes import describe_death, kill_descendants, kill_family
from harness.profiles import Progress
from harness.runner.host import LOADED, SHOW_STACK, SLATE_BYTES, Job, Reply, Watch, serve
from harness.runner.sources import Source, imported_names

PRELOAD_VARIABLE = "HARNESS_PRELOAD"
# Only these are imported ahead: anything else might crash, and that must cost one file alone.
TRUSTED = {"harness", "numpy", "scipy", "sympy", "hypothesis", "flint", "cvxpy", "sklearn"}
OUTPUT_KEPT = 1500
STACK_SECONDS = 0.2
# A socket's whole path may have about 104 bytes, and multiprocessing adds 32.
LONGEST_SOCKET_FOLDER = 60
_UNWATCHED = Watch()


def run_jobs(
    jobs: Sequence[Job], watch: Watch = _UNWATCHED, *, workers: int
) -> Generator[tuple[Job, Reply], None, None]:
    """Replies as they arrive. Closing the iterator kills whatever still runs."""
    _configure_server(job.source for job in jobs)
    waiting: dict[Source, deque[Job]] = {}
    for job in jobs:
        waiting.setdefault(job.source, deque()).append(job)

    def take(source: Source) -> Job | None:
        queue = waiting.get(source, deque())
        job = next(filter(watch.is_wanted, (queue.popleft() for _ in range(len(queue)))), None)
        if not queue:
            waiting.pop(source, None)
        return job

    def dismiss(host: _Host) -> None:
        hosts.remove(host)
        host.close()

    hosts: list[_Host] = []
    try:
        while waiting or hosts:
            while waiting and len(hosts) < workers:
                busy = {host.job.source for host in hosts}
                source = next((s for s in waiting if s not in busy), next(iter(waiting)))
                hosts += map(_Host, filter(None, [take(source)]))
            patience = min((host.deadline for host in hosts), default=0) - time.monotonic()
            wait([host.connection for host in hosts], min(max(patience, 0), 60))
            for host in list(hosts):
                job, reply = host.job, host.poll(watch)
                if reply is None:
                    continue
                yield job, reply
                if not reply.lost and (following := take(job.source)):
                    host.assign(following)
                else:
                    dismiss(host)
            for host in [host for host in hosts if not watch.is_wanted(host.job)]:
                dismiss(host)
    finally:
        for host in hosts:
            host.close()


def start_server(sources: Iterable[Source]) -> None:
    """Returns at once, so that the server's imports and the caller's own run side by side."""
    _configure_server(sources)
    multiprocessing.forkserver.ensure_running()


def stop_server() -> None:
    """For the end of a command, after which no process of ours may be left."""
    kill_descendants(os.getpid())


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
    usual = tempfile.gettempdir()
    if len(os.fsencode(usual)) > LONGEST_SOCKET_FOLDER:
        tempfile.tempdir = "/tmp"
        try:
            multiprocessing.util.get_temp_dir()  # where the server's socket will be
        finally:
            tempfile.tempdir = usual


class _Host:
    """The parent's end of a host process."""

    def __init__(self, job: Job) -> None:
        self.log = tempfile.NamedTemporaryFile(prefix="harness-")  # noqa: SIM115
        self.slate = tempfile.NamedTemporaryFile(prefix="harness-")  # noqa: SIM115
        self.slate.truncate(SLATE_BYTES)
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("forkserver").Process(
            target=serve, args=(theirs, self.log.name, self.slate.name)
        )
        self.process.start()
        theirs.close()
        self.assign(job)

    def assign(self, job: Job) -> None:
        self.job, self.deadline = job, time.monotonic() + job.seconds
        self.interim: Any = None
        self.log.truncate(0)
        os.pwrite(self.slate.fileno(), bytes(SLATE_BYTES), 0)
        with suppress(OSError):  # a dead host shows up in `poll`
            self.connection.send(job)

    def poll(self, watch: Watch) -> Reply | None:
        if not self.connection.poll():
            if time.monotonic() < self.deadline:
                return None
            self._ask_for_stack()
            advice = "use --timeout, or claim.budget with more seconds or fewer cases"
            return self._reply(lost=f"timeout: killed after {self.job.seconds:g} s; {advice}")
        try:
            message = self.connection.recv()
        except (EOFError, OSError):
            self.process.join(1)
            return self._reply(lost=describe_death(self.process.exitcode))
        if message == LOADED:
            self.deadline = time.monotonic() + self.job.seconds
            return None
        if isinstance(message.value, Progress):
            watch.on_progress(self.job, message.value)
            return None
        if not message.final:
            self.interim = message.value
            return None
        return self._reply(message.value, message.lost)

    def _ask_for_stack(self) -> None:
        """It shows where a hang is. A watchdog thread would race with the check, and crash it."""
        assert self.process.pid is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, SHOW_STACK)
        time.sleep(STACK_SECONDS)

    def _reply(self, value: Any = None, lost: str = "") -> Reply:
        size = os.fstat(self.log.fileno()).st_size
        tail = os.pread(self.log.fileno(), 2**15, max(0, size - 2**15)).decode(errors="replace")
        output, *stack = re.split(r"Fatal Python error: |Stack \(most", tail, maxsplit=1)
        name = self.job.source.name
        if lost and (frame := re.search(rf'File "{re.escape(name)}", line (\d+)', "".join(stack))):
            lost = f"{name}:{frame[1]}: {lost}"
        case = os.pread(self.slate.fileno(), SLATE_BYTES, 0).rstrip(b"\0").decode(errors="replace")
        lost += f"\nwhile running the case {case}" if lost and case else ""
        return Reply(self.interim if lost else value, lost, output[-OUTPUT_KEPT:].strip())

    def close(self) -> None:
        assert self.process.pid is not None
        kill_family(self.process.pid)
        self.process.kill()  # it may not have its own group yet
        self.process.join()
        self.connection.close()
        self.log.close()
        self.slate.close()
