"""A whole benchmark run: its heats, targets, failures and environment."""

import importlib
import platform
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path

import msgspec

from harness.bench.comparison import changes
from harness.bench.heat import Attempt, BrokenProblem, make_row, run_heat
from harness.bench.selection import Heat, left_out
from harness.bench.suite import Solver, Suite, Unavailable
from harness.bench.timing import Schedule
from harness.environment import describe_environment, timestamp
from harness.mistakes import explain
from harness.results import BenchChange, BenchRow, BenchRun, BenchTarget

EFFORTS = {
    "quick": Schedule(timeout=20, seconds=0.2, slow=0.5),
    "full": Schedule(timeout=120, seconds=1.0, slow=3.0),
}
# Beyond the libraries that every result file records.
PEER_PACKAGES = ("pytest-benchmark", "highspy", "clarabel", "scs")


def run_bench(
    heats: Sequence[Heat],
    profile: str = "full",
    *,
    baseline: BenchRun | None = None,
    cpu_time: bool = False,
    on_heat: Callable[[Sequence[BenchRow]], None] = lambda rows: None,
) -> BenchRun:
    """Run the heats one after another. An interrupt keeps the finished ones."""
    started, start = timestamp(), time.perf_counter()
    schedule = replace(EFFORTS[profile], clock=time.process_time if cpu_time else time.perf_counter)
    suites = {heat.suite.name: heat.suite for heat in heats}
    environment = _machine() | {"clock": "CPU time" if cpu_time else "wall time"}
    rows: list[BenchRow] = []
    failures: list[str] = []
    try:
        for suite in suites.values():
            own = [heat for heat in heats if heat.suite is suite]
            versions, unavailable = _probe({s.name: s for heat in own for s in heat.solvers})
            environment |= versions
            for heat in own:
                finished, faults = _run(heat, schedule, unavailable, baseline)
                rows += finished
                failures += faults
                on_heat(finished)
    except KeyboardInterrupt:
        failures.append("The run was interrupted.")

    targets: list[BenchTarget] = []
    for suite in suites.values():
        try:
            targets += _targets(suite, rows)
        except Exception as error:
            failures.append(f"{suite.name}: the targets could not be judged: {explain(error)}")
    return BenchRun(
        rows=rows,
        targets=targets,
        suites={name: suite.description for name, suite in suites.items()},
        profile=profile,
        failures=[*failures, *_failures_of_run(rows, baseline)],
        left_out=left_out(heats),
        compared=[
            BenchChange(
                suite=c.row.suite, problem=c.row.problem, solver=c.row.solver, growth=c.factor
            )
            for c in changes(baseline.rows if baseline else [], rows)
        ],
        started=started,
        seconds=time.perf_counter() - start,
        environment=environment,
    )


def _run(
    heat: Heat, schedule: Schedule, unavailable: Mapping[str, str], baseline: BenchRun | None
) -> tuple[list[BenchRow], list[str]]:
    """The rows of a heat and its failures. A slowdown counts only if a second run shows it too."""
    where = f"{heat.suite.name}, {heat.problem.name}"
    earlier = baseline.rows if baseline else []
    try:
        rows = run_heat(heat, schedule, unavailable)
        if any(c.is_slowdown for c in changes(earlier, rows)) and not any(map(_is_fault, rows)):
            rows = run_heat(heat, schedule, unavailable)
    except BrokenProblem as error:
        broken = Attempt("crash", str(error))
        return [make_row(heat, solver, broken) for solver in heat.solvers], [f"{where}: {error}"]
    outcomes = {"wrong": "was wrong", "timeout": "timed out", "crash": "crashed"}
    faults = [
        f"{where}: {row.solver} {outcomes[row.status]}. {row.message}".strip()
        for row in filter(_is_fault, rows)
    ]
    return rows, faults + [
        f"{where}: {change.row.solver} has become {change.factor:.1f}× slower against its peers."
        for change in changes(earlier, rows)
        if change.is_slowdown
    ]


def _is_fault(row: BenchRow) -> bool:
    return row.ours and row.status not in ("ok", "skipped")


def _failures_of_run(rows: Sequence[BenchRow], baseline: BenchRun | None) -> Iterator[str]:
    if not any(row.rounds for row in rows):
        yield "No solver was timed."
    elif baseline and not changes(baseline.rows, rows):
        yield "Nothing could be compared: no problem has our solver and a right peer in both runs."


def _targets(suite: Suite, rows: Sequence[BenchRow]) -> list[BenchTarget]:
    own = [row for row in rows if row.suite == suite.name]
    return [
        msgspec.structs.replace(t, suite=suite.name, met=None if t.met is None else bool(t.met))
        for t in suite.targets(own)
    ]


def _probe(solvers: Mapping[str, Solver]) -> tuple[dict[str, str], dict[str, str]]:
    """The versions of what the solvers need, and why some of them cannot run.

    The imports happen here once, and every child process inherits them.
    """
    versions, unavailable = {}, {}
    for name, solver in solvers.items():
        try:
            for module in solver.requires:
                importlib.import_module(module)
                package = importlib.import_module(module.partition(".")[0])
                if package.__name__ not in ("harness", "sklearn", "flint"):
                    versions[package.__name__] = str(getattr(package, "__version__", "installed"))
            if solver.version:
                versions[name] = str(solver.version())
        except ModuleNotFoundError as error:
            unavailable[name] = f"{error.name} is not installed"
        except Unavailable as error:
            unavailable[name] = str(error)
        except Exception as error:
            unavailable[name] = f"it cannot be loaded: {explain(error)}"
    return versions, unavailable


def _machine() -> dict[str, str]:
    listing = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    return {
        "cpu": model[1] if model else platform.processor() or platform.machine(),
        **describe_environment(),
        **{name: found.version for name in PEER_PACKAGES for found in distributions(name=name)},
    }
