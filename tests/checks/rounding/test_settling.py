"""Checks in plain floats, on which rounding, overflow or underflow alone would give a wrong verdict."""

import functools
import math
from math import cos, exp, floor, log, pi, sin, sqrt

import networkx as nx
import numpy as np
import pytest
from flint import arb
from hypothesis import strategies as st
from scipy import special, stats
from scipy.spatial.distance import pdist

from harness import arrays, at_least, at_most, equal, integers, less_than, reals
from harness.checks.rounding.copies import Arithmetic, Proxy
from harness.checks.verdicts import replay_case
from harness.strategies import frames, graphs, probability_vectors, psd_matrices

UNIT, LINE, SIMPLEX = reals(0, 1), reals(), probability_vectors(3)


def entropy(p):
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


@functools.cache
def versine(x):
    return 1 - cos(x)


class Pendulum:
    def __init__(self, length):
        self.length = length

    def height(self, angle):
        return self.length * (1 - math.cos(angle))


def least_eigenvalue(a):
    return np.linalg.eigvalsh(a)[0]


PENDULUM = Pendulum(2.0)

TRUE = {
    "compound interest": ({"n": integers(1)}, lambda n: at_most((1 + 1 / n) ** n, math.e)),
    "a difference of roots": ({"n": integers(1)}, lambda n: at_most(1 / sqrt(n), 2 * (sqrt(n) - sqrt(n - 1)))),
    "a logarithm near 1": ({"t": UNIT}, lambda t: at_most(np.log(1 + t), t)),
    "in a cached helper": ({"x": UNIT}, lambda x: at_most(versine(x), x * x / 2)),
    "in a method": ({"x": UNIT}, lambda x: at_most(PENDULUM.height(x), x * x)),
    "an identity": ({"x": reals(-30, 30)}, lambda x: equal(math.cosh(x) ** 2 - math.sinh(x) ** 2, 1)),
    "a variance": ({"v": arrays(4, -1e6, 1e6)}, lambda v: at_least(np.mean(v**2) - np.mean(v) ** 2, 0)),
    "an end that stands for pi": ({"x": reals(pi, 2 * pi)}, lambda x: at_most(sin(x), 0)),
    "a floor of a logarithm": ({"k": integers(0, 30)}, lambda k: equal(floor(log(10**k, 10)), k)),
    "a strict limit": ({"x": reals(0, 100)}, lambda x: less_than(math.tanh(x), 1)),
    "a normal tail": ({"t": reals(0, 50)},
        lambda t: at_least(1 - stats.norm.cdf(t), t / (1 + t * t) * stats.norm.pdf(t))),
    "a rounded point of a map": ({"p": SIMPLEX, "q": SIMPLEX}, lambda p, q: at_least(special.rel_entr(p, q).sum(), 0)),
    "a factorization": ({"u": frames(2, 3)}, lambda u: equal(u @ u.T, np.eye(2))),
    "inside LAPACK": ({"a": psd_matrices(3)}, lambda a: at_least(least_eigenvalue(a), 0)),
    "a size that is an argument": ({"n": integers(2, 5), "a": psd_matrices("n")},
        lambda n, a: equal(a @ np.linalg.pinv(a) @ a, a)),
    "a sparse matrix": ({"g": graphs(2, 4)}, lambda g: at_least(nx.adjacency_matrix(g), 0)),
    "a floor of many digits": ({"k": integers(40, 140)}, lambda k: equal(int(sqrt(100**k + 1)), 10**k)),
    "inside scipy.stats": ({"k": integers(1, 60)},
        lambda k: at_least(1 - stats.poisson.cdf(k - 1, 2), stats.poisson.pmf(k, 2))),
    "squares overflow": ({"a": LINE, "b": LINE}, lambda a, b: at_least(a**2 + b**2, 2 * a * b)),
    "exp overflows": ({"x": st.floats(-1e6, 1e6)}, lambda x: at_most(1 + x, exp(x))),
    "an int is too large": ({"n": integers(1, 200)}, lambda n: at_least(math.factorial(n), (n / math.e) ** n)),
    "int64 wraps": ({"n": integers(1, 30)}, lambda n: at_least(np.prod(np.arange(1, n + 1)), 2 ** (n - 1))),
    "folded by the compiler": ({}, lambda: at_most((1 + 1e-9) ** 1e9, math.e)),
    "the sine of pi": ({}, lambda: equal(math.sin(math.pi), 0)),
}  # fmt: skip

