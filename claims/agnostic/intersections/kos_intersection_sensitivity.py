"""An intersection of k halfspaces has Gaussian surface area about √(ln k), which bounds its noise.

The path y cos θ + z sin θ moves at a Gaussian speed, of mean size √(2/π) across the boundary. So it
crosses a boundary of surface area Γ at the rate √(2/π)·Γ, and a change needs a crossing. The bound
on Γ is Nazarov's: near faces are limited by the mass they cut off, far ones by their density.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, integers, rationals, reals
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

FAR_FACES = {"thresholds": [3], "copies": 1000, "delta": Fraction(1, 1000)}


def surface_area(f: Intersection) -> arb:
    """Each face has the density φ(t_i), times the chance that the other constraints hold."""
    mass = math.prod(ball_cdf(t) for t in f.thresholds) ** f.copies
    return mass * f.copies * sum(ball_density(t) / ball_cdf(t) for t in f.thresholds)


@claim.for_all(
    thresholds=st.lists(rationals(-1, 5), min_size=1, max_size=4),
    copies=st.integers(1, 3) | st.integers(1, 1000),
    delta=st.fractions(0, 3, max_denominator=1000),
)
@claim.example(thresholds=[0], copies=1, delta=1)
@claim.example(**FAR_FACES)
@claim.mutant("one percent tighter", scale=0.99, at=FAR_FACES)
@claim.mutant("no worse than a halfspace", area=lambda _: ball_density(0), at=FAR_FACES)
def surface_area_bounds_sensitivity(
    thresholds: list[Fraction],
    copies: int,
    delta: Fraction,
    scale: float = 1,
    area: Callable[[Intersection], arb] = surface_area,
) -> Relation:
    """For orthogonal halfspaces at any thresholds. The bound is tight as the angle shrinks."""
    f = Intersection(thresholds, copies)
    bound = scale * (2 / arb.pi()).sqrt() * area(f) * ball(delta)
    return at_most(ball_noise_sensitivity(f, angle=delta), bound, atol=1e-30)


@claim.for_all(digits=integers(0, 20), threshold=reals(-1, 11))
@claim.mutant("bounded whatever k", growth=0, at={"digits": 12, "threshold": 7})
def surface_area_grows_like_root_log_k(digits: int, threshold: float, growth: int = 1) -> Relation:
    """For k = 10^digits orthogonal halfspaces at one threshold, which search tunes."""
    f = Intersection([threshold], copies=10**digits)
    return at_most(surface_area(f), growth * (2 * arb(f.copies).log()).sqrt() + 2)
