"""Exponentially many unit vectors can be nearly orthogonal.

Over a prime field, the graphs of two polynomials of degree at most r meet in at most r of their
p points. Taking r about n^c gives the source's 2^Ω(n^c) vectors. Random signs work too, by
Hoeffding's inequality and a union bound.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from scipy.special import bdtr

from harness import Claim, Relation, at_most, equal, integers, mean_of
from harness.gaussian.balls import ball
from harness.sq import coherence, near_orthogonal_vectors, polynomial_graphs, random_sign_vectors

claim = Claim(
    "near-orthogonal-vectors",
    statement=r"""
    The constructions and constants are ours. For a prime $p$ and $r < p$ there are $p^{r+1}$ unit
    vectors in dimension $p^2$ with inner products in $[0, r/p]$. Any dimension $n > 4$ holds
    $N \le p^p$ of them, for the largest prime $p \le \sqrt{n}$, with inner products at most
    $\log_b(N)/b$, where $b = \sqrt{n}/2$.
    Among $N$ random sign vectors, some inner product reaches $\delta$ in absolute value with
    probability at most $N(N - 1)e^{-n\delta^2/2}$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Fact 2.6",
    unchecked="The growth as the dimension tends to infinity.",
)

claim.states(
    "log(N)/(p log(p)) <= log(N)/(b log(b))",
    given=["1 < b <= p", "N >= 1"],
    name="any_prime_above_b_gives_the_stated_coherence",
    mutants={"one percent less": "log(N)/(p log(p)) <= 0.99 log(N)/(b log(b))"},
)
claim.states(
    "cosh(delta) exp(-delta^2) <= exp(-delta^2/2)",
    name="each_random_sign_gives_its_factor_of_the_tail_bound",
    mutants={"a one percent larger exponent": "cosh(delta) exp(-delta^2) <= exp(-0.505 delta^2)"},
)


@claim.for_each({"p": 5, "r": 1}, {"p": 5, "r": 3}, {"p": 7, "r": 2}, {"p": 11, "r": 2})
@claim.mutant("graphs meet in r − 1 points", {"range(r + 1)": "range(r)"})
@claim.mutant("the modulus need not be prime", p=6, r=1)
def graphs_meet_in_few_points(p: int, r: int) -> Iterator[Relation]:
    """There are p^(r+1) graphs of p points each, and two of them share any number from 0 to r."""
    graphs = polynomial_graphs(p, r)
    shared = (graphs @ graphs.T)[np.triu_indices(len(graphs), 1)]
    yield equal(graphs.sum(axis=1).tolist(), [p] * p ** (r + 1), label="sizes")
    yield equal(set(np.unique(shared).tolist()), set(range(r + 1)), label="meetings")


@claim.for_each(p=[3, 5], r=[1, 2])
@claim.mutant("the coefficients are read from the top", {"increasing=True": "increasing=False"})
def each_row_is_the_graph_of_its_polynomial(p: int, r: int) -> Relation:
    """The digits of i in base p are the coefficients of q, and row i marks the points (x, q(x))."""
    digits = np.arange(p ** (r + 1))[:, None] // p ** np.arange(r + 1) % p
    values = digits @ np.vander(range(p), r + 1, increasing=True).T % p
    return equal(polynomial_graphs(p, r).reshape(-1, p, p), np.eye(p, dtype=int)[values])


@claim.for_all(count=integers(200, 600), dimension=integers(25, 199))
@claim.example(count=344, dimension=120)
@claim.mutant("√n for √n/2", {"math.sqrt(dimension) / 2": "math.sqrt(dimension)"})
@claim.mutant("two thirds of the bound", {"b) / b": "b) / b * 2 / 3"})
@claim.budget(cases=30)
def every_dimension_has_a_packing(count: int, dimension: int) -> Iterator[Relation]:
    """By Bertrand's postulate some prime lies between b = √n/2 and √n, and then r < log_p N."""
    vectors, b = near_orthogonal_vectors(count, dimension), math.sqrt(dimension) / 2
    yield equal(np.linalg.norm(vectors, axis=1), np.ones(count), label="unit length")
    yield at_most(coherence(vectors), math.log(count, b) / b, label="coherence")


@claim.for_each(p=[5, 7], r=[1, 2], spare=[0, 14])
@claim.mutant("one more vector costs nothing", {"p ** (r + 1)": "p ** (r + 1) + 1"})
def a_full_packing_has_coherence_r_over_p(p: int, r: int, spare: int) -> Relation:
    """The dimension is p², or somewhat more. Unless the vectors fit as a basis, r/p is attained."""
    count, dimension = p ** (r + 1), p**2 + spare
    expected = r / p if count > dimension else 0
    return equal(coherence(near_orthogonal_vectors(count, dimension)), expected)


@claim.for_each(n=[1, 10, 101, 1000])
@claim.mutant("a ten percent larger exponent", {"delta**2 / 2": "delta**2 * 11 / 20"})
def two_sign_vectors_rarely_align(n: int) -> Iterator[Relation]:
    """The exact binomial tail stays below exp(−nδ²/2), at every possible inner product δ."""
    outcomes = 0
    for disagreements in range(n // 2 + 1):
        outcomes += math.comb(n, disagreements)
        delta = 1 - Fraction(2 * disagreements, n)
        yield at_most(Fraction(outcomes, 2**n), ball(-n * delta**2 / 2).exp())


@claim.for_each({"count": 4, "delta": 0.5}, {"count": 6, "delta": 0.625})
@claim.mutant("one tail of each pair", {"count * (count - 1)": "math.comb(count, 2)"})
def random_signs_are_nearly_orthogonal(
    count: int, delta: float, rng: np.random.Generator
) -> Relation:
    """For n = 16, the sampler's families fail within the union bound on the exact binomial tail."""
    n = 16
    families = random_sign_vectors(40_000 * count, n, rng).reshape(-1, count, n)
    failed = abs(np.triu(families @ families.mT, 1)).max(axis=(1, 2)) >= delta
    tail = bdtr(round(n * (1 - delta) / 2), n, 1 / 2)
    return at_most(mean_of(failed, 0, 1), count * (count - 1) * tail)
