"""Work in a forked process, which starts with every import done and can be killed whole."""

import contextlib
import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

import psutil
from threadpoolctl import threadpool_limits

from harness.environment import SINGLE_THREADED

T = TypeVar("T")


class ChildDied(Exception):
    def __init__(self, message: str, *, by_alarm: bool = False) -> None:
        super().__init__(message)
        self.by_alarm = by_alarm


def run_in_child(work: Callable[[], T], folder: Path, timeout: float) -> T:
    """The result of `work` on one thread. No process that it started outlives the call."""
    result, log = folder / "result.pickle", folder / "output.log"
    result.unlink(missing_ok=True)
    sys.stdout.flush()
    sys.stderr.flush()
    pid = os.fork()
    if pid == 0:
        _serve(work, result, log)
    try:
        status = psutil.Process(pid).wait(timeout)
    except psutil.TimeoutExpired:
        raise ChildDied(f"still running after {timeout:g} s") from None
    finally:
        _kill_group(pid)
    if status == 0 and result.exists():
        return pickle.loads(result.read_bytes())
    cause = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
    last_words = log.read_text(errors="replace").strip().rpartition("\n")[2][-300:].lstrip(".")
    message = f"the process ended early ({cause}). {last_words}".strip()
    raise ChildDied(message, by_alarm=status == -signal.SIGALRM)


def _serve(work: Callable[[], object], result: Path, log: Path) -> NoReturn:
    try:
        os.setsid()
        gc.freeze()  # or each collection would walk, and so copy, all that the parent imported
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        sys.stdout = sys.stderr = log.open("w", buffering=1, errors="backslashreplace")
        os.dup2(sys.stdout.fileno(), 1)
        os.dup2(sys.stdout.fileno(), 2)
        os.environ.update(SINGLE_THREADED, RAYON_NUM_THREADS="1")  # Clarabel's pool is Rayon
        threadpool_limits(1)
        result.write_bytes(pickle.dumps(work()))
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _kill_group(pid: int) -> None:
    with contextlib.suppress(ChildProcessError):  # it has been waited for
        if os.waitpid(pid, os.WNOHANG)[0] == 0:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
