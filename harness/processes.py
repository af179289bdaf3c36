"""Work in a forked process, which starts with every import done and can be killed whole."""

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
Send = Callable[[Any], None]

_SET_CHILD_SUBREAPER = 36
# A grandchild may hold the pipe open, so a death is also looked for this often.
_POLL_SECONDS = 0.2


class ChildDied(Exception):
    """A process ended without its result. The exit code is None if its time ran out."""

    def __init__(self, message: str, exit_code: int | None = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code


def run_in_fork(
    work: Callable[[Send], T],
    seconds: float = math.inf,
    on_interim: Send = lambda value: None,
    master: Connection | None = None,
) -> T:
    """The result of `work`, which is given a function that sends values to `on_interim`.

    If `master` speaks or hangs up meanwhile, the work is killed and BrokenPipeError raised.
    """
    reader, writer = multiprocessing.Pipe(duplex=False)

    def serve() -> None:
        if master:
            master.close()
        writer.send((True, work(lambda value: writer.send((False, value)))))

    child = multiprocessing.get_context("fork").Process(target=serve)
    child.start()
    writer.close()
    deadline = time.monotonic() + seconds
    try:
        while time.monotonic() < deadline:
            alive = child.is_alive()
            ready = wait([reader, master] if master else [reader], _POLL_SECONDS)
            if master in ready:
                raise BrokenPipeError
            if ready:
                is_final, value = reader.recv()
                if is_final:
                    return value
                on_interim(value)
            elif not alive:
                raise EOFError
        raise ChildDied(f"still running after {seconds:g} s")
    except EOFError:
        child.join()
        raise ChildDied(describe_death(child.exitcode), child.exitcode) from None
    finally:
        child.kill()
        child.join()
        reader.close()


def describe_death(exit_code: int | None) -> str:
    if exit_code is None or exit_code >= 0:
        return f"crash: the process exited with status {exit_code}"
    hint = ", perhaps for lack of memory" if -exit_code == signal.SIGKILL else ""
    return f"crash: killed by signal {-exit_code} ({signal.strsignal(-exit_code)}){hint}"


def detach(log: str) -> None:
    """Start a process group of one's own, which reads nothing and prints into the file `log`."""
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr = open(log, "a", buffering=1, errors="backslashreplace")  # noqa: SIM115
    for descriptor in (1, 2):
        os.dup2(sys.stdout.fileno(), descriptor)


@contextmanager
def leaving_no_process() -> Iterator[None]:
    """Kills all that the block started, on Linux also what left its group or lost its parent."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    earlier = psutil.Process().children(recursive=True)
    try:
        yield
    finally:
        kill_descendants(os.getpid(), earlier)


def kill_descendants(pid: int, spared: Collection[psutil.Process] = ()) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                if process not in spared:
                    process.kill()


def kill_family(pid: int) -> None:
    """A process with its group, and with descendants that left the group."""
    kill_descendants(pid)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
