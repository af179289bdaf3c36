"""Running one problem's solvers, each in its own process, and scoring them into rows."""

import gc
import math
import os
import pickle
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Literal, TypeVar

import cloudpickle
import msgspec
from threadpoolctl import threadpool_limits

from harness.bench.selection import Heat
from harness.bench.suite import Problem, Score, Solver, Unavailable
from harness.bench.timing import FEWEST_ROUNDS, Schedule, Timing, time_solver
from harness.environment import SINGLE_THREADED
from harness.mistakes import explain
from harness.processes import ChildDied, Send, detach, leaving_no_process, run_in_fork
from harness.results import BenchRow

UNTIMED_LIMIT = 300.0  # seconds for building a problem, or for preparing and scoring


T = TypeVar("T")


class BrokenProblem(Exception):
    """The problem could not be built, or its scores could not be compared."""


@dataclass(frozen=True)
class Attempt:
    """What came of one solver's process."""

    status: Literal["ok", "timeout", "crash", "skipped"]
    message: str = ""
    timing: Timing | None = None
    score: Score | None = None
    claimed_optimal: bool | None = None
    measures: Mapping[str, float] = field(default_factory=dict)


def run_heat(heat: Heat, schedule: Schedule, unavailable: Mapping[str, str]) -> list[BenchRow]:
    """`unavailable` gives the reason for each solver that is not installed."""
    with TemporaryDirectory(prefix="harness-bench-") as name:
        stored = Path(name, "problem.pickle")
        try:
            _isolated(partial(_build, heat.problem, stored), Path(name), UNTIMED_LIMIT)
        except ChildDied as error:
            raise BrokenProblem(f"the problem could not be built: {error}") from error
        attempts = [
            Attempt("skipped", unavailable[solver.name])
            if solver.name in unavailable
            else _attempt(heat, solver, stored, _schedule(heat.problem, solver, schedule))
            for solver in heat.solvers
        ]
    rows = [
        make_row(heat, *pair) for pair in zip(heat.solvers, _regraded(heat, attempts), strict=True)
    ]
    return _with_speedups(heat, rows) if heat.problem.raced else rows


def make_row(heat: Heat, solver: Solver, attempt: Attempt) -> BenchRow:
    """Plain finite numbers only: JSON has neither numpy's types nor NaN."""
    problem, timing, score = heat.problem, attempt.timing, attempt.score or Score(None, "")
    measures = {**attempt.measures, **score.measures}
    return BenchRow(
        suite=heat.suite.name,
        problem=problem.name,
        solver=solver.name,
        status=attempt.status if score.correct else "wrong",
        ours=solver.ours,
        contest="accuracy" if not problem.raced else "speed" if solver.raced else "none",
        family=problem.family,
        size=float(problem.size),
        size_name=problem.size_name,
        seconds=float(timing.seconds) if timing else None,
        spread=_finite(timing.spread) if timing else None,
        rounds=timing.rounds if timing else 0,
        peak_bytes=int(timing.peak_bytes) if timing and timing.peak_bytes is not None else None,
        accuracy=_finite(score.accuracy),
        accuracy_name=score.name,
        higher_is_better=score.higher_is_better,
        claimed_optimal=None if attempt.claimed_optimal is None else bool(attempt.claimed_optimal),
        measures={name: float(v) for name, v in measures.items() if _finite(v) is not None},
        message=attempt.message or score.message,
    )


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _schedule(problem: Problem, solver: Solver, schedule: Schedule) -> Schedule:
    limits = [limit for limit in (problem.timeout, solver.timeout) if limit]
    rounds = solver.rounds if problem.raced else 1
    return replace(schedule, timeout=min(limits, default=schedule.timeout), rounds=rounds)


