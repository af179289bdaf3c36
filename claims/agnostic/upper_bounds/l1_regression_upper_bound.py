"""L1 polynomial regression, then a threshold, is an agnostic learner.

A threshold t drawn uniformly from [−1, 1] falls between p(x) and y with probability at most
|y − p(x)|/2, so some threshold has error at most E|y − p|/2. The minimiser p does at least as well
as the polynomial q nearest to a concept f, and E|y − q| ≤ E|y − f| + E|f − q| = 2·err(f) + E_k(f).

A finite law is a list of cells, one for each of the points 0, 1, 2, ...: its mass, the mean of y
there, and the value of f. The learner is `PolynomialClassifier`; E_k(f) is found apart from it, by
an exact simplex method.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, assume, at_most, equal, integers, mean_of, rationals
from harness.gaussian import best_approximation
from harness.gaussian.approximation.discretized.finite_duality import FiniteOptimum, finite_optimum
from harness.lad import least_absolute_deviations
from harness.regression import PolynomialClassifier, best_threshold
from harness.sq.hidden import PlantedLaw

claim = Claim(
    "l1-regression-upper-bound",
    statement=r"""Take any law of $(x, y)$ with $y = \pm 1$, and let $p$ minimise $E|y - p(x)|$ over
    the polynomials of degree at most $k$. For every Boolean $f$, the best threshold on $p$ has
    error at most $E|y - p|/2 \le \mathrm{err}(f) + E_k(f)/2$, where $E_k(f)$ is the $L^1$ distance
    from $f$ to these polynomials. If $E[y \mid x]$ is the hard function for $f$, the second
    inequality is an equality and $p = 0$ is a minimiser. The finite form and its constants are
    ours.""",
    source="Kalai, Klivans, Mansour, Servedio (2008), as quoted in "
    "Diakonikolas, Kane, Pittas, Zarifis (2021), Section 1.1",
    uses=["agnostic-models", "moment-matching"],
    unchecked="All laws and degrees; the sample complexity; the version in statistical queries.",
)

Cell = tuple[int, Fraction, int]
POINTS = 9
LAST_DIGITS = 1e-14  # the rounding error of a sum of nine residuals
SIGNS = st.sampled_from([-1, 1])
LAWS = st.lists(st.tuples(integers(1, 9), rationals(-1, 1, 6), SIGNS), min_size=2, max_size=8)
NOISELESS_STEP = [(1, Fraction(-1), -1), (1, Fraction(1), 1)]
# The best line runs through the heavy ends, and is negative at the second point, whose label is 1.
LOPSIDED_STEP = [
    (9, Fraction(-1), -1),
    (3, Fraction(1), 1),
    (1, Fraction(1), 1),
    (9, Fraction(1), 1),
]

claim.states(
    "abs(y - max(-1, min(1, p))) <= abs(y - p)",
    given="y^2 = 1",
    name="clipping_brings_the_polynomial_nearer",
    mutants={"clipping at 0.99": "abs(y - max(-0.99, min(0.99, p))) <= abs(y - p)"},
)
claim.states(
    "abs(y - q)/2 <= (1 - y f)/2 + abs(f - q)/2",
    given=["y^2 = 1", "f^2 = 1"],
    name="a_mistake_of_f_costs_one",
    mutants={"0.49 of the distance": "abs(y - q)/2 <= (1 - y f)/2 + 0.49 abs(f - q)"},
)


def outcomes(law: list[Cell]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair (x, y), with its exact probability."""
    total = sum(mass for mass, _, _ in law)
    chances = [
        mass * (1 + y * Fraction(mean)) / (2 * total) for mass, mean, _ in law for y in (-1, 1)
    ]
    return np.arange(len(law)).repeat(2)[:, None], np.tile([-1, 1], len(law)), np.array(chances)


def nearest_polynomial(law: list[Cell], k: int) -> FiniteOptimum:
    masses, _, f = zip(*law, strict=True)
    return finite_optimum(range(len(law)), [Fraction(m, sum(masses)) for m in masses], f, k)


def concept_error(law: list[Cell]) -> Fraction:
    x, y, chance = outcomes(law)
    return chance @ (np.array([f for _, _, f in law])[x[:, 0]] != y)


@claim.for_all(p=rationals(-3, 3), y=SIGNS)
@claim.mutant("p is not clipped", {"y - clipped": "y - p"})
@claim.budget(cases=40)
def random_threshold_errs_by_half_the_distance(p: Fraction, y: int) -> Relation:
    """For t uniform on [−1, 1], sign(p − t) ≠ y with probability |y − clip(p)|/2."""
    low, high = Fraction(-1), Fraction(1)
    clipped = max(low, min(high, p))
    cuts = [low, clipped, high]
    wrong = sum(b - a for a, b in pairwise(cuts) if y * (p - (a + b) / 2) < 0)
    return equal(wrong / (high - low), abs(y - clipped) / 2)


@claim.for_each(
    scores=[(-3, -1.5, 0.5, 2.5), (0, 4, 4, 30), (-0.5, -0.25, -0.125, 0), (1e-9, 1e9, 2e9, 4e9)]
)
@claim.mutant("the threshold 0 will do", {"best_threshold(p, y, weight)": "0"})
@claim.mutant("the weights do not matter", {"p, y, weight": "p, y"})
def the_best_threshold_errs_least(scores: tuple[float, ...]) -> Iterator[Relation]:
    """For all labels of four weighted scores. Between scores it is the best midpoint nearest to zero."""
    p, weight = np.array(scores), np.array([1, 1, 3, 1])
    middles = [(a + b) / 2 for a, b in pairwise(sorted(set(scores)))]
    for y in map(np.array, product([-1, 1], repeat=len(p))):
        t = best_threshold(p, y, weight)
        errors = {
            cut: int(weight @ ((p > cut) != (y > 0))) for cut in (t, -np.inf, *middles, np.inf)
        }
        yield equal(errors[t], min(errors.values()), label="errors")
        if p.min() < t < p.max():
            best = [abs(cut) for cut in middles if errors[cut] == errors[t]]
            yield equal(abs(t), min(best), label="midpoint")


