"""Peak resident memory, which unlike tracemalloc sees what compiled solvers allocate."""

import contextlib
import ctypes
import sys
from collections.abc import Callable
from pathlib import Path


def watch_memory() -> Callable[[], int | None]:
    """Start a measurement. The result tells by how many bytes the process has peaked since.

    Only Linux lets a process reset its high-water mark; elsewhere the answer is None.
    """
    if sys.platform != "linux":
        return lambda: None
    with contextlib.suppress(AttributeError):  # not every C library has it
        ctypes.CDLL(None).malloc_trim(0)  # or the solver would reuse freed pages unseen
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return lambda: None
    before = _status()

    def peak() -> int:
        after = _status()
        library_code = after["RssFile"] - before["RssFile"]
        return max(0, after["VmHWM"] - before["VmRSS"] - library_code)

    return peak


def _status() -> dict[str, int]:
    lines = map(str.split, Path("/proc/self/status").read_text().splitlines())
    return {words[0][:-1]: 1024 * int(words[1]) for words in lines if words[-1] == "kB"}
