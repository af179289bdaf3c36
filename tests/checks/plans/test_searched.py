"""`for_all`: search, preconditions and shrinking."""

import json
import math
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import note, target
from hypothesis import strategies as st
from scipy.special import ndtr

from harness import (
    arrays,
    assume,
    at_least,
    at_most,
    equal,
    integers,
    mean_of,
    rationals,
    reals,
    verify,
)
from harness.checks.verdicts import replay_case
from harness.strategies import polynomials, psd_matrices

UNIT = reals(0, 1)


@pytest.mark.parametrize("domain", [UNIT, st.floats(0, 1), integers(0, 200)], ids=str)
def test_a_precondition_that_rejects_nearly_all_is_weak(claim, run, domain):
    @claim.for_all(x=domain)
    def rare(x):
        assume(x == 0 or 0.4 < x < 0.401)
        return at_most(x, 1)

    assert run().verdict == "weak"


def test_a_filter_that_rejects_nearly_all_is_weak(claim, run):
    claim.for_all(n=st.integers().filter(lambda n: n * n == n))(lambda n: at_most(n, 1))
    assert run().verdict == "weak"


def test_a_small_domain_and_a_fair_precondition_are_not_weak(claim, run):
    @claim.for_all(n=integers(1, 6))
    def even(n):
        assume(n % 2 == 0)
        return equal(n % 2, 0)

    assert run().verdict == "pass"


@pytest.mark.parametrize("seed", range(5))
def test_the_optimizer_finds_a_narrow_violation(claim, run, seed):
    claim.for_all(t=reals(0, 50))(lambda t: at_most(t * ndtr(-t), 0.1699))
    assert run(seed).counterexample.values["t"] in (0.74, 0.75, 0.76, 0.77)


@pytest.mark.parametrize("seed", range(3))
def test_markovs_inequality_with_a_smaller_constant_fails(claim, run, seed):
    grid = np.cos(np.linspace(0, np.pi, 201))

    @claim.for_all(p=polynomials(5))
    def markov(p):
        return at_most(abs(p.deriv()(grid)).max(), 0.8 * 25 * abs(p(grid)).max())

    assert run(seed).verdict == "fail"


def test_rounding_does_not_hide_a_real_violation(claim, run):
    @claim.for_all(t=reals(0, 10))
    def bumped(t):
        return at_most(math.log(1 + t) + 4.93 * math.exp(-((t - 7) ** 2)), t)

    assert run().verdict == "fail"


def test_search_stays_inside_the_domains_and_avoids_subnormals(claim, run):
    seen = []

    @claim.for_all(
        x=reals(-1e-300, 3), n=integers(-2, 9), q=rationals(0.1, 0.9, 7), v=arrays(2, 0, 1e9)
    )
    def inside(x, n, q, v):
        seen.append((x, n, q, *v))
        return at_most(abs(x) + n + float(q) + v.sum(), 1e10)

    assert run().cases == len(seen) > 1000
    for x, n, q, *v in seen:
        assert -1e-300 <= x <= 3 and all(0 <= entry <= 1e9 for entry in v)
        assert all(value == 0 or abs(value) >= sys.float_info.min for value in (x, *v))
        assert type(n) is int and -2 <= n <= 9
        assert Fraction(1, 7) <= q <= Fraction(6, 7) and q.denominator <= 7


def test_counterexamples_are_shrunk(claim):
    claim.for_all(x=reals(-100, 100), y=reals(-9, 9))(lambda x, y: at_most(x, 5.5))
    claim.for_all(xs=st.lists(st.integers()))(lambda xs: at_most(len(xs), 2))
    claim.for_all(v=arrays(3, -9, 9))(lambda v: at_most(v[1], 2.5))
    cases = [c.counterexample.comparison.case for c in verify(claim, raises=False).checks]
    assert cases == [{"x": "6.0", "y": "0.0"}, {"xs": "[0, 0, 0]"}, {"v": "[0.0, 3.0, 0.0]"}]


