"""The sign function needs degree of order 1/ε² for L1 error ε, and 1/ε⁴ for L2 error ε.

The L1 errors are certified optima. The L2 errors are tails of the Hermite weights of sign,
c_{2m+1}² = 2·C(2m,m)/(4^m·π·(2m+1)).
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import accumulate, pairwise

import numpy as np
from flint import arb, arb_poly, ctx

from harness import Claim, Relation, at_least, at_most, equal, integers
from harness.gaussian import approximate_degree, best_approximation, canonical_nodes
from harness.gaussian.approximation.certificate import far_tail, l1_bounds
from harness.gaussian.approximation.degree import decay_rate, predicted_degree
from harness.gaussian.balls import ball_cdf
from harness.gaussian.expansion.activations import sign_l2_error, sign_weights
from harness.gaussian.expansion.coefficients import hermite_expansion
from harness.gaussian.functions.callables import Floats
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.hermite import hermite_values

claim = Claim(
    "sign-l1-degree",
    statement=r"""At each degree $d \ge 1$ that we computed, the least errors $E_1$ and $E_2$ of
    sign, in $L^1$ and $L^2$, satisfy $0.73 \le (d+1)^{1/2} E_1 \le 0.91$ and
    $0.71 \le (d+1)^{1/4} E_2 \le 0.8$. There, $L^1$ error $\varepsilon$ needs
    $d + 1 \ge 0.53/\varepsilon^2$. The constants are ours, and we have not proved them.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary B.1",
    uses=["ganzburg-limit"],
    unchecked="All d: the constants are computed, up to degree 200 in L1 and 2,000 in L2.",
)

claim.states(
    "d + 1 >= 0.53/eps^2",
    given=["d >= 1", "sqrt(d + 1) eps >= 0.73"],
    name="small_error_needs_high_degree",
    mutants={"0.54 for 0.53": "d + 1 >= 0.54/eps^2"},
)

L1_LOW, L1_HIGH = Fraction("0.73"), Fraction("0.91")
L2_LOW, L2_HIGH = Fraction("0.71"), Fraction("0.8")
MANY_BITS = 2000
FEW_BITS = 16  # the certificate then models f only near the origin


@claim.for_each(d=[1, 2, 3, 4, 5, 10, 21, 50])
@claim.mutant("0.74 for 0.73", {"L1_LOW": "0.74"})
@claim.mutant("0.9 for 0.91", {"L1_HIGH": "0.9"})
def l1_error_falls_like_an_inverse_root(d: int) -> Iterator[Relation]:
    """At eight degrees up to 50, both L1 bounds hold for the certified optimum."""
    scaled = arb(d + 1).sqrt() * best_approximation("sign(x)", d).enclosure
    yield at_least(scaled, L1_LOW, label="lower bound")
    yield at_most(scaled, L1_HIGH, label="upper bound")


@claim.for_each(epsilon=[0.5, 0.3, 0.1])
@claim.mutant("0.8 for 0.53", {"0.53": "0.8"})
def least_degree_is_an_inverse_square(epsilon: float) -> Iterator[Relation]:
    """The least degree d that reaches each of three errors has d + 1 ≥ 0.53/ε²."""
    d = approximate_degree("sign(x)", epsilon)
    reached, missed = (best_approximation("sign(x)", n, certify=False).error for n in (d, d - 1))
    yield at_most([reached, epsilon], [epsilon, missed], label="d is the least")
    yield at_least(d + 1, 0.53 / epsilon**2, label="bound")


@claim.for_each({"low": 9, "high": 21, "far": 101})
@claim.mutant("the exponent of the L2 error", {"1 / 2": "1 / 4"})
def two_errors_predict_the_degree(low: int, high: int, far: int) -> Iterator[Relation]:
    """The power law through two odd degrees has an exponent near ½, and predicts a far degree.

    The search for the least degree steers by it, and quotes it when it refuses an error.
    """
    a, b, (_, target) = (
        (d, best_approximation("sign(x)", d, certify=False).error) for d in (low, high, far)
    )
    yield equal(decay_rate(a, b), 1 / 2, atol=0.01, label="exponent")
    yield equal([predicted_degree(a, b, error) for _, error in (a, b)], [low, high], label="fit")
    yield equal(predicted_degree(a, b, target), far, rtol=0.03, label="prediction")


@claim.for_each(epsilon=[0.999, 1, 1.001])
@claim.mutant("a constant reaches 0.999", {"epsilon >= 1": "epsilon >= 0.999"})
def a_constant_serves_from_error_one(epsilon: float) -> Relation:
    """Every constant in [−1, 1] has error 1, and no constant has less."""
    return equal(approximate_degree("sign(x)", epsilon), 0 if epsilon >= 1 else 1)


