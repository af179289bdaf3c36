"""L2 polynomial regression is an agnostic learner for real labels.

The projection p of y is at least as near to y as the projection q of a concept f is, and
‖y − q‖₂ ≤ ‖y − f‖₂ + ‖f − q‖₂. For labels ±1, ‖y − f‖₂ = 2√err(f), and some threshold on p has
error at most ‖y − p‖₁/2 ≤ ‖y − p‖₂/2.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np
from flint import fmpq_mpoly
from hypothesis import strategies as st
from numpy.polynomial.hermite_e import hermegauss

from harness import Claim, Relation, at_most, equal, integers
from harness.gaussian.polynomials import (
    expectation,
    from_hermite,
    hermite_parts,
    hermite_weights,
)
from harness.regression import PolynomialRegressor, best_threshold
from harness.regression.least_squares import least_squares

claim = Claim(
    "l2-regression-upper-bound",
    statement=r"""Let $p$ be the $L^2$ projection of the labels $y$ on the polynomials of degree at
    most $k$, and let $T_{k+1}(f)$ be the $L^2$ distance from $f$ to these polynomials. Then
    $\|y - p\|_2 \le \|y - f\|_2 + T_{k+1}(f)$ for every $f$. If $y$ and $f$ take the values
    $\pm 1$, the best threshold on $p$ has error at most $\sqrt{\mathrm{err}(f)} + T_{k+1}(f)/2$.
    Both finite forms are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Section 1.3",
    uses=["agnostic-models", "l1-regression-upper-bound"],
    unchecked="All laws and degrees; the sample complexity; the version in correlational queries.",
)

INDICES = [index for index in product(range(5), repeat=2) if sum(index) <= 4]
POLYNOMIALS = st.dictionaries(st.sampled_from(INDICES), integers(-5, 5), min_size=1)
Coefficients = dict[tuple[int, ...], int]
SIGNS = st.sampled_from([-1, 1])

claim.states(
    "a <= b + T",
    given=["a^2 <= b^2 + 2 c + T^2", "c^2 <= b^2 T^2", "b, T >= 0"],
    name="cauchy_schwarz_gives_the_triangle_inequality",
    mutants={"0.99 of the tail": "a <= b + 0.99 T"},
)


def values_at(p: fmpq_mpoly, points: np.ndarray) -> np.ndarray:
    terms = (
        float(c) * (points ** np.array(powers, dtype=int)).prod(axis=1) for powers, c in p.terms()
    )
    return sum(terms, np.zeros(len(points)))


@claim.for_all(labels=POLYNOMIALS, concept=POLYNOMIALS, k=integers(0, 3))
@claim.example(labels={(2, 1): 2}, concept={(2, 1): 1}, k=2)
@claim.mutant("0.99 of the squared tail", {"tail2 = ": "tail2 = Fraction(99, 100) *"})
@claim.mutant("the squares add", {"4 * b2 * tail2": "0"})
@claim.budget(cases=60)
def projection_is_within_the_tail(labels: Coefficients, concept: Coefficients, k: int) -> Relation:
    """With a = ‖y − p‖₂ and b = ‖y − f‖₂, a ≤ b + T in the form a² − b² − T² ≤ 2bT, squared."""
    y, f = from_hermite(labels), from_hermite(concept)
    p = sum(hermite_parts(y)[: k + 1])
    a2, b2 = (Fraction(str(expectation((y - other) ** 2))) for other in (p, f))
    tail2 = Fraction(str(sum(hermite_weights(f)[k + 1 :])))
    excess = a2 - b2 - tail2
    return at_most(excess * abs(excess), 4 * b2 * tail2)


@claim.for_all(labels=POLYNOMIALS, k=integers(0, 3))
@claim.example(labels={(2, 0): 1}, k=1)
@claim.mutant("L1 regression finds it too", {'"l2"': '"l1"'})
@claim.mutant("its loss is the root", {"model.loss_": "model.loss_**0.5"})
@claim.budget(cases=60)
def estimator_finds_the_projection(labels: Coefficients, k: int) -> Iterator[Relation]:
    """On a Gauss-Hermite grid, where these means are exact, the fit is the truncated expansion."""
    nodes, masses = hermegauss(5)
    x, weight = np.array(list(product(nodes, repeat=2))), np.outer(masses, masses).ravel()
    y = from_hermite(labels)
    model = PolynomialRegressor(k, "l2").fit(x, values_at(y, x), weight)
    projection, tail2 = sum(hermite_parts(y)[: k + 1]), float(sum(hermite_weights(y)[k + 1 :]))
    yield equal(model.predict(x), values_at(projection, x), atol=1e-9, label="projection")
    yield equal(model.loss_, tail2, atol=1e-9, label="squared loss")


@claim.for_each(k=[4, 5, 6])
@claim.mutant(
    "the normal equations alone will do",
    {"least_squares(A, y, weight)[0]": "np.linalg.solve(A.T @ A, y @ A)"},
)
def a_polynomial_is_its_own_projection(k: int) -> Relation:
    """In the basis of powers, of condition κ, its coefficients come back within κ·2⁻⁵², not κ²·2⁻⁵²."""
    A, weight = np.vander(np.arange(32) / 32, k + 1), np.ones(32)
    y = A.sum(axis=1)  # exact in floats
    errors = [abs(Fraction(c) - 1) for c in least_squares(A, y, weight)[0]]
    return at_most(errors, Fraction(np.linalg.cond(A)) / 2**52)


@claim.for_all(
    rows=st.lists(st.tuples(integers(-4, 4), SIGNS), min_size=2, max_size=16),
    cut=integers(-4, 4),
    k=integers(0, 3),
)
@claim.example(rows=[(-1, -1), (1, 1)], cut=0, k=0)
@claim.mutant("0.49 of the tail", {"tail / 2": "0.49 * tail"})
@claim.budget(cases=60)
def best_threshold_classifies(rows: list[tuple[int, int]], cut: int, k: int) -> Relation:
    """On any sample (x, y), with f a step at `cut`, the error is at most √err(f) + T/2."""
    points, y = np.array(rows).T
    x, f = points[:, None], np.where(points >= cut, 1, -1)
    p = PolynomialRegressor(k, "l2").fit(x, y).predict(x)
    error = np.mean(np.where(p > best_threshold(p, y), 1, -1) != y)
    tail = np.sqrt(PolynomialRegressor(k, "l2").fit(x, f).loss_)
    return at_most(error, np.sqrt(np.mean(f != y)) + tail / 2)
