"""An OR of two ANDs is a polynomial threshold function of degree 2.

The slides cite this; the construction is ours. Let a(x) and b(x) count the false literals of the
two terms. Both are affine in x ∈ {0, 1}ⁿ, and the formula holds exactly when ab = 0. So the linear
program, run on the monomials of degree at most 2, fits any sample of it.
"""

import itertools

import numpy as np
from sklearn.preprocessing import PolynomialFeatures

from harness import Claim, Relation, equal, integers
from harness.llp import Bags, NoCertificateError, solve_monochromatic

claim = Claim(
    "llp-dnf-threshold",
    statement=r"""
    If $a(x)$ and $b(x)$ count the false literals in the two terms of a DNF formula, then in our
    construction the formula equals $\mathrm{pos}(1/2 - a(x) b(x))$. Hence a linear program finds a
    polynomial threshold function of degree 2 that agrees with any sample of a 2-term DNF.
    Degree 1 does not suffice.
    """,
    source="Saket (2021), the remark on 2-term DNFs",
    uses=["llp-monochromatic-lp"],
    unchecked="Generalization from the sample, under every distribution.",
)

POINTS = 150


def cube(n: int) -> np.ndarray:
    return np.array(list(itertools.product([0, 1], repeat=n)))


def holds(term: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A term has the entry 1 for a variable, −1 for a negated one, and 0 for an absent one."""
    return np.all((term == 0) | (points == (term == 1)), axis=1)


@claim.for_each(n=[1, 2, 3, 4])
@claim.mutant("without the 1/2", {"1 / 2": "0"})
@claim.mutant("a sum in place of the product", {"a * b": "(a + b)"})
def the_product_of_false_literals_decides(n: int) -> Relation:
    """All ordered pairs of terms on up to four variables, at all points of the cube."""
    terms, points = np.array(list(itertools.product([-1, 0, 1], repeat=n))), cube(n)
    truth = np.array([holds(term, points) for term in terms])
    false_literals = (terms == 1).sum(axis=1)[:, None] - terms @ points.T
    a, b = false_literals[:, None], false_literals
    threshold = 1 / 2 - a * b > 0
    return equal(int(np.sum(threshold != (truth[:, None] | truth))), 0, label="disagreements")


@claim.check
@claim.mutant("the same points defeat degree 2", {"degree=1": "degree=2"})
def no_halfspace_computes_two_disjoint_terms() -> Relation:
    """For x₁x₂ or x₃x₄, two true points have the same sum as two false ones."""
    points = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]])
    truth = holds(np.array([1, 1, 0, 0]), points) | holds(np.array([0, 0, 1, 1]), points)
    monomials = PolynomialFeatures(degree=1).fit_transform(points).astype(int)
    return equal(monomials[truth].sum(axis=0).tolist(), monomials[~truth].sum(axis=0).tolist())


@claim.for_all(n=integers(4, 12), width=integers(2, 4))
@claim.mutant("degree 1 suffices", {"degree=2": "degree=1"})
@claim.budget(cases=24)
def the_lp_fits_any_sample(n: int, width: int, rng: np.random.Generator) -> Relation:
    """Random terms of this many literals, on 150 random points."""
    points = rng.integers(2, size=(POINTS, n))
    first, second = (rng.permutation(np.arange(n) < width) * rng.choice([-1, 1], n) for _ in "ab")
    monomials = PolynomialFeatures(degree=2, interaction_only=True).fit_transform(points)
    sample = Bags.labelled(monomials, holds(first, points) | holds(second, points), [1] * POINTS)
    try:
        fitted = sample.satisfied(solve_monochromatic(sample))
    except NoCertificateError:
        fitted = 0
    return equal(fitted, POINTS)
