"""The mean count of a random halfspace, as a rigorous ball."""

from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from harness.llp.bags import Bags
from harness.llp.halfspace import exact_score


def expected_count(bags: Bags, factor: np.ndarray) -> arb:
    """Σ θ/π over the split bags plus Σ (1 - θ/π)/2 over the others, for the angles θ of Ax, Ay."""
    bags.require_pairs()
    images = [[exact_score(x, a[:-1], a[-1]) for a in factor] for x in bags.points]
    total = arb(0)
    for first, last, split in zip(bags.first, bags.last, bags.is_split, strict=True):
        apart = angle(images[first], images[last]) / arb.pi()
        total += apart if split else (1 - apart) / 2
    return total


def angle(u: list[Fraction], v: list[Fraction]) -> arb:
    def dot(a: list[Fraction], b: list[Fraction]) -> fmpq:
        return fmpq(*sum(x * y for x, y in zip(a, b, strict=True)).as_integer_ratio())

    if not (any(u) and any(v)):
        raise ValueError("The factor maps a point to zero, so it does not solve the SDP.")
    return arb.atan2(arb(dot(u, u) * dot(v, v) - dot(u, v) ** 2).sqrt(), arb(dot(u, v)))
