"""Two copies of a function, hidden along nearly orthogonal frames, are nearly uncorrelated.

Hermite parts of different degrees stay orthogonal under any pair of frames. The part of degree t
is a symmetric tensor A of order t, and its two copies have correlation ⟨A, (UVᵀ)^{⊗t} A⟩. Each of
the t factors shrinks it by ρ = ‖UVᵀ‖₂, and by exactly that much when UVᵀ = ρI.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal, integers, rationals, reals
from harness.gaussian import StepFunction, ball_noise_sensitivity
from harness.gaussian.balls import ball
from harness.gaussian.frames import cayley_frame, frame_overlap
from harness.gaussian.polynomials import (
    compose,
    expectation,
    hermite_combination,
    hermite_weights,
    symbolic_expectation,
    symbolic_hermite,
)
from harness.sq import Link

claim = Claim(
    "correlation-lemma",
    statement=r"Let $g$ be square integrable on $\mathbb{R}^m$, with Hermite part $g^{[t]}$ of "
    r"degree $t$. Let $U U^T = V V^T = I_m$ and $\rho = \|U V^T\|_2$. For a standard Gaussian $x$, "
    r"$|E[g(Ux) g(Vx)]| \le \sum_t \rho^t \|g^{[t]}\|_2^2$, with equality if $U V^T = \rho I$.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 2.3",
    uses=["harmonic-derivative-isometry"],
    unchecked="Every square-integrable function in every dimension. The checks take polynomials "
    "in two variables and step functions in one.",
)

# The upper triangle of a skew 4 × 4 matrix, whose Cayley transform is a rational rotation.
ROTATIONS = st.lists(st.integers(-8, 8).map(lambda n: Fraction(n, 4)), min_size=6, max_size=6)
IDENTITY = [0] * 6
TILTED = [0, Fraction(1, 2), 0, 0, Fraction(1, 2), 0]  # against the identity, UVᵀ = (3/5)·I
SQUARE = [0, 0, 0, 1]  # He₂(x) = x² − 1


@claim.check(rho=reals(0, 1))
@claim.mutant("the overlap is squared", {"rho ** sum(index)": "rho ** (2 * sum(index))"})
def tight_for_aligned_frames(rho: sympy.Symbol) -> Iterator[Relation]:
    """If UVᵀ = ρI, these five Hermite products, of degrees t ≤ 4, have correlation exactly ρ^t."""
    x = sympy.symbols("x:4")
    ux, vx = x[:2], [rho * x[i] + sympy.sqrt(1 - rho**2) * x[i + 2] for i in range(2)]
    for index in [(1, 0), (1, 1), (0, 2), (2, 1), (4, 0)]:
        product = symbolic_hermite(index, ux) * symbolic_hermite(index, vx)
        correlation = symbolic_expectation(product, over=x)
        yield equal(correlation, rho ** sum(index), label=f"H{index}")


@claim.for_all(a=st.lists(integers(-5, 5), min_size=2, max_size=15), u=ROTATIONS, v=ROTATIONS)
@claim.budget(cases=60)
@claim.example(a=[1, -2, 3, 1, 0, 2, 1], u=IDENTITY, v=IDENTITY)
@claim.example(a=[1, -2, 3, 1, 0, 2, 1], u=IDENTITY, v=TILTED)
@claim.example(a=[1, -2, 3, 1, 0, 2, 1], u=IDENTITY, v=[0, 1, 0, 0, 1, 0])  # UVᵀ = 0
@claim.mutant(
    "an overlap one percent smaller",
    {"rho**t": "(rho * 99 / 100) ** t"},
    at={"a": SQUARE, "u": IDENTITY, "v": TILTED},
)
@claim.mutant(
    "rows need not have length 1",
    {"4, entries)": "4, entries) / 2"},
    at={"a": SQUARE, "u": IDENTITY, "v": IDENTITY},
)
def holds_for_polynomials(a: list[int], u: list[Fraction], v: list[Fraction]) -> Relation:
    """For g of degree up to 4 on two planes in R⁴: exact moments against exact Hermite weights."""
    g = hermite_combination(2, a)
    U, V = (cayley_frame(2, 4, entries) for entries in (u, v))
    rho = frame_overlap(U, V)
    correlation = expectation(compose(g, U) * compose(g, V))
    bound = sum(weight * rho**t for t, weight in enumerate(hermite_weights(g)))
    return at_most(abs(correlation), bound, atol=1e-30)


@claim.for_each(s=[Fraction(1, 2), Fraction(2, 3)], t=[Fraction(1, 3), 1])
@claim.mutant("the wider angle sets the overlap", {"max(": "min("})
def the_overlap_is_the_largest_cosine(s: Fraction, t: Fraction) -> Relation:
    """Tilt the two axes of a plane out of it, by angles whose halves have the tangents s and t."""
    U, V = (cayley_frame(2, 4, entries) for entries in (IDENTITY, [0, s, 0, 0, t, 0]))
    cosines = [Fraction(1 - u * u, 1 + u * u) for u in (s, t)]
    return equal(frame_overlap(U, V), max(cosines), atol=1e-30)


@claim.for_all(
    edges=st.sets(rationals(-3, 3), min_size=1, max_size=4),
    rho=st.fractions(0, Fraction(1, 2), max_denominator=100),
)
@claim.budget(cases=40)
@claim.mutant(
    "an overlap one percent smaller",
    {"rho**t": "(rho * 99 / 100) ** t"},
    at={"edges": {0}, "rho": Fraction(1, 2)},
)
def tight_for_step_functions(edges: set[Fraction], rho: Fraction) -> Relation:
    """For ±1 steps the series, cut where its tail is below 2⁻⁵⁰, equals a bivariate integral."""
    g = StepFunction.alternating(edges)
    correlation = 1 - 2 * ball_noise_sensitivity(g, rate=1 - rho)
    coefficients = g.ball_hermite_coefficients(50)
    series = sum(c * c * ball(rho**t) for t, c in enumerate(coefficients))
    return equal(correlation, series, atol=2**-50)


@claim.for_each(rho=[-1.0, -0.999, 0.3, 0.999, 1.0])
@claim.mutant("only degree 1 counts", {"math.asin(rho)": "rho"})
def the_series_sums_to_known_correlations(rho: float) -> Iterator[Relation]:
    """Sheppard's formula for sign, and E[relu(X)·sign(Y)], where only degree 1 is shared."""
    sign, relu = Link("sign(x)"), Link("relu(x)")
    yield equal(sign.correlation(sign, rho), 2 / math.pi * math.asin(rho), label="sign")
    yield equal(sign.correlation(relu, rho), rho / math.sqrt(2 * math.pi), label="sign and ReLU")


@claim.for_each(d=[0, 1, 4])
@claim.mutant("the tail starts one degree later", {"(d)": "(d + 1)"})
def parseval_gives_the_tail_of_the_series(d: int) -> Iterator[Relation]:
    """At ρ = 1 the series is ‖g‖², and for g = 3·cos x the weight at an even degree t is 9/(e·t!)."""
    g = Link("3 cos(x)")
    weights = [0 if t % 2 else 9 / (math.e * math.factorial(t)) for t in range(20)]
    yield equal(g.correlation(g, 1), sum(weights), label="the whole series")
    yield equal(g.l2_error(d) ** 2, sum(weights[d + 1 :]), label="its tail")
