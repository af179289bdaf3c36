"""The sigmoid needs degree of order at least ln(1/ε) for L1 error ε.

The best polynomial p has ‖p‖₁ ≤ 2‖s‖₁ = 1. Interpolation and hypercontractivity give
‖p‖₂ ≤ 3^d·‖p‖₁, and then ‖p‖₄ ≤ 3^{3d/2}. Interpolating once more for r = s − p gives
‖r‖₁ ≥ ‖r‖₂³/‖r‖₄², where ‖r‖₂ is at least the best L2 error.

The chain loses orders of magnitude, so each link is also checked by itself.
"""

from collections.abc import Callable, Iterator

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.special import expit

from harness import Claim, Relation, arrays, at_least, at_most, integers
from harness.gaussian import best_approximation
from harness.gaussian.approximation.certificate import l1_bounds
from harness.gaussian.expansion.activations import sigmoid_l2_errors
from harness.gaussian.expansion.coefficients import hermite_expansion
from harness.gaussian.hermite import hermite_values

claim = Claim(
    "sigmoid-l1-degree",
    statement=r"""The least $L^1$ and $L^2$ errors of the sigmoid at degree $d$ satisfy
    $E_1 \ge E_2^3/(1 + 3^{3d/2})^2$. The constants are ours. So $L^1$ error $\varepsilon$ needs a
    degree of order at least $\ln(1/\varepsilon)$.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 5.7",
    uses=["sigmoid-l2-degree", "hypercontractivity", "norm-interpolation"],
    unchecked="The norms themselves, which are computed up to degree 9.",
)

# Here a, b and c are the L1, L2 and L4 norms of p, and H = 3^{d/2}.
claim.states(
    "b <= H^2 a",
    given=["a, b, c, H > 0", "b^3 <= a c^2", "c <= H b"],
    name="interpolation_reverses_hypercontractivity",
    mutants={"the power 1.9": "b <= H^1.9 a"},
)
# With E_2 ≥ exp(−3.75·√(d + 2)), the left side bounds ln(1/E_1).
claim.states(
    "3 * 3.75 sqrt(d + 2) + 2 log(1 + 3^(3d/2)) <= 8.7 (d + 2)",
    given=["d >= 0"],
    name="chain_loses_a_constant_factor_per_degree",
    mutants={"8.6 for 8.7": "3 * 3.75 sqrt(d + 2) + 2 log(1 + 3^(3d/2)) <= 8.6 (d + 2)"},
)

Floats = NDArray[np.float64]


def norm(f: Callable[[Floats], Floats], q: int) -> float:
    """‖f‖_q by adaptive quadrature."""
    moment = hermite_expansion(lambda x: abs(f(x)) ** q, 0, tolerance=1e-10).coefficients[0]
    return moment ** (1 / q)


@claim.for_all(d=integers(0, 5), coefficients=arrays(5, -1, 1))
@claim.mutant("1.25^d for 3^d", {"3**d": "1.25**d"}, at={"d": 1, "coefficients": np.zeros(5)})
@claim.budget(cases=40)
def polynomials_have_comparable_norms(d: int, coefficients: Floats) -> Relation:
    """For d ≤ 5, ‖p‖₂ ≤ 3^d·‖p‖₁ for p = h_d plus random lower terms."""
    c = np.append(coefficients[:d], 1)
    return at_most(np.linalg.norm(c), 3**d * norm(lambda x: c @ hermite_values(x, d), 1))


@claim.for_each(d=[0, 1, 3, 5, 9])
@claim.mutant("the L2 norm in place of the L4 norm", {"r[4]": "r[2]"})
def best_polynomial_passes_each_link(d: int) -> Iterator[Relation]:
    """At five degrees up to 9, the best L1 polynomial is small, and its residual interpolates."""
    p = best_approximation("sigmoid(x)", d, certify=False).polynomial
    r = {q: norm(lambda x: expit(x) - p(x), q) for q in (1, 2, 4)}
    yield at_most(norm(p, 1), 1 / 2 + r[1], label="‖p‖₁")
    yield at_most(norm(p, 4), 3 ** (3 * d / 2) * norm(p, 1), label="‖p‖₄")
    yield at_least(r[1], r[2] ** 3 / r[4] ** 2, label="‖r‖₁")


@claim.for_each(d=[0, 1, 3, 5])
@claim.mutant("80 times as strong", {"l2**3": "80 * l2**3"})
def l1_error_exceeds_the_chain(d: int) -> Relation:
    """At d = 0, 1, 3 and 5, the certified best L1 error is above the end of the chain."""
    l2 = sigmoid_l2_errors(d)[d]
    bound = l2**3 / (1 + arb(27**d).sqrt()) ** 2
    return at_least(best_approximation("sigmoid(x)", d).enclosure, bound)


@claim.for_each(d=[1, 5], bits=[12, 20])
@claim.mutant("the model is the sigmoid", {"[lower,": "[upper,"})
def a_coarse_model_only_widens_the_enclosure(d: int, bits: int) -> Relation:
    """The certificate behind that error allows for the distance from its model to the sigmoid."""
    best = best_approximation("sigmoid(x)", d, certify=False)
    lower, upper = l1_bounds("sigmoid(x)", d, best.polynomial.exact, best.witness, bits=bits)
    return at_most([lower, best.error], [best.error, upper])
