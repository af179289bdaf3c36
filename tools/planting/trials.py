"""Runs bundled checks in forked processes: to see which lines they reach, and with a bug in place.

A bug goes into the fork's own copy of the mathematics, and nothing is written to disk.
Checks run under the quick profile and without their mutants.
"""

import resource
import signal
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import FrameType
from typing import Any

import harness
from harness.checks.check import Check
from harness.checks.verdicts import run_strand
from harness.processes import ChildDied, Send, run_in_fork
from harness.profiles import SCALES
from harness.results import CheckResult, Verdict
from harness.runner.loading import load
from harness.runner.sources import Source
from tools.planting.bugs import MATHEMATICS, Bug

MOST_CPU_SECONDS = 40  # for one check, which without a bug takes about one
MOST_BYTES = 8 * 2**30

Line = tuple[str, int]


@dataclass(frozen=True)
class Reach:
    """The lines that one check runs, with those that its file runs as it loads."""

    source: Source
    check: str
    lines: frozenset[Line]
    seconds: float


class _Caught(Exception):
    pass


def reaches(source: Source, paths: Collection[str]) -> list[Reach]:
    def each_check(_: Send) -> list[tuple[Reach, list[str]]]:
        with _tracing(paths) as loading:
            checks = _checks(source)
        # A stated formula runs none of the mathematics.
        functions = [name for name, check in checks.items() if isinstance(check, Check)]
        return [run_in_fork(partial(one_check, name, loading)) for name in functions]

    def one_check(name: str, loading: set[Line], _: Send) -> tuple[Reach, list[str]]:
        started = time.process_time()
        with _tracing(paths) as lines:
            result = _run(source, name)
        if result.verdict is not Verdict.PASS:
            raise RuntimeError(f"{source.name}: {name} is {result.verdict} without any bug")
        seconds = time.process_time() - started
        return Reach(source, name, frozenset(lines | loading), seconds), list(sys.modules)

    found = run_in_fork(each_check)
    # Later forks then start with the libraries loaded.
    for module in sorted({name for _, names in found for name in names} - sys.modules.keys()):
        if not module.startswith(("harness", "_")):
            with suppress(ImportError):
                import_module(module)
    return [reach for reach, _ in found]


def first_red(bug: Bug, source: Source, checks: list[str] | None = None) -> str | None:
    """The first verdict other than pass among these checks, or all, and the name of its check."""
    try:
        run_in_fork(partial(_trial, bug, source, checks), on_interim=_stop)
    except _Caught as caught:
        return str(caught)
    except ChildDied:
        return "error: a crash, or no end"
    return None


def _stop(verdict: str) -> None:
    raise _Caught(verdict)


def _trial(bug: Bug, source: Source, names: list[str] | None, send: Send) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
    _plant(bug)
    if isinstance(load(source), str):
        return send("error: no import")

    def tell(result: CheckResult) -> None:
        if result.verdict is not Verdict.PASS:
            send(f"{result.verdict}: {result.name}")

    for name in names or _checks(source):
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
        tell(_run(source, name, tell))  # a violation is told before it is shrunk
    return None


def _plant(bug: Bug) -> None:
    for part in (*MATHEMATICS, "strategies"):
        vars(harness).pop(part, None)
        for name in [name for name in sys.modules if name.split(".")[:2] == ["harness", part]]:
            del sys.modules[name]
    load.cache_clear()
    get_code = SourceFileLoader.get_code

    def with_bug(loader: SourceFileLoader, name: str) -> Any:
        if loader.path == str(bug.path):
            return compile(bug.source, loader.path, "exec", dont_inherit=True)
        return get_code(loader, name)

    SourceFileLoader.get_code = with_bug  # type: ignore[method-assign, assignment]


def _checks(source: Source) -> dict[str, Any]:
    claims = load(source)
    if isinstance(claims, str):
        raise RuntimeError(claims)
    return claims[0].checks


def _run(
    source: Source, name: str, interim: Callable[[CheckResult], None] = lambda result: None
) -> CheckResult:
    check = _checks(source)[name]
    check = replace(check, mutants=() if isinstance(check, Check) else {})
    id = source.path.stem.replace("_", "-")
    return run_strand(id, name, check, 0, SCALES["quick"], 0, interim)


@contextmanager
def _tracing(paths: Collection[str]) -> Iterator[set[Line]]:
    lines: set[Line] = set()

    def on_line(frame: FrameType, event: str, argument: Any) -> Any:
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename in paths else None)
    try:
        yield lines
    finally:
        sys.settrace(None)
