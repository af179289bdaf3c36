from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from harness.gaussian.frames import cayley_frame, frame_overlap, random_rational_frame
from harness.gaussian.polynomials import (
    as_sympy,
    compose,
    coordinates,
    exact_polynomial,
    expectation,
    from_hermite,
    hermite_combination,
    hermite_parts,
    hermite_weights,
    symbolic_expectation,
    symbolic_hermite,
    to_hermite,
)

x, y = sympy.symbols("x y")
POLYNOMIALS = st.lists(st.integers(-9, 9), min_size=1, max_size=35).map(
    lambda coefficients: hermite_combination(3, coefficients)
)


def test_known_moments_and_expansions():
    assert expectation(x**6 * y**2 + x * y + sympy.Rational(1, 2)) == fmpq(31, 2)
    assert expectation(7) == 7
    assert to_hermite(x**3 * y) == {(3, 1): 1, (1, 1): 3}
    assert hermite_weights(x**3) == [0, 9, 0, 6]
    assert hermite_weights(0) == [0]
    assert symbolic_expectation((x + sympy.sqrt(2) * y) ** 2, over=[y]) == x**2 + 2


def test_the_heat_operator_agrees_with_the_recurrence():
    monic = as_sympy(from_hermite({(5, 2): 1}), [x, y])
    assert sympy.expand(symbolic_hermite((5, 2), [x, y]) * sympy.sqrt(240)) == monic


def test_symbols_are_ordered_as_people_count():
    names = sympy.symbols("x:11")
    assert exact_polynomial(sum(k * s for k, s in enumerate(names, 1))) == sum(
        k * s for k, s in enumerate(coordinates(11), 1)
    )
    assert exact_polynomial(y, [x, y]) == coordinates(2)[1]


@given(POLYNOMIALS)
def test_parts_are_orthogonal_and_sum_to_the_polynomial(p):
    parts = hermite_parts(p)
    assert sum(parts) == p
    assert [expectation(part * p) for part in parts] == hermite_weights(p)


@given(POLYNOMIALS, st.integers(0, 1000))
def test_a_frame_keeps_the_hermite_weights(p, seed):
    U = random_rational_frame(np.random.default_rng(seed), 3, 4)
    assert U * U.transpose() == fmpq_mat(np.eye(3, dtype=int).tolist())
    assert hermite_weights(compose(p, U)) == hermite_weights(p)


def test_composition_is_substitution():
    assert as_sympy(compose(x * y, [[1, 2], [0, Fraction(1, 2)]]), [x, y]) == x * y / 2 + y**2


def test_overlap_is_the_largest_singular_value():
    rng = np.random.default_rng(1)
    U, V = (random_rational_frame(rng, 2, 5) for _ in range(2))
    product = np.array((U * V.transpose()).tolist(), dtype=float)
    with ctx.workprec(128):
        assert float(frame_overlap(U, V)) == pytest.approx(np.linalg.norm(product, 2))
        assert frame_overlap([[1, 0]], cayley_frame(1, 2, [Fraction(1, 2)])).overlaps(arb(3) / 5)
        assert frame_overlap([[1, 0]], [[0, 1]]) == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: expectation(0.5 * x), "integers or fractions"),
        (lambda: exact_polynomial(sympy.sin(x)), "not a polynomial"),
        (lambda: compose(x * y, [[1, 0]]), "as many rows"),
        (lambda: compose(x, [[0.6, 0.8]]), "integers or fractions"),
        (lambda: cayley_frame(3, 2, [0]), "rows ≤ columns"),
        (lambda: cayley_frame(1, 3, [0]), "need 3 entries"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