def _isolated(work: Callable[[], T], folder: Path, seconds: float) -> T:
    """The result of `work` on one thread. No process that it started outlives the call."""
    log = folder / "output.log"

    def serve(_: Send) -> T:
        detach(str(log))
        gc.freeze()  # or each collection would walk, and so copy, all that the parent imported
        os.environ.update(SINGLE_THREADED, RAYON_NUM_THREADS="1")  # Clarabel's pool is Rayon
        threadpool_limits(1)
        return work()

    try:
        with leaving_no_process():
            return run_in_fork(serve, seconds)
    except ChildDied as death:
        last_words = log.read_text(errors="replace").strip().rpartition("\n")[2][-300:].lstrip(".")
        raise ChildDied(f"{death}. {last_words}".strip(), death.exit_code) from None


def _build(problem: Problem, stored: Path) -> None:
    with stored.open("wb") as file:
        cloudpickle.dump(problem.build(**problem.parameters), file)


def _read(stored: Path) -> Any:
    with stored.open("rb") as file:
        return pickle.load(file)


def _attempt(heat: Heat, solver: Solver, stored: Path, schedule: Schedule) -> Attempt:
    folder = Path(mkdtemp(dir=stored.parent))
    work = partial(_solve_and_score, heat, solver, stored, schedule, folder)
    calls = 1 + (schedule.rounds or FEWEST_ROUNDS)
    try:
        return _isolated(work, folder, calls * schedule.timeout + UNTIMED_LIMIT)
    except ChildDied as error:
        if error.exit_code != -signal.SIGALRM:
            return Attempt("crash", str(error))
        limit = Timing(schedule.timeout, spread=None, rounds=0, peak_bytes=None)
        return Attempt("timeout", f"stopped after {schedule.timeout:g} s", limit)


def _solve_and_score(
    heat: Heat, solver: Solver, stored: Path, schedule: Schedule, folder: Path
) -> Attempt:
    try:
        answer, timing = time_solver(solver, _read(stored), schedule, folder)
    except Unavailable as error:
        return Attempt("skipped", str(error))
    except BaseException as error:
        return Attempt("crash", explain(error))
    try:
        # The data is read anew, since the solver may have written to its copy.
        score = _checked(heat.suite.score(heat.problem, _read(stored), answer.value))
    except Exception as error:
        message = f"the answer could not be scored: {explain(error)}"
        score = Score(None, correct=False, message=message)
    measures = {name: float(value) for name, value in answer.measures.items()}
    return Attempt("ok", "", timing, score, answer.claimed_optimal, measures)


def _checked(score: object) -> Score:
    if not isinstance(score, Score):
        raise TypeError(f"scoring must return a Score, not {type(score).__name__}")
    if score.accuracy is not None and not math.isfinite(score.accuracy):
        message = score.message or f"{score.name} is {score.accuracy}"
        return replace(score, accuracy=None, correct=False, message=message)
    return replace(score, measures={name: float(v) for name, v in score.measures.items()})


def _regraded(heat: Heat, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Only scores with an accuracy take part, and a wrong answer stays wrong."""
    scores = [a.score for a in attempts if a.score and a.score.accuracy is not None]

    def regraded(attempt: Attempt) -> Attempt:
        if attempt.score is None or attempt.score.accuracy is None:
            return attempt
        score = _checked(heat.suite.regrade(heat.problem, attempt.score, scores))
        return replace(
            attempt, score=replace(score, correct=score.correct and attempt.score.correct)
        )

    try:
        return [regraded(attempt) for attempt in attempts]
    except Exception as error:
        raise BrokenProblem(f"the scores could not be regraded: {explain(error)}") from error


def _with_speedups(heat: Heat, rows: Sequence[BenchRow]) -> list[BenchRow]:
    raced = {solver.name for solver in heat.solvers if solver.raced}
    times = {
        r.solver: r.seconds for r in rows if r.status == "ok" and r.solver in raced and r.seconds
    }
    peers = [row.solver for row in rows if row.solver in times and not row.ours]
    fastest = min(peers, key=times.__getitem__, default="")
    return [
        msgspec.structs.replace(row, speedup=times[fastest] / times[row.solver], baseline=fastest)
        if peers and row.solver in times
        else row
        for row in rows
    ]
