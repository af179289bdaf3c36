"""Polynomials of low degree in Gaussians have comparable norms.

Nelson's theorem bounds ‖p‖_q² by Σ (q−1)^j·W_j, where W_j is the Hermite weight of p at degree j.
No base below q−1 will do: it is met near the constants, and by the growth of h_d as d → ∞.
"""

from flint import arb, fmpq, fmpq_mpoly
from hypothesis import strategies as st

from harness import Claim, Relation, at_most
from harness.gaussian.hermite import multi_indices
from harness.gaussian.polynomials import expectation, from_hermite, hermite_weights

claim = Claim(
    "hypercontractivity",
    statement=r"""A polynomial $p$ of degree $d$ in standard Gaussians has
    $\|p\|_q \le (q-1)^{d/2} \|p\|_2$ for $q \ge 2$. This is the standard form of the inequality;
    the case in use is $E[p^4] \le 9^d E[p^2]^2$.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 5.5",
    unchecked="Exponents q that are not even integers, and all degrees and dimensions.",
)

# The induction step for q = 4 on fair bits, whose sums tend to Gaussians. For p = a + xb, with b of
# lower degree, put A = E a², B = E b² and w = E a²b²/9^(d−1). The left side bounds E p⁴/9^(d−1).
claim.states(
    "9 A^2 + 6w + B^2 <= 9 (A + B)^2",
    given=["A, B >= 0", "w^2 <= 9 A^2 B^2"],
    name="induction_step_for_the_fourth_moment",
    mutants={"8.9 for 9": "8.9 A^2 + 6w + B^2 <= 8.9 (A + B)^2 for A, B >= 0, w^2 <= 8.9 A^2 B^2"},
)

Terms = dict[tuple[int, ...], int]  # coefficients of the Hermite products He_J
indices = st.sampled_from([tuple(map(int, index)) for index in multi_indices(3, 4)])
terms = st.dictionaries(indices, st.integers(-30, 30).filter(bool), min_size=1, max_size=5)


def norm_ratio(p: fmpq_mpoly, q: int) -> fmpq:
    """(‖p‖_q/‖p‖₂)^q for an even q: above from Gaussian moments, below by Parseval."""
    return expectation(p**q) / sum(hermite_weights(p)) ** (q // 2)


@claim.for_all(terms=terms)
@claim.example(terms={(0, 0, 0): 1})
@claim.mutant("5^d for 9^d", {"9": "5"}, at={"terms": {(4, 0, 0): 1}})
def fourth_moment_is_bounded(terms: Terms) -> Relation:
    """E p⁴ ≤ 9^d·(E p²)² for random polynomials of degree up to 4 in three variables."""
    p = from_hermite(terms)
    return at_most(norm_ratio(p, 4), 9 ** p.total_degree())


@claim.for_each(d=[1, 2, 3, 4, 10, 60], q=[4, 6, 8])
@claim.mutant("q − 1.2 for q − 1", {"q - 1": "q - 1.2"})
def hermite_polynomials_nearly_attain_the_base(d: int, q: int) -> Relation:
    """‖h_d‖_q^(2/d) ≤ q − 1 for q = 4, 6 and 8 at six degrees. At d = 60 it is close."""
    return at_most(arb(norm_ratio(from_hermite({(d,): 1}), q)).root(d * q // 2), q - 1)


@claim.for_all(terms=terms, constant=st.integers(0, 1000))
@claim.mutant("2.99 for 3", {"3": "fmpq(299, 100)"}, at={"terms": {(1, 0, 0): 1}, "constant": 100})
@claim.example(terms={(1, 0, 0): 1}, constant=100)
def each_degree_pays_its_own_factor(terms: Terms, constant: int) -> Relation:
    """‖p‖₄² ≤ Σ 3^j·W_j, which is tight for a constant plus a small linear part."""
    p = from_hermite(terms) + constant
    damped = sum(3**j * weight for j, weight in enumerate(hermite_weights(p)))
    return at_most(expectation(p**4), damped**2)
