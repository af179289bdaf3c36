"""Learners that see the data only through an oracle."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from harness.gaussian.expansion.coefficients import HermiteExpansion
from harness.gaussian.functions.callables import Floats
from harness.sq.arguments import whole_number
from harness.sq.links import as_link
from harness.sq.oracles import Oracle
from harness.sq.ridges import HermiteBasis, Ridge, RidgeSum, gaussian_norm


def scan_learner(oracle: Oracle, link: Any, candidates: ArrayLike) -> Ridge:
    """One query for each candidate direction w; the first link(w·x) of highest correlation."""
    link, candidates = as_link(link), np.atleast_2d(candidates)
    if not link.norm:
        raise ValueError("the link is zero, so no direction is better than another")
    answers = oracle.correlate(Ridge(link.scaled(1 / link.norm), candidates))
    return Ridge(link, candidates[np.argmax(answers)])


def group_learner(oracle: Oracle, link: Any, candidates: ArrayLike, probe: Any, size: int) -> Ridge:
    """link(w·x), for the candidate w that is left after asking about `size` of them at a time.

    A group's query is Σ probe(w·x), scaled to norm 1. The first group with a positive answer is
    halved until one candidate is left. This suits the null adversary, who answers the others with 0.
    """
    probe, suspects = as_link(probe), np.atleast_2d(candidates)
    size = whole_number("the size of a group", size, 1)
    while len(suspects) > 1:
        group, rest = np.split(suspects, [min(size, len(suspects) // 2)])
        total = RidgeSum(Ridge(probe, group))
        answer = oracle.correlate(RidgeSum(total.terms, 1 / (gaussian_norm(total) or 1)))
        suspects = group if answer > 0 else rest
    return Ridge(link, suspects[0])


def projection_learner(oracle: Oracle, degree: int) -> HermiteExpansion:
    """L2 regression: one query for each H_J up to the degree, and Σ answer_J·H_J."""
    basis = HermiteBasis(oracle.dimension, degree)
    return HermiteExpansion(basis.indices, np.asarray(oracle.correlate(basis), dtype=float))


def direction_learner(oracle: Oracle, link: Any, degree: int) -> Ridge:
    """link(w·x), for the direction w along which the label's projection p varies most.

    w is the top eigenvector of E[∇p·∇pᵀ], and two more queries choose its sign.
    If p is constant the learner knows nothing, and takes the first axis.
    """
    link = as_link(link)
    gradient = _gradient(projection_learner(oracle, degree))
    if not gradient.any():
        return Ridge(link, np.eye(1, oracle.dimension)[0])
    gradient /= np.abs(gradient).max()
    direction = np.linalg.eigh(gradient @ gradient.T).eigenvectors[:, -1]
    return scan_learner(oracle, link, [direction, -direction])


def _gradient(p: HermiteExpansion) -> Floats:
    """Row i holds the Hermite coefficients of ∂p/∂x_i, by ∂H_J/∂x_i = √J_i·H_{J−e_i}.

    Subtracting e_i keeps the order of the indices, so the columns of all rows line up.
    """
    variables, rows = np.nonzero(p.indices.T)
    slopes = np.sqrt(p.indices[rows, variables]) * p.coefficients[rows]
    return slopes.reshape(p.indices.shape[1], -1)
