"""Options and manners that several commands share."""

import math
import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

import click

from harness.profiles import SCALES

PLOT_FORMATS = (".svg", ".png", ".pdf")


class Refusal(click.ClickException):
    """Wrong usage that one line explains."""

    exit_code = 2


class ExpressionCommand(click.Command):
    """A command whose argument may start with a minus sign, and whose mistakes take one line."""

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]  # a short -h would be found inside -tanh(x)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, ["--help" if arg == "-h" else arg for arg in args])
        except click.UsageError as error:
            raise Refusal(error.format_message()) from None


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
profile = click.option(
    "--profile",
    type=click.Choice(list(SCALES)),
    default="full",
    show_default=True,
    help="How hard to search.",
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    metavar="N",
    help="One seed always gives the same verdicts.  [default: 0]",
)
out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="reports/latest",
    show_default=True,
    help="The folder for the results and their reports.",
)


def plot(help: str) -> Callable[[Any], Any]:
    def check(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path is not None:
            if path.suffix.lower() not in PLOT_FORMATS:
                raise Refusal(f"the name of the plot must end in one of {', '.join(PLOT_FORMATS)}")
            check_writable(path.parent)
        return path

    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option("--plot", type=kind, callback=check, metavar="FILE", help=help)


def save_plot(figure: Any, path: Path) -> None:
    from harness.figures import save

    with writing(path):
        save(figure, path)


@contextmanager
def reporting(out: Path, kind: Literal["verify", "bench"]) -> Iterator[None]:
    """Around a run that will write its reports into `out`."""
    from harness.report import superseding

    with ExitStack() as stack:
        with writing(out):
            stack.enter_context(superseding(out, kind, undone_by=Refusal))
        yield


@contextmanager
def writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"cannot write to {out}: {error.strerror or error}") from None


def check_writable(out: Path) -> None:
    """Before the run, whose results would otherwise have nowhere to go."""
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()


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
