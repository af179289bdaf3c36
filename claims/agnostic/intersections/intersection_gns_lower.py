"""An intersection of k halfspaces can be √(ln k) times as sensitive to noise as one halfspace.

Take k orthogonal halfspaces that each cut off the mass 1/k, so that their intersection has constant
mass. Their thresholds are near √(2 ln k), where the density is about √(ln k)/k. Noise at the angle
δ therefore crosses each face with probability about δ√(ln k)/k, and there are k faces.

The constant needs k·φ(θ) ≥ 0.95·√(ln k), which is certified for each k up to 300. Beyond that, put
t = √(ln k). The mass above t is at least φ(t)/(t + 1/t), which exceeds 1/k. So θ ≥ t, and Mills'
inequality gives k·φ(θ) ≥ θ.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, integers, mean_of, reals
from harness.gaussian import Intersection, ball_noise_sensitivity, noise_sensitivity
from harness.gaussian.balls import ball, ball_density

claim = Claim(
    "intersection-gns-lower",
    statement=r"For $k \ge 2$ let $f_k = 1$ where every $x_i < \theta$, with "
    r"$\Phi(\theta) = 1 - 1/k$, and $f_k = -1$ elsewhere. If $\delta \sqrt{\ln k} \le 1$, its "
    r"sensitivity at correlation $\cos \delta$ is at least $\delta \sqrt{\ln k} / 8$. The "
    r"constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 3.6, Lemma B.2",
    unchecked="Every k and angle. The density bound is certified for each k up to 300; for larger "
    "k it has a short proof, whose steps are checked at the powers of ten up to 10⁹⁹.",
)

COUNTS = st.builds(lambda digits, power: digits * 10**power, st.integers(2, 99), st.integers(0, 97))
SHARES = st.fractions(Fraction(1, 1000), 1, max_denominator=1000)  # of the angle 1/√(ln k)


@claim.for_all(k=COUNTS, share=SHARES)
@claim.example(k=26, share=1)
@claim.example(k=2, share=1)
@claim.mutant("a constant past the best one", constant=Fraction(28, 100), at={"k": 26, "share": 1})
@claim.mutant("ln k for its square root", power=1, at={"k": 10**6, "share": Fraction(3, 8)})
@claim.mutant("halfspaces through the origin", balanced=False, at={"k": 10, "share": 1})
@claim.mutant(
    "no limit on the angle",
    over={"k": st.integers(10**6, 10**9), "share": st.integers(1, 6)},
    at={"k": 10**6, "share": 6},
)
def sensitivity_grows_like_root_log_k(
    k: int,
    share: Fraction,
    constant: Fraction = Fraction(1, 8),
    power: float = 0.5,
    balanced: bool = True,
) -> Relation:
    """For k up to 10⁹⁹, at any share of the allowed angle."""
    f = Intersection.balanced(k) if balanced else Intersection([0], copies=k)
    delta = ball(share) / arb(k).log().sqrt()
    bound = ball(constant) * delta * arb(k).log() ** power
    return at_least(ball_noise_sensitivity(f, angle=delta), bound)


@claim.for_each(k=[*range(2, 302), *(10**power for power in range(3, 100))])
@claim.mutant("a constant past the best one", constant=Fraction(96, 100))
def faces_carry_enough_density(
    k: int, constant: Fraction = Fraction(95, 100)
) -> Iterator[Relation]:
    """The two facts that the proof needs: k·φ(θ) ≥ 0.95·√(ln k), and θ² ≤ 2 ln k."""
    (theta,) = Intersection.balanced(k).thresholds
    yield at_least(k * ball_density(theta), ball(constant) * arb(k).log().sqrt())
    yield at_most(theta * theta, 2 * arb(k).log())
    if k > 300:
        t = arb(k).log().sqrt()
        yield at_least(k * ball_density(t), t + 1 / t, label="the mass above t")
        yield at_least(k * ball_density(theta), theta, label="Mills' inequality")


@claim.for_all(k=integers(2, 10), delta=reals(0, np.pi))
@claim.budget(cases=20)
@claim.mutant("only leaving counts, not entering", ways=1, at={"k": 5, "delta": 1})
def formula_matches_sampled_pairs(
    k: int, delta: float, rng: np.random.Generator, ways: int = 2
) -> Relation:
    """The closed form is within 0.04 of the frequency of a change among 50,000 pairs."""
    f = Intersection.balanced(k)
    y, z = rng.standard_normal((2, 50_000, k))
    changed = f(y) != f(y * np.cos(delta) + z * np.sin(delta))
    formula = noise_sensitivity(f, angle=delta).value
    return equal(mean_of(changed, 0, 1), ways * formula / 2, atol=0.04)
