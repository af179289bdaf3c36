"""Agnostic learning under the Gaussian, and the planted laws that make it hard.

A Boolean learner must reach error OPT + ε, and a real one root-mean-square loss OPT + ε, whatever
the labels are. Under a planted law both losses depend on the labels only through E[y | x] = g(Ux).
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

from harness import Claim, Relation, equal, mean_of, rationals
from harness.sq import FiniteLaw, LabelTimes, PlantedLaw, near_orthogonal_frames

claim = Claim(
    "agnostic-models",
    statement=r"""
    Let $x$ be standard Gaussian, and let the label $y = \pm 1$ have conditional mean $g(Ux)$, where
    $|g| \le 1$ and $U$ has orthonormal rows. A Boolean $h$ has error $(1 - E[hy])/2$, and the least
    such error is $(1 - E|g|)/2$. A real $h$ has squared loss $\|h - g\|_2^2 + 1 - \|g\|_2^2$.
    These identities are ours; they spell out the definitions.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), "
    "Definition 1.1, Definition 1.3, Definition 2.7",
    unchecked="The identities are proved at one point and checked on four. "
    "The Gaussian laws are only sampled.",
)

WEIGHTS = np.array([Fraction(k, 10) for k in (1, 2, 3, 4)])
tables = st.tuples(*[rationals(-1, 1, 12)] * 4).map(np.array)

claim.states(
    "(1 + g)/2 * (1 - h)/2 + (1 - g)/2 * (1 + h)/2 = (1 - h g)/2 >= (1 - abs(g))/2",
    given="abs(h) <= 1",
    name="at_one_point_the_sign_of_g_errs_least",
    mutants={"0.99 of |g|": "(1 - h g)/2 >= (1 - 0.99 abs(g))/2"},
)
claim.states(
    "(1 + g)/2 * (h - 1)^2 + (1 - g)/2 * (h + 1)^2 = (h - g)^2 + 1 - g^2",
    name="at_one_point_the_squared_loss_splits",
    mutants={
        "|g| for g²": "(1 + g)/2 * (h - 1)^2 + (1 - g)/2 * (h + 1)^2 = (h - g)^2 + 1 - abs(g)"
    },
)


@claim.for_all(g=tables)
@claim.mutant("the error is 1 − E[hy]", {"(1 - correlations) / 2": "1 - correlations"})
@claim.budget(cases=20)
def error_measures_correlation(g: np.ndarray) -> Iterator[Relation]:
    """Every Boolean hypothesis errs with probability (1 − E[hy])/2, and sign(g) does best."""
    law = FiniteLaw.planted(g, WEIGHTS)
    hypotheses = np.array(list(itertools.product([-1, 1], repeat=4))).T
    errors = law.mean(lambda x, y: hypotheses[x] != y[:, None])
    correlations = law.mean(LabelTimes(lambda x: hypotheses[x]))
    yield equal(list(errors), list((1 - correlations) / 2), label="every hypothesis")
    yield equal(errors.min(), (1 - WEIGHTS @ abs(g)) / 2, label="the best one")


@claim.for_all(g=tables, h=tables)
@claim.mutant("the labels are noiseless", {"+ 1 - WEIGHTS @ g**2": ""})
@claim.budget(cases=20)
def squared_loss_splits(g: np.ndarray, h: np.ndarray) -> Relation:
    """The squared loss is the squared distance to g plus the variance of the noise."""
    loss = FiniteLaw.planted(g, WEIGHTS).mean(lambda x, y: (h[x] - y) ** 2)
    return equal(loss, WEIGHTS @ (h - g) ** 2 + 1 - WEIGHTS @ g**2)


@claim.for_each(strength=[0.0, 0.6, 1.0])
@claim.mutant("the least error is 1 − E|g|", {"(1 - strength) / 2": "1 - strength"})
def sampler_draws_the_planted_law(strength: float, rng: np.random.Generator) -> Iterator[Relation]:
    """With g = strength·sign(z₁z₂) in a hidden plane, x is Gaussian and sign(g) errs as stated."""
    [frame] = near_orthogonal_frames(rng.standard_normal((2, 5)), 2)
    x, y = PlantedLaw(lambda z: strength * np.sign(z.prod(axis=1)), frame).sample(100_000, rng)
    mistakes = np.sign((x @ frame.T).prod(axis=1)) != y
    yield equal(mean_of(mistakes, 0, 1), (1 - strength) / 2, atol=0.025, label="error")
    yield equal(mean_of(x @ frame[0] > 1, 0, 1), ndtr(-1), atol=0.02, label="Gaussian tail")