FALSE = {
    "beside large values": ({"x": reals(0, 100)}, lambda x: at_least(exp(x), 2)),
    "a far tail": ({"t": reals(0, 20)}, lambda t: at_most(stats.norm.sf(t), 10 * exp(-0.605 * t * t))),
    "a tiny scale in LAPACK": ({"a": psd_matrices(2)}, lambda a: at_most(1e-200 * least_eigenvalue(a), 1e-201)),
    "a whole distance": ({}, lambda: at_most(0.5 + np.sum(pdist(3 * np.eye(9), "chebyshev") < 3), 0.4)),
    "a jump": ({"x": reals(0, 3)}, lambda x: at_most(floor(x), 2)),
    "hidden by cancellation": ({"x": reals(1e-12, 1e-9)}, lambda x: at_most((1 - cos(x)) / x**2, 0.4)),
    "hidden by underflow": ({"x": reals(800, 900)}, lambda x: at_most(exp(-x), exp(-2 * x))),
    "hidden by wrapping": ({"n": integers(66, 99)}, lambda n: at_most(np.prod(np.arange(1, n + 1)), 2**n)),
    "past overflow": ({"x": reals(0, 1000)}, lambda x: at_most(exp(2 * x), 1e305 * exp(x))),
    "a divergence": ({"p": SIMPLEX, "q": SIMPLEX}, lambda p, q: at_most(stats.entropy(p, q), 1000)),
    "a touching point": ({"x": reals(0.5, 4)}, lambda x: less_than(log(x), x - 1)),
    "an exact logarithm": ({"n": integers(3, 9)}, lambda n: less_than(floor(math.log2(n)), math.log2(n))),
}  # fmt: skip

HOLES = {
    "0/0 at an end": (reals(0, 10), lambda x: at_most(sin(x) / x, 1), "x = 0.0"),
    "0 log 0": (UNIT, lambda x: at_most(entropy(x), 1), "x = 1.0"),
    "a pole with the wrong sign": (reals(-1, 0), lambda x: at_most(np.divide(1, x), -1), "x = 0.0"),
    "one integer": (integers(0, 9), lambda x: at_most(1 / x, 1), "x = 0"),
    "Arb's square around zero": (reals(1, 2), lambda x: at_most((arb(x).log() - arb(2).log()) ** 2, 1), "x = 2.0"),
}  # fmt: skip

REGIONS = {
    "half of the domain": (reals(-1, 1), lambda x: at_most(np.sqrt(x), 1)),
    "a thin strip": (UNIT, lambda x: at_least(sqrt(x - 0.001), 0)),
    "several integers": (integers(0, 9), lambda x: at_most(log(x - 3), x)),
    "a complex power": (reals(-1, 1), lambda x: at_most(x**0.5, 1)),
}


def declare(claim, domains, check):
    (claim.for_all(**domains) if domains else claim.check)(check)


@pytest.mark.parametrize(("domains", "check"), TRUE.values(), ids=TRUE)
def test_a_true_statement_passes(claim, run, domains, check):
    declare(claim, domains, check)
    result = run(profile="quick")
    assert result.verdict == "pass", (result.message, result.counterexample)


@pytest.mark.parametrize(("domains", "check"), FALSE.values(), ids=FALSE)
def test_a_false_statement_fails_and_replays(claim, run, domains, check):
    declare(claim, domains, check)
    result = run()
    assert result.verdict == "fail", result.message
    assert replay_case("", claim.checks["<lambda>"], result.counterexample.values).verdict == "fail"


@pytest.mark.parametrize(("domain", "check", "place"), HOLES.values(), ids=HOLES)
def test_a_lone_undefined_point_is_skipped_and_named(claim, run, domain, check, place):
    claim.for_all(x=domain)(check)
    result = run(profile="quick")
    assert result.verdict == "pass", result.message
    assert place in result.notes[0]


@pytest.mark.parametrize(("domain", "check"), REGIONS.values(), ids=REGIONS)
def test_an_undefined_region_is_an_error_that_asks_for_a_hypothesis(claim, run, domain, check):
    claim.for_all(x=domain)(check)
    result = run()
    assert result.verdict == "error" and "a hypothesis may be missing" in result.message


