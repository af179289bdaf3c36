import dataclasses

import pytest
from flint import arb

from harness.bench.suites.approximation import solve, suite
from harness.bench.suites.approximation.peers import with_cvxpy, with_linprog

PROBLEM = next(problem for problem in suite.problems if problem.name == "threshold, degree 5")
TASK = PROBLEM.build(**PROBLEM.parameters)


def test_the_grid_programs_agree_with_the_solver():
    for answer in with_linprog(TASK), with_cvxpy(TASK, "CLARABEL"), solve(TASK, certify=True):
        score = suite.score(PROBLEM, TASK, answer.value)
        assert score.correct and score.accuracy < 1e-5


@pytest.mark.parametrize("fault", ["polynomial", "error", "bounds"])
def test_a_wrong_answer_of_ours_is_caught(fault):
    best = solve(TASK, certify=True).value
    wrong = {
        "polynomial": best.polynomial.plus([1], arb(1e-3)),
        "error": best.error * (1 - 1e-6),
        "bounds": (arb(0.1), arb(0.2)),
    }
    assert not suite.score(
        PROBLEM, TASK, dataclasses.replace(best, **{fault: wrong[fault]})
    ).correct
