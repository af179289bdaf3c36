"""The process that holds one claim file, and forks for each job on it."""

import ctypes
import faulthandler
import multiprocessing
import os
import pkgutil
import resource
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

import psutil

from harness.runner.sources import Source

LOADED = "loaded"
MEMORY_SHARE = 0.5
_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True, eq=False)
class Job:
    source: Source
    action: str  # a function of harness.runner.loading, called with the source and the arguments
    arguments: tuple[Any, ...]
    seconds: float


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    lost: str = ""  # why the job did not finish; the value is then its last interim one, if any
    output: str = ""  # the end of what the job printed
    final: bool = True


def kill_descendants(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def kill_family(pid: int) -> None:
    """A host with its group, and with descendants that left the group, as GNU timeout does."""
    kill_descendants(pid)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def describe_death(exit_code: int | None) -> str:
    if exit_code is None or exit_code >= 0:
        return f"crash: the process exited with status {exit_code}"
    hint = ", perhaps for lack of memory" if -exit_code == signal.SIGKILL else ""
    return f"crash: killed by signal {-exit_code} ({signal.strsignal(-exit_code)}){hint}"


def serve(parent: Connection, log: str) -> None:
    """The host: a process group of its own, which takes along whatever a check starts."""
    os.setsid()
    if sys.platform == "linux":  # adopt what a finished check leaves running, so that it is found
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream.fileno())
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    faulthandler.enable(all_threads=False)
    _limit_resources()
    with suppress(EOFError, OSError):
        job = parent.recv()
        _action("prepare")(job.source)
        parent.send(LOADED)
        while True:
            # Describing runs none of the file's code, so it needs no process of its own.
            describing = job.action == "describe"
            parent.send(
                Outcome(_action(job.action)(job.source))
                if describing
                else _run_in_fork(job, parent)
            )
            job = parent.recv()
    kill_family(os.getpid())  # the parent is gone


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

    def interim(value: Any) -> None:
        writer.send(Outcome(value, final=False))

    def work() -> None:
        parent.close()
        faulthandler.dump_traceback_later(0.9 * job.seconds)  # shows where a hang is
        value = _action(job.action)(job.source, *job.arguments, interim=interim)
        writer.send(Outcome(value))

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    writer.close()
    try:
        while parent not in wait([reader, parent]):
            outcome: Outcome = reader.recv()
            if outcome.final:
                return outcome
            parent.send(outcome)
        raise BrokenPipeError
    except EOFError:
        child.join()
        return Outcome(lost=describe_death(child.exitcode))
    finally:
        child.kill()
        child.join()
        reader.close()
