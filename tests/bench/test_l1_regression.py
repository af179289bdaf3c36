from dataclasses import replace

import numpy as np
import pytest

from harness.bench import Answer, Unavailable
from harness.bench.suites.l1_regression import problems, quantreg, score, suite, targets
from harness.results import BenchRow

PROBLEM = suite.problems[0]


@pytest.fixture(scope="module")
def data():
    return problems.gaussian(300, 20, "noisy ReLU")


@pytest.mark.parametrize("solver", [s for s in suite.solvers if s.raced], ids=lambda s: s.name)
def test_every_solver_is_given_the_same_problem(solver, data):
    for module in solver.requires:
        pytest.importorskip(module)
    try:
        solver.version and solver.version()
    except Unavailable as missing:
        pytest.skip(str(missing))
    answer = solver.solve(solver.prepare(data))
    assert isinstance(answer, Answer) and score(PROBLEM, data, answer.value).accuracy < 1e-5


def test_a_slightly_worse_answer_is_wrong(data):
    best = suite.solvers[0].solve(data).value
    assert score(PROBLEM, data, best).correct
    assert not score(PROBLEM, data, best + 1e-4).correct
    assert not score(PROBLEM, replace(data, lower_bound=2 * data.lower_bound), best).correct


def test_quantreg_is_skipped_without_r(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="R is not installed"):
        quantreg.version()


def test_targets_take_the_better_method_of_quantreg_and_the_yardstick():
    times = {"lemma-harness": 1, "quantreg fn": 20, "quantreg pfn": 5, "one dsyrk": 0.1}
    rows = [
        BenchRow(suite="", problem="noisy signs, 10,000 × 286", solver=name, status="ok", seconds=t)
        for name, t in times.items()
    ]
    found = list(targets(rows))
    assert [each.met for each in found] == [None, True, False, True, None, None]
    assert [found[2].measured, found[3].measured] == ["5.0×", "10.0×"]


def test_real_data_has_the_shape_in_its_name():
    for problem in suite.problems:
        if problem.build is problems.bundled:
            rows, columns = np.shape(problem.build(**problem.parameters).A)
            assert problem.name.endswith(f"{rows:,} × {columns}")
