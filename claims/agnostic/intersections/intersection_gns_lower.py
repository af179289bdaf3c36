"""An intersection of k halfspaces can be √(ln k) times as sensitive to noise as one halfspace.

Take k orthogonal halfspaces that each cut off the mass 1/k, so that their intersection has constant
mass. Their thresholds are near √(2 ln k), where the density is about √(ln k)/k. Noise at the angle
δ therefore crosses each face with probability about δ√(ln k)/k, and there are k faces.

Exactly, G = 2(q^k − (q − a)^k), with q = 1 − 1/k and a = ∫₀^δ exp(−θ²/(1 + cos u)) du/2π. The steps
below show that k·φ(θ) ≥ 0.95·√(ln k), then that ka ≥ 0.27x for x = δ√(ln k), and then that G ≥ x/6.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, equal, integers, mean_of, reals
from harness.gaussian import Intersection, ball_noise_sensitivity, noise_sensitivity
from harness.gaussian.balls import ball, ball_cdf, ball_density

claim = Claim(
    "intersection-gns-lower",
    statement=r"For $k \ge 2$ let $f_k = 1$ where every $x_i < \theta$, with "
    r"$\Phi(\theta) = 1 - 1/k$, and $f_k = -1$ elsewhere. If $\delta \sqrt{\ln k} \le 1$, its "
    r"sensitivity at correlation $\cos \delta$ is at least $\delta \sqrt{\ln k} / 6$. The "
    r"constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 3.6, Lemma B.2",
    unchecked="The formula for G, which is compared with samples, and how the steps combine.",
)

# For k ≥ 40 put t = √(ln k). The mass above t exceeds 1/k, so θ ≥ t, and then k·φ(θ) ≥ θ ≥ t.
claim.states(
    "1 - normcdf(t) >= normpdf(t)/(t + 1/t)",
    given=["t > 0"],
    name="mills_lower_bound",
    mutants={"0.9/t for 1/t": "1 - normcdf(t) >= normpdf(t)/(t + 0.9/t)"},
)
claim.states(
    "exp(t^2) normpdf(t) > t + 1/t",
    given=["t >= sqrt(log(40))"],
    name="mass_above_root_log_k_exceeds_one_over_k",
    mutants={"from k = 36 on": "exp(t^2) normpdf(t) > t + 1/t for t >= sqrt(log(36))"},
)
claim.states(
    "1 - normcdf(theta) <= normpdf(theta)/theta",
    given=["theta > 0"],
    name="mills_upper_bound",
    mutants={"0.98 times it": "1 - normcdf(theta) <= 0.98 normpdf(theta)/theta"},
)
# So θ² ≤ 2 ln k, and the integrand of a is at least exp(−θ²/2 − 0.33x²).
claim.states(
    "1 - normcdf(theta) <= exp(-theta^2/2)/2",
    given=["theta >= 0"],
    name="threshold_is_not_too_far",
    mutants={"0.55 in the exponent": "1 - normcdf(theta) <= exp(-0.55 theta^2)/2"},
)
claim.states(
    "1/(1 + cos(u)) <= 1/2 + 0.165 u^2",
    given=["0 <= u <= 1/sqrt(log(2))"],
    name="exponent_grows_slowly",
    mutants={"0.162 for 0.165": "1/(1 + cos(u)) <= 1/2 + 0.162 u^2"},
)
claim.states(
    "0.95 exp(-0.33 x^2)/sqrt(2 pi) >= 0.27",
    given=["0 <= x <= 1"],
    name="faces_are_crossed_often",
    mutants={"0.273 for 0.27": "0.95 exp(-0.33 x^2)/sqrt(2 pi) >= 0.273"},
)
# G is twice the integral of (1 − y/k)^(k−1) over y from 1 to 1 + ka.
claim.states(
    "(k - 1) log(1 - y/k) >= -y",
    given=["k >= 2", "1 <= y <= 1.27"],
    name="other_faces_hold_often",
    mutants={"0.99 y for y": "(k - 1) log(1 - y/k) >= -0.99 y"},
)
claim.states(
    "(2/e) (1 - exp(-0.27 x)) >= x/6",
    given=["0 <= x <= 1"],
    name="integral_exceeds_one_sixth",
    mutants={"5.7 for 6": "(2/e) (1 - exp(-0.27 x)) >= x/5.7"},
)

COUNTS = st.builds(lambda digits, power: digits * 10**power, st.integers(2, 99), st.integers(0, 97))
SHARES = st.integers(1, 1000).map(lambda n: Fraction(n, 1000))  # of the angle 1/√(ln k)
CLOSEST = {"k": 26, "share": 1}
FACE_DENSITY = Fraction("0.95")


@claim.for_all(k=COUNTS, share=SHARES)
@claim.example(**CLOSEST)
@claim.example(k=2, share=1)
@claim.mutant("3.6 for 6", {"6": "3.6"}, at=CLOSEST)
@claim.mutant("ln k for its square root", {"delta * root": "delta * root**2"})
@claim.mutant("halfspaces through the origin", {".balanced(k)": "([0], copies=k)"})
@claim.mutant(
    "no limit on the angle",
    over={"k": st.integers(10**6, 10**9), "share": st.integers(1, 6)},
    at={"k": 10**6, "share": 6},
)
def sensitivity_grows_like_root_log_k(k: int, share: Fraction) -> Relation:
    """For k up to 10⁹⁹, at any share of the allowed angle."""
    root = arb(k).log().sqrt()
    delta = ball(share) / root
    return at_least(ball_noise_sensitivity(Intersection.balanced(k), angle=delta), delta * root / 6)


@claim.for_each(k=[*range(2, 302), *(10**power for power in range(3, 100))])
@claim.mutant("0.96 for 0.95", {"FACE_DENSITY": "0.96"})
def faces_carry_enough_density(k: int) -> Iterator[Relation]:
    """k·φ(θ) ≥ 0.95·√(ln k) at each k up to 301, which covers those that Mills' bounds leave."""
    (theta,) = Intersection.balanced(k).thresholds
    yield equal(k * ball_cdf(-theta), 1, atol=1e-30, label="mass")
    yield at_least(
        k * ball_density(theta), ball(FACE_DENSITY) * arb(k).log().sqrt(), label="density"
    )


@claim.for_all(k=integers(2, 10), delta=reals(0, np.pi))
@claim.budget(cases=20)
@claim.mutant(
    "only leaving counts, not entering", {".value": ".value / 2"}, at={"k": 5, "delta": 1}
)
def formula_matches_sampled_pairs(k: int, delta: float, rng: np.random.Generator) -> Relation:
    """The closed form is within 0.04 of the frequency of a change among 50,000 pairs."""
    f = Intersection.balanced(k)
    y, z = rng.standard_normal((2, 50_000, k))
    changed = f(y) != f(y * np.cos(delta) + z * np.sin(delta))
    return equal(mean_of(changed, 0, 1), noise_sensitivity(f, angle=delta).value, atol=0.04)
