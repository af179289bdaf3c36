"""Rules that take radicals out of an inequality."""

from collections.abc import Sequence

from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.definitions import Radical
from harness.proofs.rules.algebraic.polynomials import (
    Polynomial,
    at_ratio,
    coefficients,
    expanded,
    widened,
)
from harness.proofs.rules.algebraic.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Signs,
)
from harness.proofs.rules.algebraic.simplification import unsettled
from harness.proofs.rules.algebraic.system import System


def raise_to_power(system: System, position: int, v: int) -> list[System]:
    """For a + brᵉ > 0 or ≥ 0, where r is a kth root. Numbers ≥ 0 compare as their kth powers do.

    Either a, b ≥ 0; or a ≥ 0 > b and aᵏ exceeds (−brᵉ)ᵏ; or b ≥ 0 > a and (brᵉ)ᵏ exceeds (−a)ᵏ.
    """
    k, signs = _radical(system, v).index, _direction(system, position)
    a, b, e = binomial(system.oriented(position), v)
    term, rest = b * system.ring.gen(v) ** e, system.without(position)

    def exceeds(p: Polynomial, q: Polynomial) -> Polynomial:
        larger, smaller = (expanded([(f, k)], system.ring, system.spend) for f in (p, -q))
        return larger - smaller

    cases = [
        (system.given(a, NONNEGATIVE).given(b, NONNEGATIVE), None),
        (rest.given(a, NONNEGATIVE).given(b, NEGATIVE), (a, term)),
        (rest.given(a, NEGATIVE).given(b, NONNEGATIVE), (term, a)),
    ]
    return unsettled(*(s.given(exceeds(*pair), signs) if pair else s for s, pair in cases))


def tangent_bound(
    system: System, position: int, radicals: Sequence[int], top: Polynomial, bottom: Polynomial
) -> list[System]:
    """In a + br > 0 or ≥ 0, a kth root r of f may give way to a bound on the side of b's sign.

    For w > 0, the inequality of the means gives kwf/((k−1)f + wᵏ) ≤ r ≤ ((k−1)wᵏ + f)/(kwᵏ⁻¹).
    Here w is the kth root of top/bottom. The case in which that is not positive remains.
    """
    system.own(top, bottom)
    k, signs = _radical(system, radicals[0]).index, _direction(system, position)
    require(0 <= position < len(system.constraints), "there is no such constraint")
    ratio = [(top, 1), (bottom, 1)]
    wide = system.given_product(ratio, POSITIVE).with_variable()
    top, bottom, w = widened(top, wide.ring), widened(bottom, wide.ring), wide.ring.gens()[-1]
    mean = Radical(system.ring.nvars(), k, top, bottom)
    p, wide = wide.oriented(position), wide.with_radical(mean, len(wide.definitions))
    for v in radicals:
        r = _radical(system, v).mapped(lambda part: widened(part, wide.ring))
        require(r.index == k, "the radicals have different indices")
        require(wide.signs_of(r.bottom) == wide.signs_of(bottom) == POSITIVE, "a sign is unknown")
        a, b = coefficients(p, v)
        # Multiplied by both denominators, f and wᵏ become these.
        f, power = r.top * bottom, top * r.bottom
        if (side := wide.signs_of(b)) <= NONNEGATIVE:
            bound = w * ((k - 1) * power + f), k * power
        else:
            require(side <= NONPOSITIVE, "the sign of a coefficient is unknown")
            bound = k * w * f, (k - 1) * f + power
        p = at_ratio([a, b], *bound, system.spend)
    bounded = wide.without(position).given(p, signs)
    return unsettled(bounded, system.given_product(ratio, NONPOSITIVE))


def binomial(p: Polynomial, v: int) -> tuple[Polynomial, Polynomial, int]:
    """a, b and e such that p = a + brᵉ."""
    a, *middle, b = coefficients(p, v)
    require(not any(middle), "the radical stands in several powers")
    return a, b, len(middle) + 1


def _radical(system: System, v: int) -> Radical:
    (radical,) = (d for d in system.definitions if d.variable == v and isinstance(d, Radical))
    return radical


def _direction(system: System, position: int) -> Signs:
    return POSITIVE if system.constraints[position].is_strict else NONNEGATIVE