def test_a_check_that_changes_its_argument_leaves_the_case_alone(claim, run):
    @claim.for_all(v=arrays(1, 0, 9))
    def in_place(v):
        v -= 100
        return at_most(v[0], -95.5)

    assert run().counterexample.comparison.case == {"v": "[5.0]"}


def test_interactive_draws_are_shrunk_and_stored(claim, run):
    @claim.for_all(n=integers(0, 50), data=st.data())
    def drawn(n, data):
        return at_most(data.draw(st.integers(0, n)), 9)

    assert run().counterexample.comparison.case == {"n": "10", "data": "Draws(values=[10])"}


def test_each_case_has_its_own_rng_and_a_seed_repeats_them(claim, run):
    draws = []

    @claim.for_all(n=integers(0, 1))
    def sample(n, rng):
        draws.append(rng.random())
        return at_most(draws[-1], 1)

    count = run(seed=1).cases
    run(seed=1), run(seed=2)
    assert len(set(draws[:count])) == count >= 100
    assert draws[:count] == draws[count : 2 * count] != draws[2 * count :]


def test_cases_do_not_depend_on_imported_modules(claim, run, tmp_path, monkeypatch):
    seen = []
    claim.for_all(n=st.integers())(lambda n: equal(seen.append(n) or 0, 0))
    count = run().cases
    (tmp_path / "unrelated.py").write_text(f"NUMBERS = {list(range(1000, 1400))}")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("unrelated")
    run()
    assert seen[:count] == seen[count:]


def test_a_hundred_monte_carlo_cases_raise_no_false_alarm(claim, run):
    @claim.for_all(p=UNIT)
    @claim.mutant("biased", bias=0.2)
    def coin(p, rng, bias=0.0):
        return equal(mean_of(rng.random(20_000) < p, 0, 1), p + bias, atol=0.05)

    result = run()
    assert (result.verdict, result.evidence, result.cases) == ("pass", "statistical", 100)


def test_examples_come_first_and_profiles_scale_the_budget(claim, run):
    seen = []

    @claim.example(n=123456789)
    @claim.for_all(n=st.integers())
    @claim.budget(cases=40)
    def counted(n):
        seen.append(n)
        return equal(n, n)

    assert [run(profile=name).cases for name in ("quick", "full", "deep")] == [11, 41, 401]
    assert seen[0] == 123456789


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shift", "verdict"), [(1.001, "fail"), (0.999, "pass")])
def test_a_form_against_zero_is_searched_by_direction(claim, run, seed, shift, verdict):
    matrix = 2 * np.eye(8) - np.eye(8, k=1) - np.eye(8, k=-1)
    matrix -= shift * np.linalg.eigvalsh(matrix)[0] * np.eye(8)
    claim.for_all(x=arrays(8, -1, 1))(lambda x: at_least(x @ matrix @ x, 0, atol=1e-13))
    assert run(seed).verdict == verdict


@pytest.mark.parametrize("size", [1e-30, 1, 1e30])
@pytest.mark.parametrize("shifted", [True, False])
def test_search_works_at_any_scale_and_however_the_sides_are_arranged(claim, run, size, shifted):
    @claim.for_all(x=reals(0, 10), y=reals(0, 10))
    def dip(x, y):
        f = (x - math.pi) ** 2 + 3 * (y - math.e) ** 2
        return at_least(size * (f - 1e-6), 0) if shifted else at_least(size * f, size * 1e-6)

    assert run().verdict == "fail"


def test_the_optimizer_moves_through_integers_and_fractions(claim):
    claim.for_all(n=integers(0, 900), k=integers(0, 900))(
        lambda n, k: at_least((n - 617) ** 2 + (k - 283) ** 2, 1)
    )
    claim.for_all(p=rationals(0, 1), q=rationals(0, 1))(
        lambda p, q: at_least(abs(p - Fraction(3, 7)) + abs(q - Fraction(8, 11)), Fraction(1, 300))
    )
    claim.for_all(x=reals(1e-9, 1e9))(lambda x: at_least(math.log(x / 3e-5) ** 2, 1e-6))
    assert [check.verdict for check in verify(claim, raises=False).checks] == ["fail"] * 3


