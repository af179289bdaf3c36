"""Best L1 approximation under the Gaussian, beside linear programs on a grid."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from harness.bench import Answer, Problem, Solver, Suite, speedup, target
from harness.bench.suites.approximation.peers import with_cvxpy, with_linprog
from harness.bench.suites.approximation.problems import FULL, PIECEWISE_LINEAR, Task, problems
from harness.bench.suites.approximation.scoring import score
from harness.gaussian import BestApproximation, best_approximation
from harness.gaussian.approximation.model.cells import forget_models
from harness.gaussian.functions.inputs import read_function
from harness.results import BenchRow, BenchTarget

OURS, CERTIFIED, BATCH = "lemma-harness", "lemma-harness, certified", "lemma-harness, all cases"
LINPROG = "scipy linprog"

DESCRIPTION = """\
The polynomial of a given degree that is nearest to f in L1 of the standard Gaussian.

The peers solve the dual linear program on 4,000 grid points in the well-conditioned basis, except \
for one that uses the obvious basis, orthonormal under the Gaussian. Our times include reading the \
expression, with nothing cached.

The harness integrates |f − p| for each returned polynomial, and gives its relative excess over the \
optimum. A peer is right within 1e-2, and our solver within 1e-9."""


def solve(task: Task, certify: bool) -> Answer:
    forget_models()  # every round pays for reading and modelling the function
    best = best_approximation(read_function(task.shape.text), task.degree, certify=certify)
    return Answer(best, claimed_optimal=best.certified if certify else None)


def solve_all(cases: list[tuple[Any, int]]) -> list[BestApproximation[Any]]:
    return [best_approximation(f, degree) for f, degree in cases]


def up_to(degree: int, problem: Problem) -> bool:
    return problem.raced and problem.size <= degree


def cvxpy_peer(name: str, solver: str, stretch: int = 2) -> Solver:
    return Solver(
        name,
        partial(with_cvxpy, solver=solver, stretch=stretch),
        applies=lambda problem: problem.family == "threshold" and problem.size <= 200,
        requires=["cvxpy"],
        profiles=FULL,
        timeout=20,
    )


def targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    def ratios(families: Sequence[str], solver: str) -> list[float | None]:
        return [speedup(rows, f"{family}, degree 200", solver, [LINPROG]) for family in families]

    def ours(start: str) -> list[BenchRow]:
        return [
            row for row in rows if row.solver in (OURS, BATCH) and row.problem.startswith(start)
        ]

    def shares(start: str) -> list[float | None]:
        return [row.accuracy or 0.0 for row in ours(start)]

    def measures(start: str, name: str) -> list[float | None]:
        return [row.measures.get(name, float("inf")) for row in ours(start)]

    percent, small = "{:.0%}", "{:.0e}"
    yield target("Reference values enclosed", shares("reference"), at_least=1, style=percent)
    widths = measures("reference", "widest enclosure")
    yield target("Relative width of those enclosures", widths, at_most=1e-12, style=small)
    yield target(
        "Degree 200, a threshold, against linprog", ratios(["threshold"], OURS), at_least=100
    )
    errors = measures("threshold, degree 200", "absolute error")
    yield target("Degree 200, a threshold: absolute error", errors, at_most=1e-13, style=small)
    linear = ratios(PIECEWISE_LINEAR, OURS)
    yield target("Degree 200, piecewise linear, against linprog", linear, at_least=10)
    certified = ratios(["threshold", *PIECEWISE_LINEAR], CERTIFIED)
    yield target("Degree 200, certified, against uncertified linprog", certified, at_least=1)
    memory = [
        (row.peak_bytes and row.peak_bytes / 1e6) if row.status == "ok" else float("inf")
        for row in ours("threshold, degree 4000")
    ]
    yield target("Degree 4000, a threshold: memory", memory, at_most=1000, style="{:,.0f} MB")
    yield target("Random step functions certified", shares("random"), at_least=1, style=percent)


suite = Suite(
    "approximation",
    DESCRIPTION,
    problems=list(problems()),
    solvers=[
        Solver(OURS, partial(solve, certify=False), ours=True, applies=partial(up_to, 4000)),
        Solver(CERTIFIED, partial(solve, certify=True), ours=True, applies=partial(up_to, 1000)),
        Solver(BATCH, solve_all, ours=True, applies=lambda problem: not problem.raced),
        Solver(LINPROG, with_linprog, applies=partial(up_to, 200)),
        cvxpy_peer("cvxpy HiGHS", "HIGHS"),
        cvxpy_peer("cvxpy Clarabel", "CLARABEL"),
        cvxpy_peer("cvxpy SCS", "SCS"),
        cvxpy_peer("cvxpy HiGHS, obvious basis", "HIGHS", stretch=1),
    ],
    score=score,
    targets=targets,
)
