"""Exponentially many unit vectors can be nearly orthogonal.

Over a prime field, the graphs of two polynomials of degree at most r meet in at most r of their
p points. Taking r about n^c gives the source's 2^Ω(n^c) vectors. Random signs work too, by
Hoeffding's inequality and a union bound.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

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


@claim.for_each({"p": 5, "r": 1}, {"p": 5, "r": 3}, {"p": 7, "r": 2}, {"p": 11, "r": 2})
@claim.mutant("graphs meet in r − 1 points", fewer=1)
@claim.mutant("the modulus need not be prime", p=6, r=1)
def graphs_meet_in_few_points(p: int, r: int, fewer: int = 0) -> Iterator[Relation]:
    """There are p^(r+1) graphs of p points each, and two of them share any number from 0 to r."""
    graphs = polynomial_graphs(p, r)
    shared = (graphs @ graphs.T)[np.triu_indices(len(graphs), 1)]
    yield equal(graphs.sum(axis=1).tolist(), [p] * p ** (r + 1), label="sizes")
    yield equal(set(np.unique(shared).tolist()), set(range(r + 1 - fewer)), label="meetings")


@claim.for_all(count=integers(200, 600), dimension=integers(25, 199))
@claim.mutant("n in place of √n", power=1.0)
@claim.budget(cases=40)
def every_dimension_has_a_packing(
    count: int, dimension: int, power: float = 0.5
) -> Iterator[Relation]:
    """By Bertrand's postulate some prime lies between √n/2 and √n, and then r < log_p N."""
    vectors = near_orthogonal_vectors(count, dimension)
    degree = math.log(count, math.sqrt(dimension) / 2)
    yield equal(np.linalg.norm(vectors, axis=1), np.ones(count), label="unit length")
    yield at_most(coherence(vectors), 2 * degree / dimension**power, label="coherence")


@claim.for_each(n=[1, 10, 101, 1000])
@claim.mutant("a ten percent larger exponent", rate=Fraction(11, 20))
def two_sign_vectors_rarely_align(n: int, rate: Fraction = Fraction(1, 2)) -> Iterator[Relation]:
    """The exact binomial tail stays below exp(−nδ²/2), at every possible inner product δ."""
    outcomes = 0
    for disagreements in range(n // 2 + 1):
        outcomes += math.comb(n, disagreements)
        delta = 1 - Fraction(2 * disagreements, n)
        yield at_most(Fraction(outcomes, 2**n), ball(-rate * n * delta**2).exp())


@claim.for_each({"count": 3, "delta": 0.5}, {"count": 6, "delta": 0.75})
@claim.mutant("exp(−nδ²)", rate=1.0)
def random_signs_are_nearly_orthogonal(
    count: int, delta: float, rng: np.random.Generator, rate: float = 0.5
) -> Relation:
    """In dimension 16, families from the sampler fail no more often than the union bound allows."""
    families = random_sign_vectors(10_000 * count, 16, rng).reshape(-1, count, 16)
    failed = abs(np.triu(families @ families.mT, 1)).max(axis=(1, 2)) >= delta
    return at_most(mean_of(failed, 0, 1), count * (count - 1) * math.exp(-rate * 16 * delta**2))