def test_a_whole_entry_of_a_computed_matrix_may_be_rounded(claim, run):
    factor = np.array([[1, 0, 0], [-1, 5e-12, 0], [0, 5e-12, 0]])
    claim.for_all(a=integers(1, 1).map(lambda _: factor @ factor.T))(
        lambda a: at_least(np.linalg.det(a), 0)
    )
    assert run().verdict == "pass"


@pytest.mark.parametrize(("room", "verdict"), [(0, "undecided"), (-1, "fail")])
def test_the_floor_of_an_eigenvalue_refutes_only_if_rounding_cannot_move_it(
    claim, run, room, verdict
):
    @claim.for_each(n=range(3, 12))
    def radius_of_a_clique(n):
        radius = np.linalg.eigvalsh(nx.to_numpy_array(nx.complete_graph(n)))[-1]
        return at_most(n - 1, floor(radius) + room)

    assert run().verdict == verdict


SPECTRAL_COUNTS = {
    "inertia": lambda e, n: at_most(n, int(min((e >= 0).sum(), (e <= 0).sum()))),
    "nullity": lambda e, n: equal((e == 0).sum() / 1, n - 1),
    "distinct values": lambda e, n: at_most(len(set(e)), 3),
}


@pytest.mark.parametrize("relation", SPECTRAL_COUNTS.values(), ids=SPECTRAL_COUNTS)
def test_a_count_that_needs_exact_eigenvalues_refutes_nothing(claim, run, relation):
    @claim.for_each(n=range(2, 12))
    def star(n):
        return relation(np.linalg.eigvalsh(nx.to_numpy_array(nx.star_graph(n))), n)

    assert run().verdict in ("undecided", "pass")  # the latter if noise alone explains it


@pytest.mark.parametrize(
    "count",
    [
        lambda g: int(nx.number_of_spanning_trees(g)),
        lambda g: int(np.linalg.det(nx.laplacian_matrix(g).toarray()) == 0),
    ],
)
@pytest.mark.parametrize(("least", "verdicts"), [(1, ("undecided", "pass")), (2, ("fail",))])
def test_a_rounded_determinant_refutes_only_what_is_false(claim, run, count, least, verdicts):
    claim.for_all(g=graphs(2, 6, connected=True))(lambda g: at_least(count(g), least))
    assert run(profile="quick").verdict in verdicts


def test_noise_in_a_count_does_not_excuse_a_larger_violation(claim, run):
    star = nx.to_numpy_array(nx.star_graph(9))
    claim.check(lambda: at_most((np.linalg.eigvalsh(star) > 0).sum(), -20))
    assert run().verdict in ("undecided", "fail")  # as LAPACK's zeros are noisy or exact


def test_code_that_a_library_compiles_is_not_copied():
    nx.to_numpy_array(nx.path_graph(2))
    assert isinstance(Arithmetic().translated(nx.to_numpy_array), Proxy)


def test_rounding_refutes_no_mutant(claim, run):
    @claim.for_all(x=reals(0.1, 1))
    @claim.mutant("true as well", over={"x": reals(0, 1e-3)})
    def below_its_parabola(x):
        return at_most(1 - cos(x), x * x / 2)

    assert run(profile="quick").verdict == "weak"


def test_underflow_hides_nothing_in_a_list(claim, run):
    claim.for_each(n=[1, 2000])(lambda n: at_most(0.6**n, 100 * 0.5**n))
    assert run().counterexample.comparison.case == {"n": "2000"}


def test_a_second_run_leaves_no_trace_and_causes_no_error(claim, run):
    seen = {}

    @claim.for_all(t=UNIT)
    def insists_on_floats(t):
        assert type(t) is float
        seen[t] = 1 + t
        return at_most(log(seen[t]), t)

    assert run(profile="quick").verdict == "pass"
    assert {type(x) for pair in seen.items() for x in pair} == {float}
    assert 1 + 2**-60 == 1 == 1 - 2**-60 * len(seen) / len(seen)  # the rounding mode is back


def test_a_float_violation_that_does_not_repeat_is_an_error(claim, run):
    values = iter([2.5, *[0.5] * 99])
    claim.check(lambda: at_most(next(values), 1.5))
    assert run().verdict == "error"