@claim.for_each(d=[1, 3, 9])
@claim.mutant("two more sign changes", {"d + 2": "d + 4"})
def canonical_witness_attains_the_error(d: int) -> Relation:
    """At d = 1, 3 and 9 its correlation with sign, to 30 digits, is inside the certified bounds."""
    nodes = canonical_nodes(d + 2)
    cuts = [*map(ball_cdf, nodes[(d + 1) // 2 :]), 1]  # from the middle node, which is 0
    correlation = 2 * abs(sum((-1) ** j * (b - a) for j, (a, b) in enumerate(pairwise(cuts))))
    lower, upper = best_approximation("sign(x)", d).bounds
    return at_most([lower, correlation], [correlation, upper], atol=1e-29)


@claim.for_each(digits=[10, 30])
@claim.mutant("the Gauss-Hermite nodes will do", {"2 * arb(2).log()": "arb(3)"})
def canonical_nodes_hold_their_closed_form(digits: int) -> Iterator[Relation]:
    """At order 3 the balls hold ±√(2 ln 2), which is known here to far more digits than they have."""
    left, _, right = canonical_nodes(3, digits)
    with ctx.workprec(MANY_BITS):
        root = (2 * arb(2).log()).sqrt()
        gaps = [abs(left.mid() + root), abs(right.mid() - root)]
    yield at_most(gaps, [left.rad(), right.rad()], label="inside")
    yield at_most(right.rad(), Fraction(1, 10**digits), label="radius")


@claim.for_all(d=integers(1, 200))
@claim.mutant("the limit √π/2 is a lower bound", {"L1_LOW": "math.sqrt(math.pi) / 2"}, at={"d": 1})
@claim.budget(cases=40)
def l1_bounds_hold_at_random_degrees(d: int) -> Iterator[Relation]:
    """The same bounds hold in floating point at degrees up to 200."""
    scaled = math.sqrt(d + 1) * best_approximation("sign(x)", d, certify=False).error
    yield at_least(scaled, L1_LOW, label="lower bound")
    yield at_most(scaled, L1_HIGH, label="upper bound")


@claim.check
@claim.mutant("0.72 for 0.71", {"L2_LOW": "0.72"})
@claim.mutant("0.79 for 0.8", {"L2_HIGH": "0.79"})
def l2_error_falls_like_an_inverse_fourth_root() -> Iterator[Relation]:
    """At every degree from 1 to 2,000, both L2 bounds hold for the tail of the Hermite weights."""
    errors = [(1 - kept).sqrt() for kept in accumulate(sign_weights(2000))]
    scaled = [arb(d + 1).root(4) * errors[d] for d in range(1, 2001)]
    yield at_least(reduce(arb.min, scaled), L2_LOW, label="lower bound")
    yield at_most(reduce(arb.max, scaled), L2_HIGH, label="upper bound")


@claim.check
@claim.mutant("the same weights for values 0 and 1", {"[-1, 1]": "[0, 1]"})
def weights_have_their_closed_form() -> Iterator[Relation]:
    """The closed form agrees with integrating each h_n over the two half-lines, for n ≤ 60."""
    coefficients = StepFunction([0], [-1, 1]).ball_hermite_coefficients(60)
    weights = [c * c for c in coefficients]
    yield equal(weights, sign_weights(60), atol=1e-25, label="weights")
    yield equal(sum(weights) + sign_l2_error(60) ** 2, 1, atol=1e-25, label="Parseval")


@claim.for_each(d=[1, 4], shift=[0, 0.1], size=[1, 0.9])
@claim.mutant("the correlation bounds the error", {"upper, error,": "correlation, error,"})
@claim.mutant("δ without its factor √2", {"delta = math.sqrt(2) *": "delta ="})
def poor_inputs_only_widen_the_enclosure(d: int, shift: float, size: float) -> Iterator[Relation]:
    """The certificate behind these optima, for a spoiled p and g, against quadrature."""
    best = best_approximation("sign(x)", d, certify=False)
    edges = [float(edge) + 0.01 for edge in best.witness.edges]
    g = StepFunction(edges, [size * value for value in best.witness.values])
    lower, upper = map(float, l1_bounds("sign(x)", d, best.polynomial.exact + shift, g))

    def mean(u: Callable[[Floats], Floats]) -> float:
        return hermite_expansion(u, 0, kinks=[0, *edges]).coefficients[0]

    def r(x: Floats) -> Floats:
        return np.sign(x) - best.polynomial(x) - shift

    def stretched_moment(k: int) -> float:
        return mean(lambda x: g(x) * hermite_values(math.sqrt(2) * x, k)[k])

    error, correlation = mean(lambda x: abs(r(x))), mean(lambda x: r(x) * g(x))
    moments = [stretched_moment(k) for k in range(d + 1)]
    delta = math.sqrt(2) * sum(map(abs, moments))
    yield at_least(upper, error, label="above E|f − p|")
    yield at_most(upper - correlation, 4 * (error - correlation), label="the slack's bound")
    yield at_most(lower, best.error, label="below the optimum")
    yield equal(lower * (1 + delta), correlation - delta * upper, label="the lower bound's formula")


@claim.for_each(d=[1, 61], side=[-1, 1])
@claim.mutant("half of the bound will do", {"at_least(upper": "at_least(upper / 2"})
def the_enclosure_counts_both_far_tails(d: int, side: int) -> Relation:
    """For odd d, E|sign − xᵈ| ≥ |E|x|ᵈ − 1|. Its mass lies near ±√d, and g = ±1 sees none of it."""
    power, g = arb_poly([0] * d + [1]), StepFunction([], [side])
    _, upper = l1_bounds("sign(x)", d, power, g, bits=FEW_BITS)
    moment = (2**d / arb.pi()).sqrt() * math.factorial(d // 2)
    return at_least(upper, abs(moment - 1))


@claim.for_each(d=[1, 7, 30, 61], start=[0, 15], tolerance=[1e-9, 1e99])
@claim.mutant("the bound is within a factor 1.9", {"2 * tail": "1.9 * tail"})
def the_far_tail_is_bounded_within_a_factor_two(
    d: int, start: int, tolerance: float
) -> Iterator[Relation]:
    """Past L ≥ √(2d + 2), |x|ᵈ has the mass 2^{d/2}·Γ((d + 1)/2, L²/2)/√π."""
    far, bound = far_tail(arb_poly([0] * d + [-1]), arb(start), arb(tolerance))
    tail = (2**d / arb.pi()).sqrt() * (far * far / 2).gamma_upper(arb(d + 1) / 2)
    yield at_least([far, far * far], [start, 2 * d + 2], label="L")
    yield at_most([tail, bound], [bound, tolerance], label="a bound")
    yield at_most(bound, 2 * tail, rtol=1e-20, label="within a factor 2")
