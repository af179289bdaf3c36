"""Options and manners that several commands share."""

import math
import os
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click


class Refusal(click.ClickException):
    """Wrong usage that one line explains."""

    exit_code = 2


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_seconds(_: click.Context, __: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise click.BadParameter("give a positive number of seconds")
    return seconds


selectors = click.argument("selectors", nargs=-1, metavar="[ID | GLOB | PATH | PATH::ID]...")
jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    default=min(_usable_cores(), 256),
    metavar="N",
    help="Checks to run at once.  [default: all cores]",
)
timeout = click.option(
    "--timeout",
    type=float,
    callback=_check_seconds,
    metavar="SECONDS",
    help="Time limit for each check with its mutants.  [default: its budget, or 120]",
)
out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="reports/latest",
    show_default=True,
    help="The folder for the results and their reports.",
)


def check_writable(out: Path) -> None:
    """Before the run, whose results would otherwise have nowhere to go."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise Refusal(f"cannot write to {out}: {error.strerror}") from None


@contextmanager
def child_processes() -> Iterator[None]:
    """A block that may run claim files. However it ends, it leaves no process behind."""
    from harness.runner.discovery import SelectionError
    from harness.runner.isolation import stop_server

    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)
    try:
        yield
    except SelectionError as error:
        raise Refusal(str(error)) from None
    finally:
        stop_server()