def test_ordinary_hypothesis_habits_and_huge_bounds_work(claim, run):
    @claim.for_all(x=UNIT, n=integers(0, 10**400))
    def habits(**case):
        note(str(case))
        return at_most(Fraction(case["x"]), case["n"] + 1)

    assert run().verdict == "pass"


@pytest.mark.parametrize(("lo", "hi"), [(-0.1, 0.2), (-3.3, 1e5), (1e-7, 3e7), (0.3, 0.9)])
def test_rounding_never_carries_search_past_a_bound(claim, run, lo, hi):
    @claim.for_all(x=reals(lo, hi))
    def inside(x):
        yield at_most(Fraction(x), Fraction(hi))
        yield at_least(Fraction(x), Fraction(lo))

    assert run(profile="quick").verdict == "pass"


def test_a_check_may_steer_hypothesis_itself(claim, run):
    claim.for_all(x=UNIT)(lambda x: at_most(target(x), 2.0))
    assert run().verdict == "pass"


def test_a_huge_array_is_shrunk_in_few_steps_and_stored_small(claim, run):
    calls = []
    claim.for_all(a=arrays((1000, 1000), 0, 1))(lambda a: at_most(calls.append(1) or a.sum(), -1))
    found = run().counterexample
    assert len(calls) < 40 and len(json.dumps(found.values)) < 100_000
    assert replay_case("", claim.checks["<lambda>"], found.values).verdict == "fail"


def test_verdicts_come_without_the_private_names_of_hypothesis(claim, run, monkeypatch):
    monkeypatch.setattr("harness.search.sampling._PRIVATE_NAMES", ["renamed"])
    claim.for_all(n=st.integers())(lambda n: at_most(n, 5))
    assert run().verdict == "fail"


@pytest.mark.parametrize("seed", range(3))
def test_search_reaches_every_order_of_magnitude(claim, seed):
    claim.for_all(n=integers(3))(lambda n: at_most(math.log(math.log(n)), 6))
    claim.for_all(x=reals(1))(lambda x: at_most(x**0.03, 1 + math.log(x) ** 2))
    claim.for_all(p=UNIT)(lambda p: at_least(abs(p - 3e-8), 1e-3 * p))
    claim.for_all(a=psd_matrices(3))(lambda a: at_most(np.linalg.norm(a, 2), 1e50))
    claim.for_all(a=psd_matrices(3, 1))(lambda a: at_most(np.linalg.cond(a), 1e9))
    assert {check.verdict for check in verify(claim, seed=seed, raises=False).checks} == {"fail"}


def test_search_leaves_a_family_of_equality_cases(claim, run):
    @claim.for_all(a=arrays(20, 1e-9, 10))
    def shapiro(a):
        return at_least(np.sum(a / (np.roll(a, -1) + np.roll(a, -2))), 10)

    assert run().verdict == "fail"


def test_the_tightest_case_has_sides_of_ordinary_size(claim, run):
    claim.for_all(x=reals(0, 10))(lambda x: at_most(math.sin(x), x))
    [tightest] = run().tightest
    assert float(tightest.right) > 1e-4 > tightest.slack


def test_integers_too_large_for_numpy_are_skipped(claim, run):
    claim.for_all(n=integers(1))(lambda n: at_most(np.log(n) * ndtr(n), np.sqrt(n)))
    result = run()
    assert result.verdict == "pass" and "skipped where floats overflow" in result.notes[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_thin_violation_along_a_precondition_is_found(claim, run, seed):
    @claim.for_all(x=reals(0.1, 1), y=reals(0.1, 1))
    def flat_up_to_the_edge(x, y):
        assume(x * y <= 0.3137)
        return at_most(1.0 + 2 * (x * y > 0.31368), 2.0)

    assert run(seed=seed).verdict == "fail"
