"""Rules that take radicals out of an inequality."""

from collections.abc import Sequence

from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.definitions import Radical, reduced
from harness.proofs.rules.algebraic.polynomials import (
    Polynomial,
    at_ratio,
    coefficients,
    raised,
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
    r, signs = _radical(system, v), _direction(system, position)
    a, b, e = binomial(system.oriented(position), v)
    term, rest = b * system.ring.gen(v) ** e, system.without(position)

    def exceeding(case: System, p: Polynomial, q: Polynomial) -> System:
        difference = raised(p, r.index, system.spend) - raised(q, r.index, system.spend)
        lower, divisors = reduced(difference, system.definitions, system.spend)
        return case.given_product([(lower, 1), *divisors], signs)

    # The product top · bottom has the sign of r.
    both = rest.given(a, NONNEGATIVE).given(b, NONNEGATIVE)
    return unsettled(
        both.given(a + b * r.top * r.bottom, signs),
        exceeding(rest.given(a, signs).given(b, NEGATIVE), a, -term),
        exceeding(rest.given(a, NEGATIVE).given(b, POSITIVE), term, -a),
    )


def tangent_bound(
    system: System, position: int, radicals: Sequence[int], top: Polynomial, bottom: Polynomial
) -> list[System]:
    """In a + brᵉ > 0 or ≥ 0, rᵉ may give way to a bound on the side of b's sign.

    Let r be the kth root of f. For w > 0, the inequality of the means gives
    r ≤ u = ((k−1)wᵏ + f)/(kwᵏ⁻¹). So f/uᵏ⁻ᵉ ≤ rᵉ ≤ uᵉ. Here w is the kth root of top/bottom,
    and the case in which that is not positive remains.
    """
    system.own(top, bottom)
    k, signs = _radical(system, radicals[0]).index, _direction(system, position)
    require(0 <= position < len(system.constraints), "there is no such constraint")
    ratio = [(top, 1), (bottom, 1)]
    wide = system.given_product(ratio, POSITIVE).with_variable()
    top, bottom, w = widened(top, wide.ring), widened(bottom, wide.ring), wide.ring.gens()[-1]
    mean = Radical(system.ring.nvars(), k, top, bottom)
    p = wide.oriented(position)
    wide = wide.given(w, POSITIVE).with_radical(mean, len(wide.definitions))
    for v in radicals:
        r = _radical(system, v).mapped(lambda part: widened(part, wide.ring))
        require(r.index == k, "the radicals have different indices")
        require(wide.signs_of(r.bottom) == wide.signs_of(bottom) == POSITIVE, "a sign is unknown")
        a, b, e = binomial(p, v)
        require(e < k, "the power of the radical is too high")
        power = top * r.bottom  # wᵏ, times both denominators
        above, below = w * ((k - 1) * power + r.top * bottom), k * power
        if (side := wide.signs_of(b)) <= NONNEGATIVE:
            bound = raised(above, e, system.spend), raised(below, e, system.spend)
        else:
            require(side <= NONPOSITIVE, "the sign of a coefficient is unknown")
            bound = (
                r.top * raised(below, k - e, system.spend),
                r.bottom * raised(above, k - e, system.spend),
            )
        common = bound[0].gcd(bound[1])
        if wide.signs_of(common) == POSITIVE:
            bound = bound[0] / common, bound[1] / common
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