@claim.for_all(law=LAWS, k=integers(0, 4))
@claim.example(law=NOISELESS_STEP, k=0)
@claim.example(law=LOPSIDED_STEP, k=1)
@claim.mutant("0.49 of E_k", {"error / 2": "error * 49 / 100"})
@claim.mutant("the threshold 0 will do", {"model.predict(x)": "np.sign(model.polynomial(x))"})
@claim.budget(cases=40)
def learner_is_within_half_the_best_error(law: list[Cell], k: int) -> Iterator[Relation]:
    """The fitted classifier's error, counted exactly, is at most E|y − p|/2 ≤ err(f) + E_k(f)/2."""
    x, y, chance = outcomes(law)
    assume(min(chance[y > 0].sum(), chance[y < 0].sum()) > 0)
    model = PolynomialClassifier(k).fit(x, y, chance)
    mistakes, loss = chance @ (model.predict(x) != y), chance @ abs(y - model.polynomial(x))
    yield equal(model.loss_, loss, atol=1e-9, label="loss")
    yield at_most(mistakes, loss / 2, label="threshold")
    yield at_most(
        mistakes, concept_error(law) + nearest_polynomial(law, k).error / 2, label="bound"
    )


@claim.for_all(law=LAWS, k=integers(0, 4))
@claim.example(law=NOISELESS_STEP, k=0)
@claim.mutant(
    "p = 0 is still a minimiser one degree up",
    {"PolynomialClassifier(k)": "PolynomialClassifier(k + 1)"},
)
@claim.budget(cases=40)
def hard_labels_make_the_bound_tight(law: list[Cell], k: int) -> Iterator[Relation]:
    """If E[y | x] is the witness for f, the least loss is 1 and err(f) + E_k(f)/2 = 1/2."""
    best = nearest_polynomial(law, k)
    hard = [(mass, g, f) for (mass, _, f), g in zip(law, best.witness, strict=True)]
    yield equal(concept_error(hard) + best.error / 2, Fraction(1, 2), label="bound")
    model = PolynomialClassifier(k).fit(*outcomes(hard))
    yield equal(model.loss_, 1, rtol=1e-7, label="loss")


@claim.for_each(k=[1, 2], noise=[0, 1e-12, 1])
@claim.mutant("the dual bound exceeds the optimum", {"bound = fit": "bound = 1.001 * fit"})
def the_solver_brackets_the_least_loss(k: int, noise: float) -> Iterator[Relation]:
    """Its loss, less the gap that it reports, is y·u. This holds even where the fit is exact."""
    x = np.arange(POINTS)
    A = np.vander(x / POINTS, k + 1)
    y = A.sum(axis=1) + noise * np.sin(x)
    fit = least_absolute_deviations(A, y)
    least = float(
        POINTS
        * finite_optimum(
            range(POINTS), [Fraction(1, POINTS)] * POINTS, list(map(Fraction, y)), k
        ).error
    )
    bound = fit.loss * (1 - fit.gap) - fit.rounding
    yield equal(bound, y @ fit.dual, atol=LAST_DIGITS, label="gap")
    yield at_most([bound, least], [least, fit.loss], atol=LAST_DIGITS, label="weak duality")


@claim.for_all(n=integers(1, 4), k=integers(1, 4), flipped=rationals(0, Fraction(2, 5)))
@claim.example(n=2, k=3, flipped=Fraction(2, 5))
@claim.mutant("0.4 of the loss", {"y), loss / 2": "y), 0.4 * loss"})
@claim.budget(cases=12)
def bound_holds_on_gaussian_samples(
    n: int, k: int, flipped: Fraction, rng: np.random.Generator
) -> Iterator[Relation]:
    """For a noisy halfspace, error ≤ E|y − p|/2 ≤ err(f) + E|f − q|/2, with q best for sign."""
    x = rng.standard_normal((500, n))
    margin = x.sum(axis=1) / np.sqrt(n)
    f, q = np.sign(margin), best_approximation("sign(x)", k, certify=False).polynomial(margin)
    y = np.where(rng.random(len(x)) < float(flipped), -f, f)
    model = PolynomialClassifier(k).fit(x, y)
    loss = np.abs(y - model.polynomial(x)).mean()
    yield at_most(np.mean(model.predict(x) != y), loss / 2, label="threshold")
    yield at_most(loss / 2, np.mean(f != y) + np.abs(f - q).mean() / 2, label="regression")


@claim.for_each(n=[2, 4])
@claim.mutant(
    "a constant does as well as a cubic", {"PolynomialClassifier(3)": "PolynomialClassifier(0)"}
)
def degree_three_learns_labels_that_hide_from_degree_two(
    n: int, rng: np.random.Generator
) -> Relation:
    """Fitted on 4,000 samples, its error on fresh ones is within err(f) + E_3(f)/2, f = sign."""
    quadratic, cubic = (best_approximation("sign(x)", d, certify=False) for d in (2, 3))
    law = PlantedLaw(quadratic.witness, np.ones(n) / np.sqrt(n))
    model = PolynomialClassifier(3).fit(*law.sample(4000, rng))
    x, y = law.sample(50_000, rng)
    mistakes = (model.predict(x) != y).astype(float)
    return at_most(mean_of(mistakes, 0, 1), (1 - quadratic.error) / 2 + cubic.error / 2)
