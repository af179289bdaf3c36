"""One solver on one problem under pytest-benchmark. All of this runs in a child process."""

import os
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
import pytest_benchmark.plugin
from pytest_benchmark.fixture import BenchmarkFixture

from harness.bench.memory import watch_memory
from harness.bench.suite import Answer, Solver

MOST_ROUNDS = 200
FEWEST_ROUNDS = 3

# Two tests, since a benchmark fixture serves once and the first call decides the number of rounds.
TESTS = """
def test_first_call(benchmark, stopwatch):
    stopwatch.first_call(benchmark)

def test_later_calls(benchmark, stopwatch):
    stopwatch.later_calls(benchmark)
"""


@dataclass(frozen=True)
class Schedule:
    timeout: float  # for one call
    seconds: float  # to spend on the timed rounds
    slow: float  # a first call that takes longer is the only round
    rounds: int | None = None
    clock: Callable[[], float] = time.perf_counter


@dataclass(frozen=True)
class Timing:
    seconds: float
    spread: float | None
    rounds: int
    peak_bytes: int | None


class Stopwatch:
    """A pytest plugin that holds the calls of one solver and what they gave."""

    def __init__(self, solver: Solver, data: Any, schedule: Schedule) -> None:
        self.solver, self.data, self.schedule = solver, data, schedule
        self.answer = Answer(None)
        self.timing: Timing | None = None
        self.error: BaseException | None = None
        self.cost = 0.0  # of the first call, with its preparation
        self.overhead = 0.0  # time that outside programs spent starting, which the clock omits
        self.peak: Callable[[], int | None] | None = None
        self.peak_bytes: int | None = None

    @pytest.fixture
    def stopwatch(self) -> "Stopwatch":
        return self

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            item.add_marker(pytest.mark.benchmark(timer=self._clock))

    def first_call(self, benchmark: BenchmarkFixture) -> None:
        """Measures memory and warms the caches. Its time counts only if no call follows."""
        start = time.perf_counter()
        self._time(benchmark, rounds=1)
        self.cost = time.perf_counter() - start

    def later_calls(self, benchmark: BenchmarkFixture) -> None:
        rounds = self.schedule.rounds
        if self.error or rounds == 1 or (rounds is None and self.cost > self.schedule.slow):
            pytest.skip("the first call was the only round")
        affordable = round(self.schedule.seconds / self.cost)
        self._time(benchmark, rounds or min(max(affordable, FEWEST_ROUNDS), MOST_ROUNDS))

    def _time(self, benchmark: BenchmarkFixture, rounds: int) -> None:
        try:
            benchmark.pedantic(self._solve, setup=self._prepare, rounds=rounds)
        except BaseException as error:  # pytest would swallow it, and Unavailable with it
            self.error = error
            return
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        if self.timing is None and self.peak:
            is_outside = self.answer.seconds is not None
            self.peak_bytes = self.answer.peak_bytes if is_outside else self.peak()
        if benchmark.stats and (stats := benchmark.stats.stats).median > 0:
            spread = stats.iqr if stats.rounds > 1 else None
            self.timing = Timing(stats.median, spread, stats.rounds, self.peak_bytes)

    def _prepare(self) -> tuple[tuple[Any], dict[str, Any]]:
        signal.setitimer(signal.ITIMER_REAL, 0)
        prepared = self.solver.prepare(self.data)
        self.peak = self.peak or watch_memory()
        # With no handler the signal ends the process at once, even inside compiled code.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, self.schedule.timeout)
        return (prepared,), {}

    def _solve(self, prepared: Any) -> None:
        start = self.schedule.clock()
        answer = self.solver.solve(prepared)
        self.answer = answer if isinstance(answer, Answer) else Answer(answer)
        if self.answer.seconds is not None:
            self.overhead += self.schedule.clock() - start - self.answer.seconds

    def _clock(self) -> float:
        return self.schedule.clock() - self.overhead


def time_solver(
    solver: Solver, data: Any, schedule: Schedule, folder: Path
) -> tuple[Answer, Timing]:
    """The last answer and the timing. No configuration of the user's project reaches pytest."""
    for name in [name for name in os.environ if name.startswith("PYTEST_")]:
        del os.environ[name]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    configuration, tests = folder / "pytest.ini", folder / "test_solver_timing.py"
    configuration.write_text(
        "[pytest]\naddopts = --noconftest --capture=no --assert=plain --import-mode=importlib -qq"
        " --no-summary -p no:cacheprovider -p no:faulthandler -p no:warnings -p no:logging\n"
    )
    tests.write_text(TESTS)
    stopwatch = Stopwatch(solver, data, schedule)
    pytest.main(
        [str(tests), "-c", str(configuration), f"--benchmark-storage=file://{folder}"],
        plugins=[pytest_benchmark.plugin, stopwatch],
    )
    if stopwatch.error:
        raise stopwatch.error
    if stopwatch.timing is None:
        raise RuntimeError("pytest-benchmark recorded no timing")
    return stopwatch.answer, stopwatch.timing
