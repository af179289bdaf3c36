"""How often search refutes a statement that is barely false, beside plain hypothesis."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import hypothesis
from hypothesis import strategies as st

from harness import verify
from harness.bench import Answer, Problem, Score, Solver, Suite, target
from harness.bench.suites.counterexamples import classical, extremal, held_out, structures
from harness.bench.suites.counterexamples.statement import ATOL, Statement
from harness.checks.relations import RTOL
from harness.checks.storage import restore
from harness.results import BenchRow, BenchTarget, Verdict

OURS, PEER = "lemma-harness", "plain hypothesis"
PARTS = {
    "tuning, classical": classical,
    "tuning, extremal": extremal,
    "held-out, numbers": held_out,
    "held-out, structures": structures,
}
# The number of seeds, and the step through the statements.
EFFORTS = {"quick": (1, 4), "full": (10, 1)}
TWIN_SEEDS = 3  # a true twin takes its whole budget, which is most of the suite's time

DESCRIPTION = """\
Sharp inequalities in up to 25 variables, and on graphs, Boolean functions and other finite \
structures. Each has a false twin whose constant is 0.01% to 1% past the best one. The search was \
tuned on the first two parts; the held-out parts were written afterwards. A held-out \
statement moves to the tuning parts once a miss on it has led to a change, so new statements are \
missed more often than the held-out figure suggests. The full profile tries \
each false twin on 10 seeds, and each true one on 3.

The harness runs its default profile on both twins. Plain hypothesis draws from the same domains, \
with no limit on its examples, for as long as the harness's whole search takes on the true twin. \
That is more time than the harness uses when it finds a counterexample. Every counterexample is \
evaluated again before it counts, and a true twin that fails makes the row wrong."""

Values = dict[str, Any]


@dataclass(frozen=True)
class Findings:
    counterexamples: list[Values | None]  # one for each run
    false_alarms: int = 0


def statements(part: ModuleType) -> list[Statement]:
    return [value for value in vars(part).values() if isinstance(value, Statement)]


def _runs(part: str, seeds: int, step: int) -> list[tuple[Statement, int]]:
    return [
        (statement, seed) for statement in statements(PARTS[part])[::step] for seed in range(seeds)
    ]


def _violates(statement: Statement, values: Values) -> bool:
    left, right = statement.compare(values, false=True)
    return left - right > ATOL + RTOL * max(abs(left), abs(right))


def _harness(runs: Sequence[tuple[Statement, int]]) -> Answer:
    found: list[Values | None] = []
    false_alarms, seconds = 0, 0.0
    for statement, seed in runs:
        claim, started = statement.claim(false=True), time.process_time()
        [result] = verify(claim, seed=seed, raises=False).checks
        seconds += time.process_time() - started
        stored = result.counterexample and result.counterexample.values
        found.append(dict(restore(claim.checks[result.name], stored).values) if stored else None)
        if seed < TWIN_SEEDS:
            twin = verify(statement.claim(false=False), seed=seed, raises=False)
            false_alarms += twin.verdict is Verdict.FAIL
    return Answer(Findings(found, false_alarms), seconds=seconds)


def _plain_hypothesis(runs: Sequence[tuple[Statement, int]]) -> Answer:
    allowed: dict[str, float] = {}
    found, seconds = [], 0.0
    for statement, seed in runs:
        if statement.name not in allowed:
            started = time.process_time()
            verify(statement.claim(false=False), raises=False)
            allowed[statement.name] = time.process_time() - started
        started = time.process_time()
        found.append(_draw_until(statement, seed, started + allowed[statement.name]))
        seconds += time.process_time() - started
    return Answer(Findings(found), seconds=seconds)


class _Stop(BaseException):
    pass


def _draw_until(statement: Statement, seed: int, deadline: float) -> Values | None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.fixed_dictionaries(dict(statement.domains)))
    def test(values: Values) -> None:
        if _violates(statement, values):
            raise _Stop(values)
        if time.process_time() > deadline:
            raise _Stop(None)

    try:
        test()
    except _Stop as stop:
        return stop.args[0]
    return None


def _score(_: Problem, runs: Sequence[tuple[Statement, int]], findings: Findings) -> Score:
    pairs = zip(runs, findings.counterexamples, strict=True)
    missed = [s.name for (s, _), values in pairs if values is None or not _violates(s, values)]
    counts = ", ".join(f"{name} ({missed.count(name)})" for name in dict.fromkeys(missed))
    return Score(
        1 - len(missed) / len(runs),
        "share refuted",
        correct=not findings.false_alarms,
        higher_is_better=True,
        measures={
            "runs": len(runs),
            "misses": len(missed),
            "true twins failed": findings.false_alarms,
        },
        message=f"missed: {counts}" if 0 < len(set(missed)) <= 5 else "",
    )


def _targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    def total(measure: str, solver: str, part: str) -> float | None:
        own = [r for r in rows if r.solver == solver and r.problem.startswith(part) and r.measures]
        return sum(row.measures[measure] for row in own) if own else None

    for part, name in (("", "whole corpus"), ("held-out", "held-out part")):
        runs, misses = total("runs", OURS, part), total("misses", OURS, part)
        theirs = total("misses", PEER, part)
        refuted = 1 - misses / runs if runs and misses is not None else None
        ratio = misses / theirs if theirs and misses is not None else None
        yield target(f"Refuted, {name}", [refuted], at_least=0.99, style="{:.1%}")
        yield target(
            f"Misses over plain hypothesis's, {name}", [ratio], at_most=0.25, style="{:.3f}"
        )
    alarms = total("true twins failed", OURS, "")
    yield target("True twins that fail", [alarms], at_most=0, style="{:.0f}")


suite = Suite(
    "counterexamples",
    DESCRIPTION,
    problems=[
        Problem(
            f"{part}: {len(statements(module)[::step])} statements × {seeds}",
            _runs,
            {"part": part, "seeds": seeds, "step": step},
            profiles=[profile],
            raced=False,
            timeout=200 * seeds,
        )
        for profile, (seeds, step) in EFFORTS.items()
        for part, module in PARTS.items()
    ],
    solvers=[Solver(OURS, _harness, ours=True), Solver(PEER, _plain_hypothesis)],
    score=_score,
    targets=_targets,
)
