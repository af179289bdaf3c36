"""The L1 norm of a trigonometric polynomial bounds all its derivatives.

Each Fourier coefficient is at most ‖p‖₁, and the k-th derivative multiplies the n-th by n^k. The
Fejér kernel, with norm 1 and coefficients near 1, shows that the sum over n cannot be dropped.
"""

from collections.abc import Iterator

import numpy as np
import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal
from harness.gaussian import ArcFunction, TrigPolynomial
from harness.gaussian.circle_certificate import circle_distance

claim = Claim(
    "trig-derivative-bound",
    statement=r"If $p$ has trigonometric degree at most $d$ and $k \ge 1$, then "
    r"$|p^{(k)}(\theta)| \le 2 (1^k + \dots + d^k) \|p\|_1 \le 2 d^{k+1} \|p\|_1$ at every "
    r"$\theta$, with the norm taken in $d\theta / 2\pi$. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Claim 3.8",
    unchecked="Every polynomial, order and point. The checks reach degree 24 and order 8.",
)

# The induction step of 1^k + ... + d^k ≤ d^(k+1).
claim.states(
    "d^(k + 1) + (d + 1)^k <= (d + 1)^(k + 1)",
    given=["d >= 1", "k >= 1"],
    name="sum_of_powers_is_bounded",
    mutants={"the sum is at most 0.6 d^(k+1)": "0.6 d^(k + 1) + (d + 1)^k <= 0.6 (d + 1)^(k + 1)"},
)

ZERO = ArcFunction([0], [0])
ANGLES = np.linspace(0, 2 * np.pi, 512, endpoint=False)
COSINE = {"terms": [(0, 0), (1, 0)], "k": 1}


@claim.for_each(d=[1, 2, 10, 24], k=[2, 4, 8])
@claim.mutant("only the top frequency counts", {"range(1, d + 1)": "[d]"})
def holds_at_the_peak_of_the_fejer_kernel(d: int, k: int) -> Iterator[Relation]:
    """F = |1 + w + ... + w^d|²/(d + 1), in w = e^{iθ}, is non-negative with mean 1."""
    w = sympy.Symbol("w")
    shifted = sympy.Poly([1] * (d + 1), w) ** 2  # (d + 1)·w^d·F
    norm = shifted.nth(d) / (d + 1)
    derivative = sum(c * (sympy.I * (n - d)) ** k for (n,), c in shifted.terms()) / (d + 1)
    yield at_most(abs(derivative), 2 * sum(n**k for n in range(1, d + 1)) * norm, label="bound")
    yield equal(TrigPolynomial.fejer(d).derivative(k)(0), float(derivative), label="derivative")


@claim.for_all(
    terms=st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=2, max_size=9),
    k=st.integers(1, 8),
)
@claim.example(**COSINE)
@claim.example(terms=[(1, 0), (1, 0)], k=1)
@claim.mutant("1.5 for 2", {"2 * sum": "1.5 * sum"}, at=COSINE)
def holds_for_random_polynomials(terms: list[tuple[int, int]], k: int) -> Relation:
    """At 512 points, for the given coefficients of cos nθ and sin nθ, against the true L1 norm."""
    p = TrigPolynomial(*np.array(terms, dtype=float).T)
    norm = float(circle_distance(ZERO, p))
    bound = 2 * sum(n**k for n in range(1, p.degree + 1)) * norm
    return at_most(np.abs(p.derivative(k)(ANGLES)).max(), bound)


@claim.for_each(k=[1, 2, 3, 4])
@claim.mutant("the phase moves back", {"+ k * np.pi": "- k * np.pi"})
def a_derivative_scales_and_turns_each_wave(k: int) -> Relation:
    """It multiplies the wave of frequency n by n, and advances its phase by a quarter turn."""
    a, b, n = np.array([1.0, -2, 0, 3]), np.array([0.0, 1, 4, -1]), np.arange(4)
    phases = np.outer(ANGLES, n) + k * np.pi / 2
    waves = n**k * (a * np.cos(phases) + b * np.sin(phases))
    return equal(TrigPolynomial(a, b).derivative(k)(ANGLES), waves.sum(axis=1), atol=1e-9)
