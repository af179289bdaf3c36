"""An intersection of k halfspaces has Gaussian surface area about √(ln k), which bounds its noise.

The path y cos θ + z sin θ moves at a Gaussian speed, of mean size √(2/π) across the boundary. So it
crosses a boundary of surface area Γ at the rate √(2/π)·Γ, and a change needs a crossing. The bound
on Γ is Nazarov's: near faces are limited by the mass they cut off, far ones by their density.
"""

import math
from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, integers, reals
from harness.gaussian import Intersection, ball_noise_sensitivity
from harness.gaussian.balls import ball, ball_cdf, ball_density

claim = Claim(
    "kos-intersection-sensitivity",
    statement=r"An intersection of $k$ halfspaces has Gaussian surface area "
    r"$\Gamma \le \sqrt{2 \ln k} + 2$, and its sensitivity at correlation $\cos \delta$ is at most "
    r"$\sqrt{2 / \pi} \Gamma \delta$. A halfspace through the origin gives equality in the latter."
    r" We recall the first constant; the form for a finite angle is ours.",
    source="Klivans, O'Donnell, Servedio (2008), the surface area of intersections",
    uses=["sheppard-formula"],
    unchecked="Halfspaces that are not orthogonal, and every k.",
)

# The area of a face at distance t is at most t + 0.8 times the mass of the prism behind it.
# The prisms are disjoint.
claim.states(
    "normpdf(t) <= (max(t, 0) + 0.8) (1 - normcdf(t))",
    name="near_faces_are_limited_by_their_mass",
    mutants={"0.79 for 0.8": "normpdf(t) <= (max(t, 0) + 0.79) (1 - normcdf(t))"},
)
claim.states(
    "k normpdf(t) <= 0.4",
    given=["k >= 1", "t >= sqrt(2 log(k))"],
    name="far_faces_are_limited_by_their_density",
    mutants={"0.398 for 0.4": "k normpdf(t) <= 0.398"},
)

POINTS = st.integers(-100, 500).map(lambda n: Fraction(n, 100))
FAR_FACES = {"thresholds": [3], "copies": 1000, "delta": Fraction(1, 1000)}


def surface_area(f: Intersection) -> arb:
    """Each face has the density φ(t_i), times the chance that the other constraints hold."""
    mass = math.prod(ball_cdf(t) for t in f.thresholds) ** f.copies
    return mass * f.copies * sum(ball_density(t) / ball_cdf(t) for t in f.thresholds)


@claim.for_all(
    thresholds=st.lists(POINTS, min_size=1, max_size=4),
    copies=st.integers(1, 3) | st.integers(1, 1000),
    delta=st.integers(0, 3000).map(lambda n: Fraction(n, 1000)),
)
@claim.example(thresholds=[0], copies=1, delta=1)
@claim.example(**FAR_FACES)
@claim.mutant("one percent tighter", {"surface_area": "0.99 * surface_area"}, at=FAR_FACES)
@claim.mutant(
    "no worse than a halfspace",
    {"surface_area(f)": "ball_density(0)"},
    over={"thresholds": st.just([3])},
    at=FAR_FACES,
)
def surface_area_bounds_sensitivity(
    thresholds: list[Fraction], copies: int, delta: Fraction
) -> Relation:
    """For orthogonal halfspaces at any thresholds. The bound is tight as the angle shrinks."""
    f = Intersection(thresholds, copies)
    bound = (2 / arb.pi()).sqrt() * surface_area(f) * ball(delta)
    return at_most(ball_noise_sensitivity(f, angle=delta), bound, atol=1e-30)


@claim.for_all(digits=integers(0, 20), threshold=reals(-1, 11))
@claim.mutant(
    "a quarter of the bound", {"bound)": "bound / 4)"}, at={"digits": 14, "threshold": 7.65}
)
def surface_area_grows_like_root_log_k(digits: int, threshold: float) -> Relation:
    """For k = 10^digits orthogonal halfspaces at one threshold, which search tunes."""
    f = Intersection([threshold], copies=10**digits)
    bound = (2 * arb(f.copies).log()).sqrt() + 2
    return at_most(surface_area(f), bound)
