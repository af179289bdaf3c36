"""A random hyperplane separates two vectors with probability angle/π.

Only the part of a Gaussian g in the plane of u and v matters, and its direction there is uniform.
The directions that separate them form two opposite wedges, each as wide as the angle θ between u
and v. So an obtuse pair is separated, and an acute pair kept together, more often than not.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
import sympy
from flint import arb

from harness import Claim, Relation, assume, equal, integers, less_than, mean_of, reals
from harness.llp import Bags, Halfspace, random_halfspace, separation_probabilities
from harness.llp.paper.expectation import angle

claim = Claim(
    "llp-hyperplane-rounding",
    statement=r"""
    Let $u = Ax$ and $v = Ay$ be non-zero and at angle $\theta$, and let $g$ be a standard Gaussian
    vector. Then $\langle u, g \rangle$ and $\langle v, g \rangle$ differ in sign with probability
    $\theta/\pi$. This is above $1/2$ if $\langle u, v \rangle < 0$, and below it if
    $\langle u, v \rangle > 0$.
    """,
    source="Saket (2021), the rounding step",
    unchecked="The reduction to the plane is checked by sampling only.",
)

Draw = Callable[[np.ndarray, np.random.Generator], Halfspace]


@claim.check(theta=reals(0, 3))
@claim.mutant("there is one wedge", wedges=1)
def two_wedges_have_mass_theta_over_pi(theta: sympy.Symbol, wedges: int = 2) -> Relation:
    """The planar Gaussian density, integrated in polar coordinates."""
    radius, direction = sympy.symbols("radius direction", positive=True)
    density = sympy.exp(-(radius**2) / 2) / (2 * sympy.pi)
    mass = sympy.integrate(density * radius, (radius, 0, sympy.oo), (direction, 0, theta))
    return equal(wedges * mass, theta / sympy.pi)


@claim.for_all(a=integers(-1000, 1000), b=integers(-1000, 1000), c=integers(1, 1000))
@claim.mutant("by at least 0.001", lead=Fraction(1, 1000), at={"a": 1, "b": 1000, "c": 1})
def the_sign_of_the_product_gives_the_likelier_outcome(
    a: int, b: int, c: int, lead: Fraction = Fraction(0)
) -> Relation:
    """For u = (a, b) and v = (c, 0), whose product has the sign of a."""
    assume(a != 0)
    apart = angle([Fraction(a), Fraction(b)], [Fraction(c), Fraction(0)]) / arb.pi()
    return less_than(Fraction(1, 2) + lead, apart if a < 0 else 1 - apart)


def with_signs(factor: np.ndarray, rng: np.random.Generator) -> Halfspace:
    return Halfspace.from_lifted(np.sign(rng.standard_normal(len(factor))) @ factor)


def with_r_itself(factor: np.ndarray, rng: np.random.Generator) -> Halfspace:
    return random_halfspace(factor.T @ factor, rng)


def with_no_sdp(factor: np.ndarray, rng: np.random.Generator) -> Halfspace:
    return random_halfspace(np.eye(factor.shape[1]), rng)


@claim.for_each(
    {"pair": (1, 0), "factor": [[3, 0], [4, -1], [-1, 2]]},
    {"pair": (3, -2), "factor": [[1, 0], [0, 2]]},
    {"pair": (100, 101), "factor": [[2, -201], [0, 0.5]]},
    {"pair": (1, 2), "factor": [[1, 0], [0, 1]]},
)
@claim.mutant("entries ±1 in place of Gaussians", draw=with_signs)
@claim.mutant("round with R in place of A", draw=with_r_itself)
@claim.mutant("round with the identity", draw=with_no_sdp)
def the_rounding_separates_that_often(
    pair: tuple[int, int],
    factor: list[list[float]],
    rng: np.random.Generator,
    draw: Draw = random_halfspace,
) -> Iterator[Relation]:
    """Frequencies of the library's own draws, on two points of the line."""
    bag, A = Bags.of((pair, 1)), np.array(factor, dtype=float)
    labels = np.array([draw(A, rng).lifted for _ in range(8000)]) @ bag.lifted.T > 0
    frequency = mean_of(1.0 * (labels[:, 0] != labels[:, 1]), 0, 1)
    yield equal(frequency, separation_probabilities(bag, A)[0], atol=0.08)
