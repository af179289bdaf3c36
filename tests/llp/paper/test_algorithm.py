import cvxpy
import numpy as np
import pytest

from harness.llp import (
    Bags,
    NoCertificateError,
    count_violations,
    guaranteed_count,
    planted_bags,
    round_until_bound,
    solve_monochromatic,
    solve_sdp,
    solve_sdp_at_low_rank,
    solve_sdp_with_cvxpy,
    two_fifths,
)
from harness.llp.hardness import dictatorship_bags, sampled_dictatorship_bags
from harness.llp.paper import algorithm, sdp

TRIANGLE = Bags.of(([(0, 0), (1, 0)], 1), ([(0, 0), (0, 1)], 1), ([(1, 0), (0, 1)], 1))


@pytest.mark.parametrize(
    ("m", "s", "count"), [(1, 0, 1), (5, 3, 2), (6, 0, 3), (10, 9, 4), (10, 10, 5), (11, 11, 6)]
)
def test_guaranteed_count(m, s, count):
    assert guaranteed_count(m, s) == count


@pytest.mark.parametrize("solve", [solve_sdp_at_low_rank, solve_sdp_with_cvxpy])
@pytest.mark.parametrize("margin", [1e-4, 1e-6])
@pytest.mark.parametrize("n_split", [None, 300])
def test_small_margins_are_not_called_infeasible(solve, margin, n_split):
    bags, _ = planted_bags(300, 6, np.random.default_rng(0), margin=margin, n_split=n_split)
    assert count_violations(bags, solve(bags)) == 0


def test_the_lp_resolves_a_margin_below_its_tolerance():
    bags, _ = planted_bags(400, 6, np.random.default_rng(0), size=1, margin=1e-11)
    assert bags.satisfied(solve_monochromatic(bags)) == 400


def test_the_rank_rises_when_one_is_not_enough():
    factor = solve_sdp_at_low_rank(TRIANGLE)
    assert len(factor) > 1
    assert count_violations(TRIANGLE, factor) == 0
    assert count_violations(TRIANGLE, np.zeros(factor.shape, dtype=int)) == len(TRIANGLE)


def test_cvxpy_is_the_last_resort(monkeypatch):
    def give_up(bags):
        raise NoCertificateError

    monkeypatch.setattr(algorithm, "solve_sdp_at_low_rank", give_up)
    assert count_violations(TRIANGLE, solve_sdp(TRIANGLE)) == 0


def test_scs_steps_in_when_clarabel_stalls(monkeypatch):
    solve = cvxpy.Problem.solve

    def without_clarabel(problem, solver):
        if solver == cvxpy.CLARABEL:
            raise cvxpy.SolverError
        return solve(problem, solver=solver)

    monkeypatch.setattr(cvxpy.Problem, "solve", without_clarabel)
    assert count_violations(TRIANGLE, solve_sdp_with_cvxpy(TRIANGLE)) == 0


def test_violations_are_counted_exactly():
    factor = np.array([[1.0, 1.0, 1.0, 0.0]])
    assert count_violations(Bags.of(([(1e16, 1, -1e16), (1, 0, 0)], 2)), factor) == 0
    assert count_violations(Bags.of(([(1e16, 1, -1e16), (1, 0, 0)], 1)), factor) == 1
    assert count_violations(Bags.of(([(0, 0, 0)], 1)), factor) == 1


@pytest.mark.parametrize(
    "bags", [Bags.of(([1, 1], 1)), Bags.of(([0], 1), ([0], 0)), Bags.of(([0, 1], 1), ([0, 1], 2))]
)
def test_contradictory_bags_raise(bags):
    with pytest.raises(NoCertificateError):
        two_fifths(bags, np.random.default_rng(0))


def test_a_plainly_infeasible_sdp_never_reaches_cvxpy(monkeypatch):
    monkeypatch.delattr(sdp, "widest_products")
    rng = np.random.default_rng(0)
    points = np.repeat(rng.standard_normal((300, 4)), 2, axis=0) + rng.normal(0, 0.1, (600, 4))
    with pytest.raises(NoCertificateError, match="not to be satisfiable"):
        solve_sdp(Bags.labelled(points, [0, 1] * 300, [2] * 300))


def test_an_sdp_too_large_for_cvxpy_is_refused():
    with pytest.raises(NoCertificateError, match=r"6\.1e\+07 entries"):
        solve_sdp_with_cvxpy(planted_bags(6000, 100, np.random.default_rng(0))[0])


def test_rounding_raises_rather_than_return_too_few():
    with pytest.raises(NoCertificateError, match="None of 111 roundings"):
        round_until_bound(Bags.of(([1, -1], 1)), np.zeros((1, 2)), np.random.default_rng(0))


@pytest.mark.parametrize("solve", [solve_sdp, solve_sdp_with_cvxpy])
def test_the_sdp_refuses_larger_bags(solve):
    with pytest.raises(ValueError, match="one has 3"):
        solve(Bags.of(([0, 1, 2], 1)))


def test_samples_of_the_dictatorship_test_are_its_bags():
    def distinct(bags):
        return {tuple(pair) for pair in bags.points.reshape(len(bags), -1)}

    sample = sampled_dictatorship_bags(2, 2, 1000, np.random.default_rng(0))
    assert distinct(sample) == distinct(dictatorship_bags(2, 2))
    with pytest.raises(ValueError, match="use sampled_dictatorship_bags"):
        dictatorship_bags(8, 8)
