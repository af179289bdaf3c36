"""A random hyperplane separates two vectors with probability angle/π.

Only the part of a Gaussian g in the plane of u and v matters, and its direction there is uniform.
The directions that separate them form two opposite wedges, each as wide as the angle θ between u
and v. So an obtuse pair is separated, and an acute pair kept together, more often than not.
"""

from fractions import Fraction

import numpy as np
import sympy

from harness import Claim, Relation, arrays, assume, equal, mean_of, reals
from harness.llp import Bags, random_halfspace, separation_probabilities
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

claim.states(
    "acos(c)/pi > 1/2",
    given=["-1 <= c < 0"],
    name="an_obtuse_pair_is_mostly_separated",
    mutants={"by at least 0.001": "acos(c)/pi > 0.501"},
)
claim.states(
    "acos(c)/pi < 1/2",
    given=["0 < c <= 1"],
    name="an_acute_pair_is_mostly_kept_together",
    mutants={"by at least 0.001": "acos(c)/pi < 0.499"},
)

DRAWS = 8000


@claim.check(theta=reals(0, 3))
@claim.mutant("there is one wedge", {"2 * wedge": "wedge"})
def two_wedges_have_mass_theta_over_pi(theta: sympy.Symbol) -> Relation:
    """The planar Gaussian density, integrated in polar coordinates."""
    radius = sympy.Symbol("radius", positive=True)
    density = sympy.exp(-(radius**2) / 2) / (2 * sympy.pi)
    wedge = theta * sympy.Integral(density * radius, (radius, 0, sympy.oo))
    return equal(2 * wedge, theta / sympy.pi)


@claim.for_all(u=arrays(3, -10, 10), v=arrays(3, -10, 10))
@claim.budget(cases=40)
@claim.mutant("the angle to the opposite vector", {"u @ v": "-u @ v"})
def the_angle_has_the_cosine_of_the_product(u: np.ndarray, v: np.ndarray) -> Relation:
    """The library's angle θ has |u|·|v|·cos θ = ⟨u, v⟩."""
    assume(u.any() and v.any())
    theta = angle([*map(Fraction, u)], [*map(Fraction, v)])
    return equal(np.linalg.norm(u) * np.linalg.norm(v) * float(theta.cos()), u @ v, atol=1e-12)


@claim.for_each(
    {"pair": (1, -1), "factor": [[20, 0], *[[0, 1]] * 400]},  # here a bias in g adds up
    {"pair": (1, 0), "factor": [[3, 0], [4, -1], [-1, 2]]},
    {"pair": (3, -2), "factor": [[1, 0], [0, 2]]},
    {"pair": (100, 101), "factor": [[2, -201], [0, 0.5]]},
    {"pair": (1, 2), "factor": [[1, 0], [0, 1]]},
)
@claim.mutant("a Gaussian of mean 0.2", {".lifted for": ".lifted + 0.2 * A.sum(axis=0) for"})
@claim.mutant(
    "entries ±1", {"random_halfspace(A, rng).lifted": "np.sign(rng.normal(size=len(A))) @ A"}
)
@claim.mutant("round with R in place of A", {"(A, rng)": "(A.T @ A, rng)"})
@claim.mutant("round with the identity", {"(A, rng)": "(np.eye(2), rng)"})
def the_rounding_separates_that_often(
    pair: tuple[int, int], factor: list[list[float]], rng: np.random.Generator
) -> Relation:
    """Frequencies of the library's own draws, on two points of the line."""
    bag, A = Bags.of((pair, 1)), np.array(factor, dtype=float)
    labels = np.array([random_halfspace(A, rng).lifted for _ in range(DRAWS)]) @ bag.lifted.T > 0
    frequency = mean_of(labels[:, 0] != labels[:, 1], 0, 1)
    return equal(frequency, separation_probabilities(bag, A)[0], atol=0.08)
