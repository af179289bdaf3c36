"""Laws that match low Gaussian moments, hidden along different frames, are nearly uncorrelated.

The law D_U has density G(Ux) relative to the Gaussian, so χ(D_U, D_V) = E[G(Ux)·G(Vx)] − 1.
Matching moments means that G − 1 has no Hermite part of degree below d. In the correlation lemma
every remaining term then carries at least the factor ρ^d.
"""

from fractions import Fraction

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal, integers, reals
from harness.gaussian import ball_noise_sensitivity, canonical_witness
from harness.gaussian.frames import cayley_frame, frame_overlap
from harness.gaussian.polynomials import (
    compose,
    expectation,
    hermite_combination,
    hermite_parts,
    symbolic_expectation,
)

claim = Claim(
    "hidden-subspace-correlation",
    statement=r"Let a law $D$ on $\mathbb{R}^m$ match the Gaussian moments of degree below $d$, "
    r"with density $G$ relative to the Gaussian. For frames $U$, $V$ with $\rho = \|U V^T\|_2$, "
    r"the laws with relative densities $G(Ux)$ and $G(Vx)$ satisfy "
    r"$|\chi(D_U, D_V)| \le \rho^d (E[G^2] - 1)$.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary 2.4",
    uses=["correlation-lemma"],
    unchecked="Every density in every dimension. The checks take polynomials in two variables and "
    "step functions in one.",
)

# The upper triangle of a skew 4 × 4 matrix, whose Cayley transform is a rational rotation.
ROTATIONS = st.lists(st.integers(-8, 8).map(lambda n: Fraction(n, 4)), min_size=6, max_size=6)
TILTED = {"d": 2, "u": [0] * 6, "v": [0, Fraction(1, 2), 0, 0, Fraction(1, 2), 0]}  # ρ = 3/5

claim.states(
    "rho^t <= rho^d",
    given=["0 < rho <= 1", "t >= d"],
    name="each_remaining_term_carries_the_factor",
    mutants={"a slightly higher power": "rho^t <= rho^(d + 0.01)"},
)


@claim.check(rho=reals(0, 1))
@claim.mutant("one more power of the overlap", {"rho**2 * (": "rho**3 * ("})
def tight_for_the_density_x_squared(rho: sympy.Symbol) -> Relation:
    """G = x² matches the moments of degree below 2, and meets the bound at every overlap."""
    x, y = sympy.symbols("x y")
    chi = symbolic_expectation(x**2 * (rho * x + sympy.sqrt(1 - rho**2) * y) ** 2, over=[x, y]) - 1
    return equal(chi, rho**2 * (symbolic_expectation(x**4, over=[x]) - 1))


@claim.for_all(
    a=st.lists(integers(-5, 5), min_size=15, max_size=15),
    d=st.integers(1, 4),
    u=ROTATIONS,
    v=ROTATIONS,
)
@claim.example(a=[0, 0, 0, 1] + [0] * 11, **TILTED)
@claim.mutant(
    "one more power of the overlap",
    {"** d": "** (d + 1)"},
    at={"a": [0, 0, 0, 1] + [0] * 11, **TILTED},
)
@claim.mutant("no moments match", {"parts[d:]": "parts[1:]"}, at={"a": [0, 1] + [0] * 13, **TILTED})
@claim.budget(cases=40)
@claim.mutant("one percent tighter", {"chi), bound": "chi), bound * 99 / 100"})
def holds_for_polynomial_densities(
    a: list[int], d: int, u: list[Fraction], v: list[Fraction]
) -> Relation:
    """For G = 1 + Hermite parts of degree d to 4. The bound does not need G ≥ 0, nor do we."""
    parts = hermite_parts(hermite_combination(2, a))
    G = sum(parts[d:], hermite_combination(2, [1]))
    U, V = cayley_frame(2, 4, u), cayley_frame(2, 4, v)
    chi = expectation(compose(G, U) * compose(G, V)) - 1
    bound = frame_overlap(U, V) ** d * (expectation(G * G) - 1)
    return at_most(abs(chi), bound, atol=1e-30)


@claim.for_each(d=[1, 2, 3, 6], rho=[Fraction(1, 10), Fraction(1, 2), Fraction(99, 100)])
@claim.mutant("one more power of the overlap", {"rho**d": "rho ** (d + 1)"})
def holds_for_the_hard_densities(d: int, rho: Fraction) -> Relation:
    """For G = 1 + g, with g the ±1 step function that is orthogonal to degrees below d."""
    chi = 1 - 2 * ball_noise_sensitivity(canonical_witness(d), rate=1 - rho)
    return at_most(abs(chi), rho**d)
